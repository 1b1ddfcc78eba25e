#include "server/runtime/stored_accounts.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "server/store/profile.hpp"

namespace tallyho::runtime {
namespace {

using protocol::Goodbye;
using protocol::Reason;

/// Time played is written this often, and when the player leaves.
constexpr int play_time_period_s = 30;

Goodbye refusal_for(token::TokenFault fault) {
  if (fault == token::TokenFault::expired)
    return {Reason::token_expired, "the join token has expired"};
  return {Reason::token_invalid,
          fmt::format("the join token is not valid here ({})", name_of(fault))};
}

Goodbye refusal_for(const store::Ban& ban) {
  const std::string span =
      ban.expires_at
          ? fmt::format("for {} more minutes", (*ban.expires_at - store::unix_now() + 59) / 60)
          : "for good";
  return {Reason::banned, fmt::format("{}{}{}", span, ban.reason.empty() ? "" : ": ", ban.reason)};
}

}  // namespace

StoredAccounts::StoredAccounts(const AuthSettings& settings, store::ProfileService& profiles)
    : settings_(settings), tokens_(token_policy_of(settings)), profiles_(profiles) {}

std::variant<std::string, Goodbye> StoredAccounts::identify(const protocol::Hello& hello,
                                                            const crypto::PublicKey& key,
                                                            Address from) {
  if (!settings_.password.empty() && !crypto::equal_secrets(settings_.password, hello.password)) {
    return Goodbye{Reason::password,
                   hello.password.empty() ? "this server needs a password" : "wrong password"};
  }
  std::string account = store::key_account(key);
  if (!hello.token.empty()) {
    const auto result = token::verify_token(hello.token, tokens_, key, store::unix_now());
    if (const auto* fault = std::get_if<token::TokenFault>(&result)) return refusal_for(*fault);
    account = store::token_account(std::get<token::Claims>(result).subject);
  } else if (settings_.require_token) {
    return Goodbye{Reason::token_required, "this server needs a join token"};
  }
  if (const auto ban = profiles_.find_ban(account, from.ip)) return refusal_for(*ban);
  return account;
}

void StoredAccounts::open(Slot slot, const std::string& account, const std::string& name) {
  slots_[slot] = {account, name};
  profiles_.request(account);
}

void StoredAccounts::close(Slot slot) {
  const std::int64_t seconds = slots_[slot].uncredited_seconds;
  if (seconds > 0) credit(slot, {.seconds_played = seconds});
  slots_[slot] = {};
}

void StoredAccounts::update(game::Match& match, net::NetServer& net) {
  for (const Event& event : match.events()) credit(event, match);
  if (match.tick() % match.settings().sim.tick_rate == 0) count_time(match);
  // An answer includes every credit up to now, so it must come after this tick's.
  apply_answers(match);
  const std::uint64_t version = profiles_.bans_version();
  if (std::exchange(bans_version_, version) != version) expel_the_banned(net);
}

void StoredAccounts::credit(EntityId id, const store::Totals& amounts) {
  if (id >= slots_.size() || slots_[id].account.empty()) return;
  profiles_.credit(slots_[id].account, slots_[id].name, amounts);
}

void StoredAccounts::credit(const Event& event, const game::Match& match) {
  switch (event.type) {
    case EventType::xp_gained: return credit(event.actor, {.first_aid_xp = event.value});
    case EventType::scored: return credit(event.actor, {.score = event.value});
    case EventType::chicken_delivered: return credit(event.actor, {.deliveries = 1});
    case EventType::pack_credited: return credit(event.actor, {.packs_credited = 1});
    case EventType::revived: return credit(event.actor, {.revives = 1});
    case EventType::killed:
      if (event.actor != event.target) credit(event.actor, {.kills = 1});
      return credit(event.target, {.deaths = 1});
    case EventType::phase_changed:
      if (static_cast<Phase>(event.value) != Phase::scoreboard) return;
      for (const game::Player& player : match.players()) {
        if (player.team() != Team::spectator) credit(player.slot(), {.matches = 1});
      }
      return;
    default: return;
  }
}

void StoredAccounts::count_time(const game::Match& match) {
  for (const game::Player& player : match.players()) {
    std::int64_t& seconds = slots_[player.slot()].uncredited_seconds;
    if (player.team() == Team::spectator || ++seconds < play_time_period_s) continue;
    credit(player.slot(), {.seconds_played = std::exchange(seconds, 0)});
  }
}

void StoredAccounts::apply_answers(game::Match& match) {
  profiles_.collect(answers_);
  for (const store::Lookup& answer : answers_) {
    const auto held = std::ranges::find(slots_, answer.account, &SlotAccount::account);
    if (held == slots_.end()) continue;
    const auto total = static_cast<int>(
        std::clamp<std::int64_t>(answer.totals.first_aid_xp, 0, std::numeric_limits<int>::max()));
    held->first_aid_xp = total;
    // The player joined during an outage, and this is the true total at last.
    if (const game::Player* player = match.player(static_cast<Slot>(held - slots_.begin()))) {
      match.restore_xp(player->slot(), std::max(0, total - player->standing.first_aid_xp));
    }
  }
}

void StoredAccounts::expel_the_banned(net::NetServer& net) {
  for (const auto& session : net.sessions().sessions()) {
    if (!session) continue;
    if (const auto ban = profiles_.find_ban(session->account, session->address.ip)) {
      net.gateway().close(session->connection, refusal_for(*ban));
    }
  }
}

}  // namespace tallyho::runtime
