#include "server/game/rules/hazards.hpp"

#include <algorithm>

#include "server/game/rules/health.hpp"

namespace tallyho::game {
namespace {

/// There is no limit upward or sideways: whatever is out there falls.
bool has_left_world(const MatchState& match, Vec3 position) {
  return position.z < match.arena->level.bounds.min.z - match.settings.combat.fall_limit;
}

bool is_in_hazard(const MatchState& match, const Box& box) {
  return has_left_world(match, box.min) ||
         std::ranges::any_of(match.arena->level.hurt_volumes,
                             [&](const Brush& volume) { return overlaps(volume, box); });
}

}  // namespace

void suffer_hazards(MatchState& match, Player& player) {
  if (player.is_alive() && is_in_hazard(match, match.box_of(player.state))) {
    hurt(match, player, player.health, nullptr);
  }
}

void lose_fallen_bodies(MatchState& match) {
  for (Body& body : match.bodies.all()) {
    if (has_left_world(match, body.motion.position)) body.spent = true;
  }
}

}  // namespace tallyho::game
