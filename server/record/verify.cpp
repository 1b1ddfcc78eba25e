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

/// A script's own state cannot be read, but what it shows and keeps can.
void add_script_output(auto& add, const game::Match& match) {
  for (const game::HudEntry& entry : match.hud())
    add(entry.item.text, entry.item.progress, entry.item.box);
  for (const game::Player& player : match.players()) {
    add(player.goal);
    for (const auto& [key, value] : player.values) {
      add(key);
      if (const auto* text = std::get_if<std::string>(&value)) add(*text);
      if (const auto* number = std::get_if<std::int64_t>(&value)) add(*number);
    }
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
      add_later_fields(add, player.state);
      for (const SkillProgress& skill : std::span(player.standing.skills).subspan(1)) add(skill);
    }
    for (const ActuatorState& state : match.movers().states())
      add(state.since, state.return_at, state.progress);
  }
  if (match.ruleset().has_scripts()) add_script_output(add, match);
  return static_cast<std::uint32_t>(Random(hash).next());
}

}  // namespace tallyho::record
