#include "server/net/replication/snapshots.hpp"

#include <bit>
#include <cassert>

#include "shared/sim/movement/step.hpp"

namespace tallyho::net {
namespace {

/// For a client's frame, and for the wait of its input at the server.
constexpr int lookahead_slack_ticks = 3;
/// A client could make its round trip as long as it liked, to be shown more.
constexpr int max_lookahead_ms = 500;

/// Shorter would hide enemies sooner, for more of the server's time.
constexpr int least_fade_ms = 100;

/// However far a client is over its budget, its snapshot has room for an entity or two.
constexpr std::size_t least_packed_entity_bytes = 8;
constexpr std::size_t least_plain_bytes = 224;

protocol::OwnStatus own_status_of(const game::Player& player, const game::MatchView& match) {
  const bool waits = !player.is_alive() && player.team() != Team::spectator;
  return {player.spawns, match.max_health(player),
          waits ? std::optional(static_cast<std::uint32_t>(player.respawn_at)) : std::nullopt,
          player.goal};
}

/// Each one's memory is fetched while the one before it is worked on. Returns how many there are.
std::size_t for_each_stream(const Sessions& sessions, const auto& fetch, const auto& work) {
  std::size_t count = 0;
  const Session* fetched = nullptr;
  for (const auto& session : sessions) {
    if (!session || !session->stream) continue;
    fetch(*session->stream);
    if (fetched != nullptr) work(*fetched);
    fetched = session.get();
    ++count;
  }
  if (fetched != nullptr) work(*fetched);
  return count;
}

}  // namespace

Snapshots::Snapshots(const NetSettings& settings, const game::MatchView& match)
    : settings_(settings),
      match_(match),
      rate_(snapshot_rate_of(settings, match.settings().sim.tick_rate)),
      interest_(rate_, settings.near_distance),
      fog_(make_fog()) {}

FogOfWar Snapshots::make_fog() const {
  const int fade_ms = std::max(interpolation_ms(), least_fade_ms);
  return {settings_.hide_enemies, std::bit_ceil(static_cast<unsigned>(fade_ms * rate_ / 1000 + 1))};
}

void Snapshots::change_level() {
  actuators_.reset(Movers(match_.arena()->world, match_.settings().sim.tick_rate));
  interest_ = Interest(rate_, settings_.near_distance);
  fog_ = make_fog();
}

bool Snapshots::is_due() const {
  return match_.tick() * rate_ % match_.settings().sim.tick_rate < rate_;
}

void Snapshots::prepare(const Sessions& sessions) {
  // The level's gravity, as both sides must carry a trajectory on alike, whatever changes later.
  const SimSettings& sim = match_.arena()->sim;
  replicas_.update(match_);
  keyframes_.update(replicas_, match_.tick(), {sim.tick_rate, sim.movement.gravity});
  actuators_.update(match_.movers());
  fog_.update(match_, replicas_);
  clients_ = for_each_stream(
      sessions, [](const ClientStream& stream) { stream.fog.prefetch(); },
      [this](const Session& session) {
        fog_.update(viewer_of(session), lookahead_of(session), session.stream->fog);
      });
}

Viewer Snapshots::viewer_of(const Session& session) const {
  const game::Player& viewpoint = viewpoint_of(session, match_);
  return {.slot = session.slot,
          .team = match_.player(session.slot)->team(),
          .viewpoint = viewpoint,
          .eye = eye_of(viewpoint.state, match_.settings().sim),
          .takes_objects = session.plays_any_mode()};
}

float Snapshots::lookahead_of(const Session& session) const {
  // Unlike the transport's own figure, this grows at once when the link does get slower.
  const int round_trip_ms = session.stream->log.unanswered() * 1000 / rate_;
  const int delay_ms = std::min(round_trip_ms + interpolation_ms(), max_lookahead_ms);
  return static_cast<float>(delay_ms) / 1000 +
         lookahead_slack_ticks * match_.settings().sim.tick_seconds();
}

std::size_t Snapshots::send(const Sessions& sessions) {
  return for_each_stream(
      sessions,
      [](const ClientStream& stream) {
        stream.trajectories.prefetch(static_cast<Sequence>(stream.log.newest() + 1));
      },
      [this](const Session& session) { send_to(session); });
}

protocol::SnapshotHeader Snapshots::next_header(const Session& session) {
  const game::Player& player = *match_.player(session.slot);
  ClientStream& stream = *session.stream;
  SnapshotLog& log = stream.log;
  protocol::SnapshotHeader header{.epoch = stream.epoch,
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
  const bool lacks_count =
      stream.intervention_count.to_send(header.interventions.count, log).has_value();
  header.has_own = lacks_count || stream.inputs.claimed_hash() != protocol::hash_of(player.state);
  return header;
}

void Snapshots::send_to(const Session& session) {
  assert(session.stream && match_.player(session.slot) != nullptr);
  ClientStream& stream = *session.stream;
  stream.budget.update(session.link.bytes_sent(), stream.log);
  const std::size_t allowance = stream.budget.allowance();
  writer_.begin(next_header(session),
                std::min(std::max(allowance, least_plain_bytes), session.link.max_state_bytes()));
  if (session.newest_simulation() > 1) stream.actuators.write(actuators_, stream.log, writer_);
  if (session.capabilities.takes_packed())
    return session.link.send(protocol::Channel::state, finish_packed(session, allowance));
  stream.poses.write(replicas_, stream.log, viewer_of(session), stream.fog, interest_, writer_);
  session.link.send(protocol::Channel::state, writer_.finish());
}

ByteView Snapshots::finish_packed(const Session& session, std::size_t allowance) {
  ClientStream& stream = *session.stream;
  const std::size_t most =
      session.link.max_state_bytes() - protocol::EntityListWriter::largest_item_bytes;
  protocol::EntityListWriter entities = writer_.start_packed(stream.actions);
  // Sounds give way to a player's own state, should that ever be so large.
  if (writer_.packed_overhead() > most) writer_.start_packed({});
  const std::size_t overhead = writer_.packed_overhead();
  const std::size_t limit =
      std::min(std::max(allowance, overhead + least_packed_entity_bytes), most);
  const Viewer viewer = viewer_of(session);
  const bool is_complete =
      stream.trajectories.write({replicas_, keyframes_, stream.log, viewer, stream.fog,
                                 settings_.near_distance, rate_, clients_, stream.budget.load()},
                                limit > overhead ? 8 * (limit - overhead) : 0, entities);
  entities.finish(is_complete);
  const ByteView bytes = writer_.finish_packed();
  stream.actions.clear();
  return bytes;
}

}  // namespace tallyho::net
