#include "server/record/state_hash.hpp"

#include <cstring>

#include "server/record/encoder.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::record {
namespace {

/// A word at a time, because this runs over every player on every tick. Each round is one-to-one,
/// so a lone difference always comes through. Most pieces are arrays, whose size folds away.
void stir(std::uint64_t& hash, const auto& piece) {
  for (std::size_t at = 0; at < piece.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, piece.data() + at, std::min(sizeof word, piece.size() - at));
    hash = (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15;
  }
}

}  // namespace

std::uint32_t state_hash(const game::Match& match) {
  std::uint64_t hash = 0;
  Encoder add([&hash](const auto& piece) { stir(hash, piece); });
  add(match.tick(), match.phase(), match.phase_end(), match.team_score(Team::red),
      match.team_score(Team::blue));
  for (const game::Player& player : match.players()) add(player);
  for (const game::Body& body : match.bodies()) add(body.motion.velocity);
  for (const auto& [id, status, pose] : match.entities()) {
    add(id, status.state, status.link, pose.position, pose.yaw);
  }
  return static_cast<std::uint32_t>(Random(hash).next());
}

}  // namespace tallyho::record
