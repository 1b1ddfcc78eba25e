#include "server/record/verify.hpp"

#include <algorithm>
#include <cstring>

#include "protocol/crypto/primitives.hpp"
#include "server/record/encoder.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/util/bytes.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/command_line.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::record {
namespace {

/// A word at a time, because this runs over every player on every tick. Each round is one-to-one,
/// so a lone difference always comes through. Most pieces are arrays, whose size folds away.
void hash_into(std::uint64_t& hash, const auto& piece) {
  for (std::size_t at = 0; at < piece.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, piece.data() + at, std::min(sizeof word, piece.size() - at));
    hash = (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15;
  }
}

}  // namespace

VerifyResult verify(ByteView file) {
  Replay replay(file);
  while (replay.step()) {
  }
  return replay.result();
}

std::string build_name() {
  constexpr std::size_t hex_digits = 12;
  std::string name(program_version());
  try {
    const std::string program = read_file("/proc/self/exe", 1024 * mebibyte);
    return name + "+" + crypto::to_hex(crypto::sha256(as_bytes(program))).substr(0, hex_digits);
  } catch (const InputError&) {
    return name;  // a sandbox may hide /proc
  }
}

bool is_idle(const game::Match& match) {
  return std::ranges::all_of(match.players(), [](const game::Player& player) {
    return player.is_bot() && player.is_loading();
  });
}

std::uint32_t state_hash(const game::Match& match) {
  std::uint64_t hash = 0;
  Encoder add([&hash](const auto& piece) { hash_into(hash, piece); });
  add(match.tick(), match.phase(), match.phase_end(), match.team_score(Team::red),
      match.team_score(Team::blue));
  for (const game::Player& player : match.players()) add(player);
  for (const game::Body& body : match.bodies()) add(body.motion.velocity);
  for (const auto& [id, status, pose] : match.entities()) {
    add(id, status.state, status.link, pose.position, pose.yaw);
  }
  if (match.settings().sim.version >= 2) {
    for (const game::Player& player : match.players()) {
      add(player.harmed_at);
      std::apply(add, later_fields(player.state));
    }
    for (const ActuatorState& state : match.movers().states())
      add(state.since, state.return_at, state.progress);
  }
  return static_cast<std::uint32_t>(Random(hash).next());
}

}  // namespace tallyho::record
