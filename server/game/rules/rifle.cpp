#include "server/game/rules/rifle.hpp"

#include <algorithm>

#include "server/game/rules/health.hpp"

namespace tallyho::game {
namespace {

/// The client names the moment, so it is trusted only within the bound.
float bounded_rewind_ticks(int rewind, const MatchSettings& settings) {
  const int bound =
      settings.combat.max_rewind_ms * settings.sim.tick_rate * rewind_steps_per_tick / 1000;
  return static_cast<float>(std::clamp(rewind, 0, bound)) / rewind_steps_per_tick;
}

}  // namespace

void fire_rifle(MatchState& match, const Action& action) {
  const MatchSettings& settings = match.settings;
  Player& shooter = match.players[action.slot];
  const float ticks_ago = bounded_rewind_ticks(action.rewind, settings);
  const Vec3 eye = eye_of(action.state, settings.sim);
  const Vec3 aim = direction_of(action.state.yaw, action.state.pitch);
  const Vec3 end = match.world().ray(eye, eye + aim * settings.combat.rifle_range).end;

  const auto players = match.player_boxes.along(eye, end, ticks_ago);
  const auto victim = std::ranges::find_if(players, [&](const Hitboxes::Hit& hit) {
    return hit.target != action.slot && can_hurt(match, shooter, match.players[hit.target]);
  });
  const auto foxes = match.fox_boxes.along(eye, end, ticks_ago);
  if (victim != players.end() && (foxes.empty() || victim->fraction <= foxes.front().fraction)) {
    hurt(match, match.players[victim->target], settings.combat.rifle_damage, &shooter);
  } else if (!foxes.empty()) {
    match.animals.shoot(match.animals.fox(foxes.front().target).id);
  }
}

}  // namespace tallyho::game
