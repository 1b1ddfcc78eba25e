#include "tests/bench/ioquake3/client.hpp"

#include <cmath>
#include <utility>

#include "shared/util/error.hpp"

namespace tallyho::ioquake3 {
namespace {

/// Entities are most of a snapshot. If every client decoded them, this program would take CPU time
/// from the server that it is measuring.
constexpr int clients_per_entity_sampler = 8;

/// A longer step between two snapshots is a teleport or a respawn.
constexpr double max_step_units = 100;

}  // namespace

Client::Client(int index, int server_port, const HuffmanTree& tree, const WanderBot& bot)
    : tree_(tree),
      channel_(index + 1, server_port),
      bot_(bot),
      samples_entities_(index % clients_per_entity_sampler == 0) {}

void Client::tick(int now_ms) {
  while (const auto message = channel_.receive()) read_message({tree_, *message}, now_ms);
  if (channel_.connected()) {
    send_input(now_ms);
  } else {
    channel_.continue_handshake(now_ms);
  }
}

ClientStats Client::take_stats() {
  static_cast<Traffic&>(stats_) = channel_.take_traffic();
  return std::exchange(stats_, {});
}

void Client::read_message(BitReader in, int now_ms) {
  in.field(32);  // Acknowledges reliable messages, of which this client sends none.
  ServerOpcode opcode = read_opcode(in);
  for (; opcode == ServerOpcode::reliable; opcode = read_opcode(in)) read_reliable(in);
  switch (opcode) {
    case ServerOpcode::gamestate: gamestate_ = read_gamestate(in); break;
    case ServerOpcode::snapshot: read_snapshot(in, now_ms); break;
    case ServerOpcode::end: break;
    default: throw_malformed("a message with an unknown opcode");
  }
}

void Client::read_reliable(BitReader& in) {
  const std::uint32_t sequence = in.field(32);
  const std::string text = in.text();
  if (text.starts_with("disconnect")) {
    throw EnvironmentError("the server dropped a client: " + text);
  }
  if (sequence <= reliable_sequence_) return;
  reliable_sequence_ = sequence;
  reliable_hash_ = hash_reliable(text);
}

void Client::read_snapshot(BitReader& in, int now_ms) {
  const SnapshotHeader header = read_snapshot_header(in);
  if (!clock_offset_ms_) clock_offset_ms_ = header.server_time_ms - now_ms;

  const std::uint32_t sequence = channel_.incoming_sequence();
  const bool is_delta = header.baseline_age != 0;
  Snapshot snapshot;
  if (is_delta) {
    const std::uint32_t baseline = sequence - header.baseline_age;
    snapshot = history_[baseline % history_.size()];
    if (snapshot.sequence != baseline) throw_malformed("a delta from a snapshot that never came");
  }
  snapshot.sequence = sequence;
  read_player_delta(in, snapshot.player);
  if (samples_entities_) {
    read_entity_deltas(in, snapshot.entities);
    count_entities(snapshot.entities);
  }
  if (in_game_) {
    ++stats_.snapshots;
    if (is_delta) ++stats_.delta_snapshots;
    count_player(snapshot.player);
  }
  in_game_ = header.in_game;
  latest_ = history_[sequence % history_.size()] = snapshot;
}

void Client::count_entities(const EntitySet& entities) {
  ++stats_.sampled_snapshots;
  stats_.sampled_entities += static_cast<double>(entities.count());
  for (int number = 0; number < max_clients; ++number) {
    if (entities[number]) ++stats_.sampled_players;
  }
}

void Client::count_player(const PlayerState& player) {
  const PlayerState& before = latest_.player;
  if (player.alive()) ++stats_.alive_snapshots;
  if (player.firing()) ++stats_.firing_snapshots;
  if (before.alive() && !player.alive()) ++stats_.deaths;
  stats_.simulated_ms += player.command_time_ms() - before.command_time_ms();
  const double step_units = std::hypot(player.x() - before.x(), player.y() - before.y());
  if (player.alive() && step_units < max_step_units) stats_.distance_units += step_units;
}

void Client::send_input(int now_ms) {
  const std::uint32_t acknowledged = channel_.incoming_sequence();
  BitWriter out(tree_);
  // Any other id than its own makes the server send the gamestate.
  out.field(gamestate_ ? gamestate_->server_id : 0, 32);
  out.field(acknowledged, 32);
  out.field(reliable_sequence_, 32);
  if (gamestate_ && clock_offset_ms_) {
    const UserCommand command = bot_.next_command(now_ms + *clock_offset_ms_, latest_.player);
    const std::uint32_t key = gamestate_->command_key ^ acknowledged ^ reliable_hash_;
    const bool has_baseline = latest_.sequence == acknowledged;
    write_opcode(out, has_baseline ? ClientOpcode::move : ClientOpcode::move_without_baseline);
    // The game's own client repeats the previous command against loss, so the server gets two.
    out.field(2, 8);
    write_command(out, {}, previous_command_, key);
    write_command(out, previous_command_, command, key);
    previous_command_ = command;
  }
  write_opcode(out, ClientOpcode::end);
  channel_.send(out.finish());
}

}  // namespace tallyho::ioquake3
