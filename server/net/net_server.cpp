#include "server/net/net_server.hpp"

#include <algorithm>
#include <cassert>

#include "shared/sim/movement/step.hpp"
#include "shared/util/prefetch.hpp"
#include "shared/util/text.hpp"

namespace tallyho::net {
namespace {

/// For the input's wait in its buffer, and for both sides' waits for their next tick.
constexpr int rewind_slack_ticks = 3;
/// A shot that is aimed between ticks is of what the frame before its click showed.
constexpr int aimed_slack_ms = 50;

}  // namespace

NetServer::NetServer(NetSettings settings, crypto::KeyPair key, const game::MatchView& match,
                     game::CommandQueue& commands, SharedPackage package, Accounts& accounts,
                     Slot first_slot)
    : settings_(std::move(settings)),
      match_(match),
      accounts_(accounts),
      snapshots_(settings_, match),
      gateway_(settings_, std::move(key), *this, stats_),
      sessions_(settings_, gateway_, match, commands, accounts, stats_,
                snapshots_.interpolation_ms(), first_slot),
      queries_(settings_, match, gateway_, stats_, accounts.needs_password()),
      bulletins_(settings_.earshot),
      older_settings_(match.settings().sim) {
  older_settings_.version = oldest_simulation_version;
  change_level(std::move(package));
}

void NetServer::change_level(SharedPackage package) {
  snapshots_.change_level();
  sessions_.change_level(std::move(package), now_);
}

void NetServer::change_settings(NetSettings settings) {
  assert(settings.max_players == settings_.max_players &&
         settings.snapshot_rate == settings_.snapshot_rate);
  settings_ = std::move(settings);
  older_settings_ = match_.settings().sim;
  older_settings_.version = oldest_simulation_version;
  bulletins_.set_earshot(settings_.earshot);
  queries_.refresh(accounts_.needs_password());
  sessions_.send_settings(now_);
}

void NetServer::receive(Seconds now) {
  now_ = now;
  prefetch_clients();
  gateway_.receive(now);
  sessions_.update(now);
}

/// The second pass follows pointers that the first has fetched.
void NetServer::prefetch_clients() const {
  for (const auto& session : sessions_.sessions()) {
    if (session) prefetch(*session);
  }
  for (const auto& session : sessions_.sessions()) {
    if (!session || !session->stream) continue;
    session->stream->prefetch();
    session->link.prefetch();
  }
  prefetch(match_.players());
  prefetch(match_.entities());
  prefetch(snapshots_.replicas().all());
}

void NetServer::on_message(ConnectionId id, protocol::Channel channel, ByteView message) {
  if (channel == protocol::Channel::state) return receive_inputs(id, message);
  if (const auto decoded = protocol::decode_client_message(message)) {
    return sessions_.on_message(id, *decoded, now_);
  }
  stats_.reject(Rejection::malformed);
  gateway_.close(id, {protocol::Reason::bad_message, "a message was malformed or too long"});
}

void NetServer::on_closed(ConnectionId id, protocol::Reason reason) {
  sessions_.on_closed(id, reason, now_);
}

void NetServer::on_join_failed(Address from, protocol::Reason reason) {
  sessions_.on_join_failed(from, reason);
}

bool NetServer::on_query(Address from, ByteView datagram, const protocol::Reply& reply) {
  return queries_.answer(from, datagram, reply, now_);
}

void NetServer::receive_inputs(ConnectionId id, ByteView message) {
  const Session* session = sessions_.session_of(id);
  ClientStream* stream = session != nullptr ? session->stream.get() : nullptr;
  const bool is_sound =
      session != nullptr && session->capabilities.takes_packed()
          ? protocol::decode_packed_inputs(
                message, stream != nullptr ? stream->inputs.acknowledged() : 0, input_packet_)
          : protocol::decode_inputs(message, input_packet_);
  if (!is_sound) return stats_.reject(Rejection::malformed);
  if (stream == nullptr || input_packet_.epoch != stream->epoch) return;
  stream->inputs.receive(input_packet_);
  stream->log.acknowledge(input_packet_.acks);
}

std::span<const game::UserCommand> NetServer::pick_inputs() {
  sessions_.start_streams();
  inputs_.clear();
  for (const auto& session : sessions_.sessions()) {
    if (!session || !session->stream) continue;
    InputBuffer& inputs = session->stream->inputs;
    inputs.begin_tick();
    const std::size_t first = inputs_.size();
    while (const auto step = inputs.take()) {
      const bool is_earlier = !step->filler && SettingsSender::has_earlier_settings(
                                                   *session, step->timed.revision, now_);
      inputs_.push_back({session->slot, step->timed.input, rewind_of(*session, step->timed),
                         step->filler, step->timed.aim, inputs.age(), is_earlier});
      session->idle.note(step->timed.input);
      ++(step->filler ? stats_.missing_inputs : stats_.inputs);
      if (step->filler) ++session->missing_inputs;
    }
    if (session->newest_simulation() < match_.settings().sim.version)
      predict_as_older_client(*session, std::span(inputs_).subspan(first));
  }
  return inputs_;
}

void NetServer::predict_as_older_client(const Session& session,
                                        std::span<const game::UserCommand> steps) {
  assert(session.newest_simulation() == older_settings_.version);
  PlayerState state = as_simulation_1(match_.player(session.slot)->state);
  for (const game::UserCommand& command : steps)
    state = step(state, command.input, older_settings_, match_.arena()->world).state;
  session.stream->older_prediction = state;
}

/// Only where they do go wrong, so that a true misprediction of theirs still shows.
void NetServer::excuse_older_clients() {
  for (const auto& session : sessions_.sessions()) {
    if (!session || session->newest_simulation() == simulation_version || !session->stream ||
        !session->stream->older_prediction) {
      continue;
    }
    const PlayerState actual = as_simulation_1(match_.player(session->slot)->state);
    if (first_difference(*session->stream->older_prediction, actual)) excuse_older_client(*session);
  }
}

/// The client says what moment it was showing, and is believed as far as its link explains.
int NetServer::rewind_of(const Session& session, const protocol::TimedInput& input) const {
  const SimSettings& sim = match_.settings().sim;
  const bool throws_rays = sim.weapons[Weapon::grenade].kind == WeaponKind::hitscan;
  const auto holds = [&](Ability weapon) {
    return input.input.holds(sim.abilities[weapon].button);
  };
  if (!holds(Ability::rifle) && !(throws_rays && holds(Ability::grenade))) return 0;
  const auto ticks = static_cast<std::int16_t>(match_.tick() + 1 - input.view_tick);
  const int claimed = ticks * game::rewind_steps_per_tick - input.view_fraction;
  const protocol::RoundTrip trip = session.link.peer().round_trip();
  const int delay_ms = trip.mean_ms + 2 * trip.variance_ms + snapshots_.interpolation_ms() +
                       (input.aim ? aimed_slack_ms : 0);
  const int explained = match_.settings().sim.ticks(delay_ms) + rewind_slack_ticks;
  return std::clamp(claimed, 0, explained * game::rewind_steps_per_tick);
}

void NetServer::replicate() {
  excuse_older_clients();
  const bool has_snapshots = snapshots_.is_due();
  if (has_snapshots) snapshots_.prepare(sessions_.sessions());
  // Before the snapshots, so that one can share a bulletin's datagram.
  bulletins_.publish(match_, snapshots_.replicas(), sessions_.sessions(), has_snapshots);
  if (has_snapshots) stats_.snapshots += snapshots_.send(sessions_.sessions());
  queries_.note_events(now_);
}

std::vector<Slot> NetServer::joined_slots() const {
  std::vector<Slot> slots;
  for (const auto& session : sessions_.sessions()) {
    if (session && session->joined) slots.push_back(session->slot);
  }
  return slots;
}

void NetServer::disconnect(Slot slot, const protocol::Goodbye& goodbye) {
  assert(session(slot));
  gateway_.close(sessions_.sessions()[slot]->connection, goodbye);
}

void NetServer::set_muted(Slot slot, bool muted) {
  assert(session(slot));
  sessions_.sessions()[slot]->muted = muted;
}

void NetServer::shut_down() {
  const protocol::Goodbye goodbye{protocol::Reason::restarting, "the server is shutting down"};
  refuse_joins(goodbye);
  disconnect_all(goodbye);
}

void NetServer::tell(Slot slot, std::string_view text) {
  if (Session* reader = sessions_.session_in(slot)) reader->tell(plain_line(text, max_chat_bytes));
}

void NetServer::send(Slot slot, const protocol::GameMessage& message) {
  assert(message.data.size() <= protocol::max_game_message_bytes);
  const Session* reader = sessions_.session_in(slot);
  if (reader != nullptr && reader->takes_game_messages())
    reader->send(message, protocol::Channel::bulletins);
}

std::optional<SessionInfo> NetServer::session(Slot slot) const {
  const Session* session = sessions_.session_in(slot);
  if (session == nullptr) return std::nullopt;
  return SessionInfo{.slot = slot,
                     .address = session->address,
                     .account = session->account,
                     .name = session->join_info.name,
                     .muted = session->muted,
                     .playing = session->stream != nullptr,
                     .round_trip = session->link.peer().round_trip(),
                     .loss = session->stream ? session->stream->log.loss() : 0,
                     .backlog_bytes = session->link.peer().backlog_bytes()};
}

int NetServer::session_count() const {
  return static_cast<int>(std::ranges::count_if(
      sessions_.sessions(), [](const auto& session) { return session != nullptr; }));
}

}  // namespace tallyho::net
