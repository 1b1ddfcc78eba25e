#include "server/runtime/stored_accounts.hpp"

#include <algorithm>
#include <cassert>
#include <filesystem>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "server/store/profile.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::runtime {
namespace {

using protocol::Goodbye;
using protocol::Reason;

/// Time played is written this often, and when the player leaves.
constexpr int play_time_period_s = 30;

Goodbye refusal_for(const store::Ban& ban) {
  const std::string span =
      ban.expires_at
          ? fmt::format("for {} more minutes", (*ban.expires_at - store::unix_now() + 59) / 60)
          : "for good";
  return {Reason::banned, fmt::format("{}{}{}", span, ban.reason.empty() ? "" : ": ", ban.reason)};
}

game::Progress progress_of(Totals totals, const SkillTable& skills) {
  game::Progress progress{{}, std::move(totals.values)};
  for (const Skill skill : skills.ids()) {
    progress.xp.push_back(static_cast<int>(std::clamp<std::int64_t>(
        totals.xp_in(skills[skill].name), 0, std::numeric_limits<int>::max())));
  }
  return progress;
}

}  // namespace

StoredAccounts::StoredAccounts(const AuthSettings& settings, store::ProfileService& profiles)
    : authenticator_(settings), profiles_(profiles) {}

std::variant<std::string, Goodbye> StoredAccounts::identify(const protocol::Hello& hello,
                                                            const crypto::PublicKey& key,
                                                            Address from,
                                                            const std::string* known_account) {
  auto identified = authenticator_.identify(hello, key, known_account);
  const auto* account = std::get_if<std::string>(&identified);
  if (account == nullptr) return identified;
  if (const auto ban = profiles_.find_ban(*account, from.ip)) return refusal_for(*ban);
  return identified;
}

void StoredAccounts::open(Slot slot, const std::string& account, const std::string& name) {
  assert(slots_[slot].account.empty() && !account.empty());
  slots_[slot] = {account, name};
  profiles_.request(account);
}

void StoredAccounts::close(Slot slot) {
  assert(!slots_[slot].account.empty());
  const std::int64_t seconds = slots_[slot].uncredited_seconds;
  if (seconds > 0) credit(slot, {.seconds_played = seconds});
  slots_[slot] = {};
}

void StoredAccounts::store_credits(const game::Match& match) {
  for (const auto& [slot, amounts] : match.credits()) credit(slot, amounts);
  if (match.tick() % match.settings().sim.tick_rate == 0) count_time(match);
}

void StoredAccounts::credit(Slot slot, const Totals& amounts) {
  const SlotAccount& held = slots_[slot];
  if (!held.account.empty()) profiles_.credit(held.account, held.name, amounts);
}

void StoredAccounts::count_time(const game::Match& match) {
  for (const game::Player& player : match.players()) {
    std::int64_t& seconds = slots_[player.slot()].uncredited_seconds;
    if (player.team() == Team::spectator || ++seconds < play_time_period_s) continue;
    credit(player.slot(), {.seconds_played = std::exchange(seconds, 0)});
  }
}

/// A total includes every credit that has been stored, and so all that the match has counted.
void StoredAccounts::collect_totals(const game::Match& match, game::CommandQueue& commands) {
  // Scripts may have given some as a new match began.
  if (!match.credits().empty()) return;
  profiles_.collect(answers_);
  for (const store::Lookup& answer : answers_) {
    const auto held = std::ranges::find(slots_, answer.account, &SlotAccount::account);
    if (held == slots_.end()) continue;
    game::Progress owed = progress_of(answer.totals, match.settings().sim.skills);
    owed.is_partial = !answer.complete;
    held->progress = owed;
    const game::Player* player = match.player(static_cast<Slot>(held - slots_.begin()));
    if (player == nullptr) continue;
    // The player joined during an outage, and this is the true total at last.
    for (std::size_t skill = 0; skill < owed.xp.size(); ++skill)
      owed.xp[skill] = std::max(0, owed.xp[skill] - player->standing.skills[skill].xp);
    commands.emplace_back(game::command::Restore{player->slot(), std::move(owed)});
  }
}

void StoredAccounts::enforce_bans(net::NetServer& net) {
  const std::uint64_t version = profiles_.bans_version();
  const bool have_changed = std::exchange(bans_version_, version) != version;
  // A mute can run out.
  const store::UnixTime now = store::unix_now();
  if (std::exchange(mutes_checked_at_, now) == now && !have_changed) return;
  net.for_each_session([&](const net::SessionInfo& session) {
    if (have_changed || session.muted)
      net.set_muted(session.slot, profiles_.is_muted(session.account));
    if (!have_changed) return;
    if (const auto ban = profiles_.find_ban(session.account, session.address.ip))
      net.disconnect(session.slot, refusal_for(*ban));
  });
}

std::optional<std::string> database_file_of(const Config& config) {
  const auto named = config.secret_files.find("store.db");
  // The URL may have been set again, by a source that counts for more.
  if (named == config.secret_files.end() || !std::filesystem::is_regular_file(named->second) ||
      read_secret_file(named->second) != config.database) {
    return std::nullopt;
  }
  return named->second;
}

store::Database open_database(const Config& config) {
  const auto connect = [location = config.database,
                        file = database_file_of(config)](store::Access access) {
    return store::connect(file ? or_throw(read_secret_file(*file)) : location, access);
  };
  return {connect, store::Access::serve};
}

}  // namespace tallyho::runtime
