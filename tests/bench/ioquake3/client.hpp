// One player on an ioquake3 server. It joins, sends a bot's input each tick, and acknowledges
// snapshots so that the server sends deltas. It counts what it sees, as evidence that the server
// was under a real load.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tests/bench/ioquake3/messages.hpp"
#include "tests/bench/ioquake3/net_channel.hpp"
#include "tests/bench/ioquake3/wander_bot.hpp"

namespace tallyho::ioquake3 {

struct ClientStats : Traffic {
  double snapshots = 0;
  double delta_snapshots = 0;
  double alive_snapshots = 0;
  double firing_snapshots = 0;
  double deaths = 0;
  double distance_units = 0;
  /// How much of this client's input the server has run.
  double simulated_ms = 0;
  /// The snapshots whose entities were read, and the totals over those.
  double sampled_snapshots = 0;
  double sampled_players = 0;
  double sampled_entities = 0;
};

class Client {
 public:
  /// `index` is below `max_clients`. The tree must outlive the client.
  Client(int index, int server_port, const HuffmanTree& tree, const WanderBot& bot);

  bool in_game() const { return in_game_; }

  /// Reads all that has arrived, and sends at most one packet. Throws EnvironmentError.
  void tick(int now_ms);

  /// The counts since the last call.
  ClientStats take_stats();

 private:
  struct Snapshot {
    std::uint32_t sequence = 0;
    PlayerState player;
    EntitySet entities;
  };

  /// The server never takes an older snapshot than this as a baseline.
  static constexpr std::size_t max_baseline_age = 32;

  void read_message(BitReader in, int now_ms);
  void read_reliable(BitReader& in);
  void read_snapshot(BitReader& in, int now_ms);
  void count_entities(const EntitySet& entities);
  void count_player(const PlayerState& player);
  void send_input(int now_ms);

  const HuffmanTree& tree_;
  NetChannel channel_;
  WanderBot bot_;
  bool samples_entities_;
  ClientStats stats_;

  std::optional<Gamestate> gamestate_;
  /// The server's clock less ours.
  std::optional<int> clock_offset_ms_;
  bool in_game_ = false;
  std::uint32_t reliable_sequence_ = 0;
  std::uint32_t reliable_hash_ = 0;
  UserCommand previous_command_;
  Snapshot latest_;
  std::array<Snapshot, max_baseline_age> history_;
};

}  // namespace tallyho::ioquake3
