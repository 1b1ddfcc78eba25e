#include "server/net/sessions/session_manager.hpp"

#include <algorithm>
#include <cassert>
#include <unordered_set>

#include <fmt/core.h>

#include "server/net/sessions/player_names.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::net {
namespace {

using protocol::Goodbye;
using protocol::Reason;

constexpr int idle_notice_ms = 15000;

std::optional<Goodbye> check_versions(const protocol::Hello& hello) {
  if (hello.protocol_version == protocol::protocol_version &&
      hello.simulation_version >= oldest_simulation_version &&
      hello.simulation_version <= simulation_version) {
    return std::nullopt;
  }
  return Goodbye{
      Reason::outdated,
      fmt::format("the server has protocol {} and simulation {}; the client has {} and {}",
                  protocol::protocol_version, simulation_version, hello.protocol_version,
                  hello.simulation_version)};
}

/// Only where the host has turned on something that an older client could not show or predict.
std::optional<Goodbye> check_capabilities(protocol::Capabilities client,
                                          const game::MatchView& match) {
  if (client.has(protocol::Capability::modes)) return std::nullopt;
  const std::string key = first_key_beyond_simulation_1(match.settings().sim);
  if (key.empty() && !match.ruleset().mode) return std::nullopt;
  const std::string cause = key.empty() ? "the mode " + quote(match.ruleset().mode_name())
                                        : "the server's setting of " + key;
  return Goodbye{Reason::outdated, cause + " needs a newer client"};
}

/// A client may ask for a team or a class that this server does not have.
game::JoinInfo join_info_of(const std::string& name, const protocol::Hello& hello,
                            const ClassTable& classes) {
  const PlayerClass numbered = classes.has(hello.player_class) ? hello.player_class : PlayerClass{};
  return {name, hello.team && is_known(*hello.team) ? hello.team : std::nullopt,
          classes.find(hello.class_name).value_or(numbered)};
}

ConnectionEvent connection_event_of(ConnectionEvent::Kind kind, const Session& session,
                                    Reason reason = Reason::left) {
  return {kind, session.address, session.join_info.name, session.account, session.slot, reason};
}

}  // namespace

SessionManager::SessionManager(const NetSettings& settings, Gateway& gateway,
                               const game::MatchView& match, game::CommandQueue& commands,
                               Accounts& accounts, NetStats& stats, int interpolation_ms,
                               Slot first_slot)
    : settings_(settings),
      gateway_(gateway),
      match_(match),
      commands_(commands),
      accounts_(accounts),
      stats_(stats),
      settings_sender_(match, interpolation_ms),
      first_slot_(first_slot),
      sessions_(first_slot + settings.max_players),
      by_connection_(gateway.capacity()) {
  assert(std::ssize(sessions_) <= max_slots);
}

void SessionManager::on_message(ConnectionId id, const protocol::ClientMessage& message,
                                Seconds now) {
  if (Session* session = session_of(id)) return handle(*session, message, now);
  const auto* hello = std::get_if<protocol::Hello>(&message);
  if (hello == nullptr) return gateway_.close(id, {Reason::bad_message, "expected a hello"});
  if (!hold_) return answer(id, *hello, now);
  std::erase_if(held_hellos_, [id](const HeldHello& held) { return held.connection == id; });
  held_hellos_.push_back(
      {id, gateway_.link(id).remote_key(), *hello, now + limits::hello_wait_time});
}

void SessionManager::answer_held_hellos(Seconds now) {
  for (const HeldHello& held : std::exchange(held_hellos_, {})) {
    if (!gateway_.is_pending(held.connection, held.key)) continue;
    if (hold_ && now < held.until) {
      held_hellos_.push_back(held);
    } else {
      answer(held.connection, held.hello, now);
    }
  }
}

void SessionManager::answer(ConnectionId id, const protocol::Hello& hello, Seconds now) {
  const auto refusal = hold_ && hold_->otherwise ? hold_->otherwise : admit(id, hello, now);
  if (!refusal) return;
  connection_events_.push_back({.kind = ConnectionEvent::Kind::refused,
                                .address = gateway_.link(id).peer().address(),
                                .name = hello.name,
                                .reason = refusal->reason});
  gateway_.refuse(id, *refusal);
}

std::optional<Goodbye> SessionManager::admit(ConnectionId id, const protocol::Hello& hello,
                                             Seconds now) {
  if (auto refusal = check_versions(hello)) return refusal;
  if (auto refusal = check_capabilities(hello.capabilities, match_)) return refusal;
  protocol::Link& link = gateway_.link(id);
  const std::string* renewed = renewed_account(link, hello);
  if (closed_ && renewed == nullptr) return closed_;
  const auto identified =
      accounts_.identify(hello, link.remote_key(), link.peer().address(), renewed);
  if (const auto* refusal = std::get_if<Goodbye>(&identified)) return *refusal;
  const auto& account = std::get<std::string>(identified);

  bool has_slot = false;
  for (const auto& other : sessions_) {
    if (!other || other->account != account) continue;
    has_slot = true;
    gateway_.close(other->connection, {Reason::replaced, "this account has logged in again"});
  }
  const auto free = std::find(sessions_.begin() + first_slot_, sessions_.end(), nullptr);
  if (free == sessions_.end()) {
    return Goodbye{Reason::full, fmt::format("all {} slots are taken", settings_.max_players)};
  }
  if (!has_slot && !has_room_for(account))
    return Goodbye{Reason::full, "the slots that are free are reserved"};
  const auto slot = static_cast<Slot>(free - sessions_.begin());
  const std::string name = name_for(hello, slot);
  *free = std::make_unique<Session>(
      Session{id, link, link.peer().address(), slot, account,
              join_info_of(name, hello, match_.settings().sim.classes), hello.capabilities,
              hello.token, accounts_.is_muted(account), comparable_name(name)});
  Session& session = **free;
  by_connection_[id] = &session;
  gateway_.accept(id);
  accounts_.open(slot, account, name);
  connection_events_.push_back(connection_event_of(ConnectionEvent::Kind::admitted, session));

  settings_sender_.welcome(session, settings_.name);
  LevelSender::withdraw(session, now);
  return std::nullopt;
}

bool SessionManager::has_room_for(const std::string& account) const {
  const auto is_in = [](const std::vector<std::string>& accounts, const std::string& one) {
    return std::ranges::find(accounts, one) != accounts.end();
  };
  if (is_in(seats_, account)) return true;
  auto taken = std::ssize(seats_);
  int reserved = is_in(settings_.reserved_accounts, account) ? 0 : settings_.reserved_slots;
  for (const auto& session : sessions_) {
    if (!session) continue;
    if (!is_in(seats_, session->account)) ++taken;
    if (reserved > 0 && is_in(settings_.reserved_accounts, session->account)) --reserved;
  }
  return taken + reserved < settings_.max_players;
}

std::string SessionManager::name_for(const protocol::Hello& hello, Slot slot) const {
  std::unordered_set<std::string_view> taken;
  for (const auto& session : sessions_) {
    if (session) taken.insert(session->comparable_name);
  }
  std::unordered_set<std::string> bots;
  for (const game::Player& player : match_.players()) {
    if (player.is_bot()) bots.insert(comparable_name(player.standing.name));
  }
  return distinct_name(hello.name, slot, [&](const std::string& name) {
    return taken.contains(name) || bots.contains(name);
  });
}

/// A client whose address has changed says hello again, while its old session is still here.
const std::string* SessionManager::renewed_account(const protocol::Link& link,
                                                   const protocol::Hello& hello) const {
  for (const auto& session : sessions_) {
    if (session && session->link.remote_key() == link.remote_key() && session->token == hello.token)
      return &session->account;
  }
  return nullptr;
}

void SessionManager::handle(Session& session, const protocol::ClientMessage& message, Seconds now) {
  std::visit(Overloaded{[&](protocol::LevelRequest request) {
                          if (request.epoch != epoch() || !session.package || session.has_level)
                            return;
                          session.level_sent = session.level_sent.value_or(0);
                        },
                        [&](protocol::LevelReady ready) {
                          if (ready.epoch != epoch() || !session.package) return;
                          session.has_level = true;
                          session.level_sent.reset();
                        },
                        [&](protocol::Choice choice) {
                          if (session.joined && is_known(choice.team) &&
                              match_.settings().sim.classes.has(choice.player_class))
                            session.choice = choice;
                        },
                        [&](const protocol::Chat& said) {
                          if (session.joined) chat(session, said);
                        },
                        [&](const protocol::GameMessage& sent) { relay(session, sent, now); },
                        [&](protocol::Follow follow) { session.following = follow.player; },
                        [](const protocol::Hello&) {}, [](protocol::Ignored) {}},
             message);
}

void SessionManager::chat(Session& session, const protocol::Chat& chat) {
  session.idle.reset();
  if (session.muted) {
    session.tell("Not sent: you are muted.");
  } else {
    commands_.emplace_back(game::command::Say{session.slot, chat.text, chat.team_only});
  }
}

void SessionManager::relay(const Session& sender, protocol::GameMessage message, Seconds now) {
  if (sender.joined && match_.ruleset().has_scripts())
    commands_.emplace_back(game::command::Message{sender.slot, message.kind, message.data});
  if (!settings_.relay_game_messages || !sender.joined) return;
  if (!relay_rate_.allow(now, limits::relayed_messages)) return stats_.reject(Rejection::over_rate);
  message.sender = sender.slot;
  const Bytes bytes = protocol::encode_server_message(std::move(message));
  for (const auto& reader : sessions_) {
    if (reader && reader.get() != &sender && reader->takes_game_messages()) {
      reader->link.send(protocol::Channel::bulletins, bytes);
    }
  }
}

void SessionManager::on_refused(const game::MatchCommand& command) {
  const auto* say = std::get_if<game::command::Say>(&command);
  if (say == nullptr || session_in(say->speaker) == nullptr) return;
  sessions_[say->speaker]->tell("Not sent: you are chatting too fast.");
}

void SessionManager::on_join_failed(Address from, Reason reason) {
  connection_events_.push_back(
      {.kind = ConnectionEvent::Kind::failed, .address = from, .reason = reason});
}

void SessionManager::on_closed(ConnectionId id, Reason reason, Seconds now) {
  assert(session_of(id) != nullptr);
  const std::unique_ptr<Session> session = std::move(sessions_[session_of(id)->slot]);
  by_connection_[id] = nullptr;
  connection_events_.push_back(connection_event_of(ConnectionEvent::Kind::ended, *session, reason));
  accounts_.close(session->slot);
  if (!session->joined) return;

  const game::Player* player = match_.player(session->slot);
  assert(player != nullptr && "joins are applied in the tick that queues them");
  connection_events_.back().standing = player->standing;
  if (resumable_.size() == limits::resumable_players) resumable_.pop_front();
  resumable_.push_back({session->account, *player, now + settings_.resume_ms / 1000.0});
  commands_.emplace_back(game::command::Leave{session->slot});
}

void SessionManager::update(Seconds now) {
  while (!resumable_.empty() && resumable_.front().until < now) resumable_.pop_front();
  answer_held_hellos(now);
  joins_left_ = limits::joins_per_tick;
  for (const auto& session : sessions_) {
    if (session && session->stream && settings_.idle_kick_ms > 0) check_idleness(*session);
    if (!session) continue;
    // Only now, so that one who leaves in the same tick takes with them the state that they had.
    if (const auto choice = std::exchange(session->choice, std::nullopt)) {
      commands_.emplace_back(
          game::command::Choose{session->slot, choice->team, choice->player_class});
    }
    if (session->stream) continue;
    if (session->has_level) {
      enter_match(*session);
    } else if (const auto refusal = session->package ? std::nullopt : offer_level(*session)) {
      gateway_.close(session->connection, *refusal);
    } else if (now > session->level_deadline) {
      gateway_.close(session->connection, {Reason::too_slow, "the level has stopped loading"});
    }
  }
  levels_.send_chunks(sessions_, now);
}

void SessionManager::check_idleness(Session& session) {
  if (match_.phase() != Phase::play || match_.player(session.slot)->team() == Team::spectator)
    return session.idle.reset();
  const SimSettings& sim = match_.settings().sim;
  const auto due =
      session.idle.advance(sim.ticks(settings_.idle_kick_ms), sim.ticks(idle_notice_ms));
  if (due == IdleTimer::Due::warning) session.tell("Move, or you will be kicked for being idle.");
  if (due == IdleTimer::Due::kick) gateway_.close(session.connection, {Reason::kicked, "idle"});
}

std::optional<Goodbye> SessionManager::offer_level(Session& session) const {
  if (auto refusal = check_capabilities(session.capabilities, match_)) return refusal;
  if (levels_.offer(session)) return std::nullopt;
  return Goodbye{Reason::outdated, "this level has too many triangles for an older client"};
}

void SessionManager::enter_match(Session& session) {
  if (session.joined) {
    commands_.emplace_back(game::command::Ready{session.slot});
    return;
  }
  auto progress = joins_left_ > 0 ? accounts_.progress(session.slot) : std::nullopt;
  if (!progress) return;
  --joins_left_;
  session.join_info.progress = std::move(*progress);
  session.joined = true;
  const auto resumable = std::ranges::find(resumable_, session.account, &ResumablePlayer::account);
  if (resumable == resumable_.end()) {
    commands_.emplace_back(game::command::Join{session.slot, session.join_info});
    return;
  }
  commands_.emplace_back(game::command::Resume{session.slot, session.join_info, resumable->player});
  resumable_.erase(resumable);
}

void SessionManager::start_streams() {
  for (const auto& session : sessions_) {
    if (!session || session->stream || !session->joined || !session->has_level) continue;
    const game::Player* player = match_.player(session->slot);
    assert(player != nullptr && !player->is_loading());
    const int tick_rate = match_.settings().sim.tick_rate;
    const ByteBudget budget(settings_.client_bytes_per_second,
                            snapshot_rate_of(settings_, tick_rate));
    session->stream = std::make_unique<ClientStream>(epoch(), budget, *player, tick_rate);
  }
}

void SessionManager::change_level(SharedPackage package, Seconds now) {
  resumable_.clear();
  levels_.change(match_, std::move(package));
  for (const auto& session : sessions_) {
    if (session) LevelSender::withdraw(*session, now);
  }
}

}  // namespace tallyho::net
