// The client: joining, the level, snapshots and events, for whatever drives it.
#pragma once

#include <cassert>
#include <map>

#include "client-stub/library/client_world.hpp"
#include "client-stub/library/connection.hpp"
#include "client-stub/library/level_download.hpp"
#include "protocol/codec/messages.hpp"
#include "shared/util/rate_limit.hpp"

namespace tallyho::client {

struct Scoreboard {
  protocol::MatchStatus status;
  std::map<Slot, Standing> standings;
  std::array<std::uint16_t, max_slots> pings_ms{};
  std::map<HudId, HudItem> hud;

  void apply(const protocol::Bulletin& bulletin) {
    for (const Slot slot : bulletin.departed) standings.erase(slot);
    for (const Standing& standing : bulletin.standings) standings[standing.slot] = standing;
    for (const Event& event : bulletin.events) {
      if (event.type == EventType::joined && event.actor < max_slots) pings_ms[event.actor] = 0;
    }
    for (const auto& [slot, round_trip_ms] : bulletin.pings) pings_ms[slot] = round_trip_ms;
    for (const HudId id : bulletin.hud_removed) hud.erase(id);
    for (const HudItem& item : bulletin.hud) hud[item.id] = item;
    status = bulletin.status.value_or(status);
  }
};

struct ClientOptions {
  ConnectionOptions connection;
  protocol::Hello hello{.protocol_version = protocol::protocol_version,
                        .simulation_version = oldest_simulation_version,
                        .capabilities = protocol::Capabilities::all()};
  /// "key=value" changes to the client's copy of the server's settings. They break prediction, and
  /// exist to prove that this is noticed.
  std::vector<std::string> overrides;
  /// Whether to join again, by itself, when the server stops hearing it.
  bool rejoins = false;
  /// Without this it moves and checks its predictions alike, but may leave unread all that it is
  /// sent of entities, events and the scoreboard. That is for most of a load test's bots.
  bool observes = true;
};

struct ClientStats {
  PredictionStats prediction;
  std::uint64_t snapshots = 0;         ///< received in order
  std::uint64_t late_snapshots = 0;    ///< overtaken by a later one, and dropped
  std::uint64_t missed_snapshots = 0;  ///< gaps in the order: lost, or late

  ClientStats& operator+=(const ClientStats& more);
};

enum class JoinStage : std::uint8_t {
  connecting,   ///< until the server offers a level
  downloading,  ///< the level
  entering,     ///< it has the level, and waits for its first snapshot
  playing,
  reconnecting,
  ended,
};

/// With its other messages, a client that keeps to this stays within what a server allows.
constexpr Rate game_message_rate{8, 24};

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
  Advance advance(const Input& input, const std::optional<Sight>& sight = std::nullopt);
  void send();
  /// For a caller with so many clients that none stays in the cache: what the next frame will read.
  void prefetch() const;

  void say(std::string_view text, bool team_only = false);
  void choose(Team team, PlayerClass player_class);
  /// Only while playing, and within the limit on size. False when it is over the rate.
  bool send_game_message(std::uint16_t kind, ByteView data);
  /// For a spectator. `no_entity` is nobody.
  void follow(EntityId player) { following_ = player; }
  EntityId following() const { return following_; }
  void leave() { connection_.close({protocol::Reason::left}); }

  /// Why the connection is over, once it is.
  const std::optional<protocol::Goodbye>& ended() const { return connection_.ended(); }

  /// False until the first snapshot, during a map change or a rejoin, and once it has ended.
  bool playing() const { return world_.has_value() && !ended(); }
  JoinStage stage() const;
  /// How much of the level it has, from 0 to 1.
  float level_progress() const;

  // Only while `playing`.
  const ClientWorld& world() const {
    assert(world_);
    return *world_;
  }
  const PlayerState& state() const {
    assert(world_);
    return world_->predictor().state();
  }
  Slot slot() const {
    assert(welcome_);
    return welcome_->slot;
  }

  /// Empty until it has come. Its settings are kept up to date.
  const std::optional<protocol::Welcome>& welcome() const { return welcome_; }
  const std::string& server_name() const { return welcome_->server_name; }
  const protocol::LevelOffer& level() const { return offer_; }
  /// These two are null until the level that is on offer has been loaded.
  const std::shared_ptr<const Level>& loaded_level() const { return level_; }
  std::shared_ptr<const World> collision_world() const {
    return {level_, level_ ? &level_->world : nullptr};
  }

  const SimSettings& settings() const { return rules_.sim; }
  const Scoreboard& scoreboard() const { return scoreboard_; }
  const ClientStats& stats() const { return stats_; }
  const Connection& connection() const { return connection_; }
  Connection& connection() { return connection_; }

  // What came in the last `receive`.
  const Events& events() const { return events_; }
  const std::vector<protocol::GameMessage>& game_messages() const { return game_messages_; }
  /// Each with the server's tick.
  const std::vector<std::pair<Tick, Comparison>>& comparisons() const { return comparisons_; }

  struct Spawn {
    std::optional<Angle> facing;  ///< a server of the first release may have failed to say
  };
  /// Set when the server has put the player at a spawn point.
  const std::optional<Spawn>& spawn() const { return spawn_; }

 private:
  Client(Connection connection, std::shared_ptr<LevelCache> levels, const ClientOptions& options);

  void on_message(ByteView bytes);
  void on_welcome(protocol::Welcome welcome);
  void on_settings(const protocol::SettingsChange& change);
  void on_offer(const protocol::LevelOffer& offer);
  void on_chunk(const protocol::LevelChunk& chunk);
  void on_bulletin(const protocol::Bulletin& bulletin);
  bool is_packed() const { return welcome_ && welcome_->packed; }
  bool decode_snapshot(ByteView bytes);
  void on_snapshot(ByteView bytes, Seconds now);
  void apply_snapshot();
  void take_level();
  void rejoin_if_unheard();
  void check_effort();
  void send_inputs();
  void give_up(std::string text);

  std::vector<std::string> overrides_;
  bool rejoins_;
  bool observes_;
  std::shared_ptr<LevelCache> levels_;
  Connection connection_;
  Seconds now_ = 0;

  std::optional<protocol::Welcome> welcome_;
  PlayRules rules_;
  protocol::LevelOffer offer_;
  std::optional<LevelDownload> download_;
  bool level_requested_ = false;
  std::shared_ptr<const Level> level_;
  ClientStats stats_;
  std::optional<ClientWorld> world_;
  std::size_t unsent_inputs_ = 0;
  Seconds inputs_sent_at_ = 0;
  bool inputs_paused_ = false;  ///< as of the last `send`
  bool inputs_arrive_ = false;  ///< for all that the snapshots of this `receive` can show
  bool rejoining_ = false;      ///< from the new hello until play

  EntityId following_ = no_entity;
  EntityId server_following_ = no_entity;  ///< as it was last told
  RateLimit follow_limit_;
  RateLimit game_message_limit_;

  Events events_;
  std::vector<protocol::GameMessage> game_messages_;
  std::vector<std::pair<Tick, Comparison>> comparisons_;
  std::optional<Spawn> spawn_;

  // Kept only for their memory.
  protocol::Snapshot snapshot_;
  protocol::InputPacket packet_;
  Bytes packet_bytes_;

  Scoreboard scoreboard_;  ///< last, as it is large and most frames leave it alone
};

/// "full: all 64 slots are taken".
std::string explain(const protocol::Goodbye& goodbye);

}  // namespace tallyho::client
