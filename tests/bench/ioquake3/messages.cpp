#include "tests/bench/ioquake3/messages.hpp"

#include <bit>

#include "shared/util/text.hpp"

namespace tallyho::ioquake3 {
namespace {

// The width in bits of each delta-coded field, in the order on the wire. 0 marks a float.
constexpr std::array entity_widths{32, 0,  0, 0, 0,  0,  0,  0, 0, 10, 0,  8,  8, 8,  8, 10, 8,
                                   19, 10, 8, 8, 0,  32, 8,  0, 0, 0,  24, 16, 8, 10, 8, 8,  0,
                                   0,  0,  8, 0, 32, 32, 32, 0, 0, 0,  0,  32, 0, 0,  0, 32, 16};
constexpr std::array player_widths{32, 0, 0, 8,  0,  0,  0,  0,  16, 0,  0,  8, 16, 16, 8,  4,
                                   8,  8, 8, 16, 10, 4,  16, 10, 16, 16, 16, 8, 8,  8,  8,  8,
                                   8,  8, 8, 16, 16, 12, 8,  8,  8,  5,  0,  0, 0,  0,  10, 16};
static_assert(player_widths.size() == PlayerState{}.fields.size());

constexpr int entity_number_bits = 10;
constexpr std::uint32_t end_of_entities = (1U << entity_number_bits) - 1;

double read_value(BitReader& in, int width) {
  if (width == 0) return in.real();
  return in.field(width);
}

/// False when the delta removes the entity.
bool skip_entity_delta(BitReader& in) {
  if (in.bit()) return false;
  const std::uint32_t count = in.bit() ? in.field(8) : 0;
  if (count > entity_widths.size()) throw_malformed("an entity with too many fields");
  for (std::uint32_t index = 0; index < count; ++index) {
    const bool changed = in.bit();
    const bool has_value = changed && in.bit();  // A change to zero has none.
    if (has_value) read_value(in, entity_widths[index]);
  }
  return true;
}

/// Config strings hold settings as \key\value\key\value.
void find_server_id(std::string_view config_string, std::uint32_t& server_id) {
  constexpr std::string_view key = R"(\sv_serverid\)";
  const auto offset = config_string.find(key);
  if (offset == std::string_view::npos) return;
  const std::string_view rest = config_string.substr(offset + key.size());
  const auto id = parse_integer(rest.substr(0, rest.find('\\')));
  if (!id) throw_malformed("a server id that is not a number");
  server_id = static_cast<std::uint32_t>(*id);
}

/// In the order on the wire. The third is roll, which no player controls.
constexpr std::array control_widths{16, 16, 16, 8, 8, 8, 16, 8};
std::array<int, control_widths.size()> controls_of(const UserCommand& command) {
  return {command.pitch,   command.yaw,   0, command.forward, command.right, command.up,
          command.buttons, command.weapon};
}

}  // namespace

ServerOpcode read_opcode(BitReader& in) { return static_cast<ServerOpcode>(in.field(8)); }

void write_opcode(BitWriter& out, ClientOpcode opcode) {
  out.field(static_cast<std::uint32_t>(opcode), 8);
}

Gamestate read_gamestate(BitReader& in) {
  Gamestate gamestate;
  in.field(32);  // The number of the newest reliable message.
  for (auto opcode = read_opcode(in); opcode != ServerOpcode::end; opcode = read_opcode(in)) {
    if (opcode == ServerOpcode::baseline) {
      in.field(entity_number_bits);
      skip_entity_delta(in);
    } else if (opcode == ServerOpcode::config_string) {
      in.field(16);  // Its index.
      find_server_id(in.text(), gamestate.server_id);
    } else {
      throw_malformed("a gamestate with an unknown opcode");
    }
  }
  in.field(32);  // This client's slot.
  gamestate.command_key = in.field(32);
  return gamestate;
}

SnapshotHeader read_snapshot_header(BitReader& in) {
  constexpr std::uint32_t not_in_game_flag = 2;
  SnapshotHeader header;
  header.server_time_ms = static_cast<int>(in.field(32));
  header.baseline_age = in.field(8);
  header.in_game = (in.field(8) & not_in_game_flag) == 0;
  for (std::uint32_t area_bytes = in.field(8); area_bytes > 0; --area_bytes) in.field(8);
  return header;
}

void read_player_delta(BitReader& in, PlayerState& player) {
  const std::uint32_t count = in.field(8);
  if (count > player_widths.size()) throw_malformed("a player with too many fields");
  for (std::uint32_t index = 0; index < count; ++index) {
    if (in.bit()) player.fields[index] = read_value(in, player_widths[index]);
  }
  // Stats, scores, ammunition and power-ups follow, each as a mask and the values that it marks.
  if (!in.bit()) return;
  for (const int width : {16, 16, 16, 32}) {
    if (!in.bit()) continue;
    for (int changed = std::popcount(in.field(16)); changed > 0; --changed) in.field(width);
  }
}

void read_entity_deltas(BitReader& in, EntitySet& entities) {
  for (std::uint32_t number = in.field(entity_number_bits); number != end_of_entities;
       number = in.field(entity_number_bits)) {
    entities[number % entities.size()] = skip_entity_delta(in);
  }
  // One misread bit anywhere in the snapshot would almost surely miss this.
  if (read_opcode(in) != ServerOpcode::end) throw_malformed("a snapshot with no end marker");
}

void write_command(BitWriter& out, const UserCommand& base, const UserCommand& command,
                   std::uint32_t key) {
  const int step_ms = command.time_ms - base.time_ms;
  const bool step_fits = step_ms >= 0 && step_ms < 256;
  out.bit(step_fits);
  out.field(step_fits ? step_ms : command.time_ms, step_fits ? 8 : 32);

  const auto before = controls_of(base);
  const auto after = controls_of(command);
  out.bit(after != before);
  if (after == before) return;
  for (std::size_t index = 0; index < after.size(); ++index) {
    const bool changed = after[index] != before[index];
    out.bit(changed);
    if (changed) out.field(after[index] ^ key ^ command.time_ms, control_widths[index]);
  }
}

std::uint32_t hash_reliable(std::string_view text) {
  // The server computes the same, so every number here is fixed by the protocol.
  std::uint32_t sum = 0;
  std::uint32_t factor = 119;
  for (const unsigned char letter : text.substr(0, 32)) sum += letter * factor++;
  return sum ^ (sum >> 10) ^ (sum >> 20);
}

}  // namespace tallyho::ioquake3
