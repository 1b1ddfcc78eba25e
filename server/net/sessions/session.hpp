// All that the network keeps for one client. Only server/net sees it.
#pragma once

#include <memory>

#include "server/game/commands.hpp"
#include "server/game/match_view.hpp"
#include "server/net/gateway/gateway.hpp"
#include "server/net/limits.hpp"
#include "server/net/replication/actuator_replicas.hpp"
#include "server/net/replication/byte_budget.hpp"
#include "server/net/replication/interventions.hpp"
#include "server/net/replication/pose_view.hpp"
#include "server/net/replication/trajectory_view.hpp"
#include "server/net/sessions/idle_timer.hpp"
#include "server/net/sessions/input_buffer.hpp"

namespace tallyho::net {

/// A client's time on one level. A new level starts a new one.
struct ClientStream {
  ClientStream(protocol::Epoch level, const ByteBudget& bytes, const game::Player& player,
               int tick_rate)
      : epoch(level),
        budget(bytes),
        interventions(player),
        inputs(tick_rate, {.yaw = player.state.yaw, .pitch = player.state.pitch}) {}

  /// What each tick reads comes first, up to `inputs`.
  void prefetch() const {
    const auto* first = reinterpret_cast<const std::byte*>(this);
    tallyho::prefetch(std::span(first, reinterpret_cast<const std::byte*>(&inputs)));
    inputs.prefetch();
  }

  protocol::Epoch epoch;
  ByteBudget budget;
  ClientInterventions interventions;
  AckedValue<std::uint16_t> intervention_count;
  AckedValue<protocol::OwnStatus> own_status;
  ActuatorView actuators;
  bool lacked_actuators = false;  ///< the last snapshot could not hold them all
  AckedValue<Tick> level_start;
  SnapshotLog log;
  ClientFog fog;
  Bytes actions;  ///< packed, for this tick's snapshot
  TrajectoryView trajectories;
  InputBuffer inputs;

  PoseView poses;  ///< in place of `trajectories`, for a client that takes plain snapshots
  /// What a client of an older simulation than the match's will make of this tick's inputs.
  std::optional<PlayerState> older_prediction;
};

struct LevelPackage;
using SharedPackage = std::shared_ptr<const LevelPackage>;

/// An event that not everybody is sent.
struct PrivateEvent {
  std::size_t position = 0;  ///< how many of the unsent public events came before it
  Event event;
};

/// Which predicted settings a client has.
struct KnownSettings {
  protocol::SettingsRevision revision = 0;  ///< of the last that it was sent
  /// Set from a change until an input shows that the client has it.
  std::optional<Seconds> switch_deadline;
  /// For a client that cannot be sent a change: those of its welcome, and whether they still hold.
  std::shared_ptr<const SettingList> fixed;
  bool is_outdated = false;
};

/// A client that has been let in.
struct Session {
  ConnectionId connection = 0;
  protocol::Link& link;
  Address address;
  Slot slot = 0;
  std::string account;
  game::JoinInfo join_info;
  protocol::Capabilities capabilities;
  std::string token;  ///< that it was let in with
  bool muted = false;
  std::string comparable_name;
  KnownSettings settings;
  IdleTimer idle;
  EntityId following = no_entity;
  /// Whether its player is in the match, or will be once the queued commands are applied.
  bool joined = false;
  std::optional<protocol::Choice> choice;  ///< the latest of this tick

  /// The present level, as it suits this client. Null until that has been offered.
  SharedPackage package;
  /// How much of the level has been sent; empty unless the client is downloading it.
  std::optional<std::size_t> level_sent;
  Seconds level_deadline = 0;
  bool has_level = false;

  /// Null until the client has the level and its player is in the match.
  std::unique_ptr<ClientStream> stream;
  bool knows_scoreboard = false;
  bool awaits_bulletin = false;  ///< its turn for the last that was gathered has yet to come
  std::vector<PrivateEvent> private_events;
  std::size_t closed_private_events = 0;  ///< how many of those belong to that one
  /// The server's lines of chat to this client alone.
  Events notices;
  std::vector<HudItem> hud;  ///< as it was last sent, by id
  std::uint64_t missing_inputs = 0;

  void send(const protocol::ServerMessage& message,
            protocol::Channel channel = protocol::Channel::control) const {
    link.send(channel, protocol::encode_server_message(message));
  }

  /// A line of chat from the server, to this client alone.
  void tell(std::string text) {
    notices.push_back({.type = EventType::chat, .text = std::move(text)});
  }

  /// The newest that the client can run.
  int newest_simulation() const {
    return capabilities.has(protocol::Capability::simulation_2) ? 2 : 1;
  }

  bool plays_any_mode() const { return capabilities.has(protocol::Capability::modes); }

  bool takes_game_messages() const {
    return joined && capabilities.has(protocol::Capability::details) &&
           link.peer().backlog_bytes() < limits::backlog_bytes_for_relaying;
  }
};

/// The player from whose eye a client is sent the match: its own, or the one that it follows as a
/// spectator. The client must have joined.
inline const game::Player& viewpoint_of(const Session& session, const game::MatchView& match) {
  const game::Player* own = match.player(session.slot);
  assert(own != nullptr);
  if (own->team() != Team::spectator || session.following >= max_slots) return *own;
  const game::Player* followed = match.player(session.following);
  return followed != nullptr && followed->is_in_world() ? *followed : *own;
}

/// By slot; null where it is free.
using Sessions = std::vector<std::unique_ptr<Session>>;

}  // namespace tallyho::net
