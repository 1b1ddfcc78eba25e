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

protocol::OwnStatus own_status_of(const game::Player& player, const game::MatchView& match) {
  const bool waits = !player.is_alive() && player.team() != Team::spectator;
  return {player.spawns, match.max_health(player),
          waits ? std::optional(static_cast<std::uint32_t>(player.respawn_at)) : std::nullopt,
          player.goal};
}

}  // namespace

NetServer::NetServer(NetSettings settings, crypto::KeyPair key, const game::MatchView& match,
                     game::CommandQueue& commands, SharedPackage package, Accounts& accounts,
                     Slot first_slot)
    : settings_(std::move(settings)),
      match_(match),
      snapshot_rate_(snapshot_rate_of(settings_, match.settings().sim.tick_rate)),
      interest_(snapshot_rate_, settings_.near_distance),
      gateway_(settings_, std::move(key), *this, stats_),
      sessions_(settings_, gateway_, match, commands, accounts, stats_,
                interest_.interpolation_ms(), first_slot),
      queries_(settings_, match, gateway_, stats_, accounts.needs_password()),
      bulletins_(settings_.earshot),
      older_settings_(match.settings().sim) {
  older_settings_.version = oldest_simulation_version;
  change_level(std::move(package));
}

void NetServer::change_level(SharedPackage package) {
  actuators_.reset(Movers(match_.arena()->world, match_.settings().sim.tick_rate));
  sessions_.change_level(std::move(package), now_);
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
    prefetch(session->stream->view);
    session->stream->inputs.prefetch();
    session->link.prefetch();
  }
  prefetch(match_.players());
  prefetch(match_.entities());
  prefetch(replicas_.all());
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
  if (!protocol::decode_inputs(message, input_packet_)) return stats_.reject(Rejection::malformed);
  const Session* session = sessions_.session_of(id);
  if (session == nullptr || !session->stream || input_packet_.epoch != sessions_.epoch()) return;
  session->stream->inputs.receive(input_packet_);
  session->stream->view.log().acknowledge(input_packet_.acks);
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
      inputs_.push_back({session->slot, step->timed.input, rewind_of(*session, step->timed),
                         step->filler, step->timed.aim, inputs.age()});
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
    if (!session || !session->stream || !session->stream->older_prediction) continue;
    const PlayerState actual = as_simulation_1(match_.player(session->slot)->state);
    if (!first_difference(*session->stream->older_prediction, actual)) continue;
    // A released client would count a cause that it does not know as a respawn.
    session->stream->interventions.add(session->capabilities.has(protocol::Capability::open_enums)
                                           ? Intervention::older_simulation
                                           : Intervention::knockback);
  }
}

/// The client says what moment it was showing, and is believed as far as its link explains.
int NetServer::rewind_of(const Session& session, const protocol::TimedInput& input) const {
  const SimSettings& sim = match_.settings().sim;
  const bool throws_rays = sim.weapons[Weapon::grenade].kind == WeaponKind::hitscan;
  if (!input.input.holds(sim.abilities[Ability::rifle].button) && !throws_rays) return 0;
  const auto ticks = static_cast<std::int16_t>(match_.tick() + 1 - input.view_tick);
  const int claimed = ticks * game::rewind_steps_per_tick - input.view_fraction;
  const protocol::RoundTrip trip = session.link.peer().round_trip();
  const int delay_ms = trip.mean_ms + 2 * trip.variance_ms + interest_.interpolation_ms() +
                       (input.aim ? aimed_slack_ms : 0);
  const int explained = match_.settings().sim.ticks(delay_ms) + rewind_slack_ticks;
  return std::clamp(claimed, 0, explained * game::rewind_steps_per_tick);
}

void NetServer::replicate() {
  // First, so that a snapshot can share a bulletin's datagram.
  bulletins_.publish(match_, sessions_.sessions());
  excuse_older_clients();
  if (snapshot_due()) {
    replicas_.update(match_.entities());
    actuators_.update(match_.movers());
    send_snapshots();
  }
  queries_.note_events(now_);
}

/// True on `snapshot_rate_` ticks of each second, as evenly spread as they can be.
bool NetServer::snapshot_due() const {
  return match_.tick() * snapshot_rate_ % match_.settings().sim.tick_rate < snapshot_rate_;
}

/// Each view is fetched while the snapshot before it is written.
void NetServer::send_snapshots() {
  const Session* fetched = nullptr;
  for (const auto& session : sessions_.sessions()) {
    if (!session || !session->stream) continue;
    session->stream->view.prefetch();
    if (fetched != nullptr) send_snapshot(*fetched);
    fetched = session.get();
  }
  if (fetched != nullptr) send_snapshot(*fetched);
}

protocol::SnapshotHeader NetServer::next_header(const Session& session) {
  const game::Player& player = *match_.player(session.slot);
  ClientStream& stream = *session.stream;
  SnapshotLog& log = stream.view.log();
  protocol::SnapshotHeader header{.epoch = sessions_.epoch(),
                                  .tick = static_cast<std::uint32_t>(match_.tick()),
                                  .sequence = log.begin_next(),
                                  .input = stream.inputs.acknowledged(),
                                  .input_lead = stream.inputs.take_lead(),
                                  .own = player.state};
  if (session.capabilities.has(protocol::Capability::details))
    header.own_status = stream.own_status.to_send(own_status_of(player, match_), log);
  if (session.newest_simulation() > 1 && !actuators_.all().empty()) {
    if (stream.level_start.to_send(match_.tick() - match_.level_tick(), log))
      header.level_tick = match_.level_tick();
    header.input_age = stream.inputs.age();
    stream.interventions.note_movers(match_.movers(), player);
    // What a client predicts from a snapshot that left some out, the next one excuses.
    if (std::exchange(stream.lacked_actuators, !stream.actuators.fits(actuators_, log)))
      stream.interventions.add(Intervention::mover);
  }
  header.interventions = stream.interventions.take(player);
  return header;
}

void NetServer::send_snapshot(const Session& session) {
  assert(session.stream && match_.player(session.slot) != nullptr);
  const game::Player& player = *match_.player(session.slot);
  ClientView& view = session.stream->view;
  writer_.begin(next_header(session), session.link.max_state_bytes());
  if (session.newest_simulation() > 1)
    session.stream->actuators.write(actuators_, view.log(), writer_);
  const game::Player& viewpoint = viewpoint_of(session, match_);
  const Viewer viewer{
      .world = match_.arena()->world,
      .slot = session.slot,
      .team = player.team(),
      .eye = eye_of(viewpoint.state, match_.settings().sim),
      .velocity = viewpoint.state.velocity,
      // Following somebody else is a warp as well.
      .warps = static_cast<std::uint8_t>(viewpoint.warps + viewpoint.slot() - session.slot),
      .loss = view.log().loss(),
      .id_limit = session.plays_any_mode() ? entity_id_limit : first_object_id};
  view.write(replicas_, viewer, interest_, writer_);
  session.link.send(protocol::Channel::state, writer_.finish());
  ++stats_.snapshots;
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
                     .loss = session->stream ? session->stream->view.log().loss() : 0,
                     .backlog_bytes = session->link.peer().backlog_bytes()};
}

int NetServer::session_count() const {
  return static_cast<int>(std::ranges::count_if(
      sessions_.sessions(), [](const auto& session) { return session != nullptr; }));
}

}  // namespace tallyho::net
