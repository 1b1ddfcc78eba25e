// The bodies of protocol 71's messages: the gamestate and snapshots that come down, and the user
// commands that go up. What a load test has no use for is skipped as it is read.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

#include "tests/bench/ioquake3/bit_stream.hpp"

namespace tallyho::ioquake3 {

/// The server's own limit. Players are the entities numbered below it.
constexpr int max_clients = 64;

/// The byte before each part of a message.
enum class ServerOpcode { gamestate = 2, config_string, baseline, reliable, snapshot = 7, end };
enum class ClientOpcode { move = 2, move_without_baseline, end = 5 };

ServerOpcode read_opcode(BitReader& in);
void write_opcode(BitWriter& out, ClientOpcode opcode);

/// The two numbers of the gamestate without which the server ignores a client's commands.
struct Gamestate {
  std::uint32_t server_id = 0;
  std::uint32_t command_key = 0;
};

Gamestate read_gamestate(BitReader& in);

struct SnapshotHeader {
  int server_time_ms = 0;
  /// How many messages ago the snapshot came that this one is a delta from, or 0 if it is whole.
  std::uint32_t baseline_age = 0;
  bool in_game = false;
};

SnapshotHeader read_snapshot_header(BitReader& in);

/// The receiving client's own player. The indices are those of the fields on the wire.
struct PlayerState {
  std::array<double, 48> fields{};

  double command_time_ms() const { return fields[0]; }
  double x() const { return fields[1]; }
  double y() const { return fields[2]; }
  double velocity_x() const { return fields[4]; }
  double velocity_y() const { return fields[5]; }
  bool alive() const { return fields[34] == 0; }
  bool firing() const { return alive() && fields[21] == 3; }
};

/// Which entities a snapshot holds, by number.
using EntitySet = std::bitset<1024>;

/// These two follow the header, in this order. Each turns the baseline's value into the new one.
void read_player_delta(BitReader& in, PlayerState& player);
void read_entity_deltas(BitReader& in, EntitySet& entities);

/// One tick of a player's input. Angles are in 65536ths of a turn, and moves from -127 to 127.
struct UserCommand {
  int time_ms = 0;
  int pitch = 0;
  int yaw = 0;
  int forward = 0;
  int right = 0;
  int up = 0;
  int buttons = 0;
  int weapon = 0;
};

/// Writes `command` as a delta from `base`, masked with `key`.
void write_command(BitWriter& out, const UserCommand& base, const UserCommand& command,
                   std::uint32_t key);

/// The part of that key which comes from the newest reliable message.
std::uint32_t hash_reliable(std::string_view text);

}  // namespace tallyho::ioquake3
