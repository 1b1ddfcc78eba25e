// The client: joining, the level, snapshots and events, for whatever drives it.
#pragma once

#include <cassert>
#include <map>

#include "client-stub/library/client_world.hpp"
#include "client-stub/library/connection.hpp"
#include "client-stub/library/level_download.hpp"
#include "protocol/codec/messages.hpp"

namespace tallyho::client {

struct Scoreboard {
  protocol::MatchStatus status;
  std::map<Slot, Standing> standings;

  void apply(const protocol::Bulletin& bulletin) {
    for (const Slot slot : bulletin.departed) standings.erase(slot);
    for (const Standing& standing : bulletin.standings) standings[standing.slot] = standing;
    status = bulletin.status.value_or(status);
  }
};

struct ClientOptions {
  ConnectionOptions connection;
  protocol::Hello hello{.protocol_version = protocol::protocol_version,
                        .simulation_version = simulation_version,
                        .capabilities = protocol::Capabilities::all()};
  /// "key=value" changes to the client's copy of the server's settings. They break prediction, and
  /// exist to prove that this is noticed.
  std::vector<std::string> overrides;
};

struct ClientStats {
  PredictionStats prediction;
  std::uint64_t snapshots = 0;         ///< received in order
  std::uint64_t late_snapshots = 0;    ///< overtaken by a later one, and dropped
  std::uint64_t missed_snapshots = 0;  ///< gaps in the order: lost, or late

  ClientStats& operator+=(const ClientStats& more);
};

/// One player's client. The caller supplies the time, and for each frame does
///
///     client.receive(now);
///     while (client.wants_input()) client.advance(input);
///     client.send();
class Client {
 public:
  /// Starts to join. Fails on a bad option, and when there is no socket to be had.
  static Result<std::unique_ptr<Client>> connect(ClientOptions options,
                                                 std::shared_ptr<LevelCache> levels, Seconds now);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  void receive(Seconds now);
  bool wants_input() const { return playing() && world_->wants_input(); }
  StepResult advance(const Input& input);
  void send();

  void say(std::string_view text, bool team_only = false);
  void choose(Team team, PlayerClass player_class);
  void leave() { connection_.close({protocol::Reason::left}); }

  /// Why the connection is over, once it is.
  const std::optional<protocol::Goodbye>& ended() const { return connection_.ended(); }

  /// False until the first snapshot, during a map change, and once it has ended.
  bool playing() const { return world_.has_value() && !ended(); }

  // Only while `playing`.
  const ClientWorld& world() const {
    assert(world_);
    return *world_;
  }
  const PlayerState& state() const {
    assert(world_);
    return world_->predictor().state();
  }
  const std::shared_ptr<const World>& collision_world() const { return collision_world_; }
  const protocol::LevelOffer& level() const { return offer_; }
  Slot slot() const {
    assert(welcome_);
    return welcome_->slot;
  }
  const std::string& server_name() const { return welcome_->server_name; }

  const SimSettings& settings() const { return settings_; }
  const Scoreboard& scoreboard() const { return scoreboard_; }
  const ClientStats& stats() const { return stats_; }
  const Connection& connection() const { return connection_; }
  Connection& connection() { return connection_; }

  // What came in the last `receive`.
  const Events& events() const { return events_; }
  /// Each with the server's tick.
  const std::vector<std::pair<Tick, Comparison>>& comparisons() const { return comparisons_; }
  /// The correction that put the player at a spawn point, if one did.
  const std::optional<Comparison>& spawn() const { return spawn_; }

 private:
  Client(Connection connection, std::shared_ptr<LevelCache> levels,
         std::vector<std::string> overrides);

  void on_message(ByteView bytes);
  void on_welcome(const protocol::Welcome& welcome);
  void on_offer(const protocol::LevelOffer& offer);
  void on_chunk(const protocol::LevelChunk& chunk);
  void on_bulletin(const protocol::Bulletin& bulletin);
  void on_snapshot(ByteView bytes, Seconds now);
  void take_level_if_cached();
  void send_inputs();
  void give_up(std::string text);

  std::vector<std::string> overrides_;
  std::shared_ptr<LevelCache> levels_;
  Connection connection_;

  std::optional<protocol::Welcome> welcome_;
  SimSettings settings_;
  protocol::LevelOffer offer_;
  std::optional<LevelDownload> download_;
  std::shared_ptr<const World> collision_world_;
  ClientStats stats_;
  std::optional<ClientWorld> world_;
  std::size_t unsent_inputs_ = 0;

  Scoreboard scoreboard_;
  Events events_;
  std::vector<std::pair<Tick, Comparison>> comparisons_;
  std::optional<Comparison> spawn_;

  // Kept only for their memory.
  protocol::Snapshot snapshot_;
  protocol::InputPacket packet_;
  Bytes packet_bytes_;
};

/// "full: all 64 slots are taken".
std::string explain(const protocol::Goodbye& goodbye);

}  // namespace tallyho::client
