#include "server/game/rules/rules.hpp"
#include "shared/sim/movement/move_context.hpp"

namespace tallyho::game {
namespace {

Entity entity_of(const MatchState& match, const Player& player) {
  const PlayerState& state = player.state;
  return {.id = player.slot(),
          .status = {.kind = EntityKind::player,
                     .generation = player.generation,
                     .warps = player.warps,
                     .team = player.team(),
                     .health = static_cast<std::uint8_t>(player.health),
                     .state = static_cast<std::uint8_t>(state.player_class),
                     .link = match.animals.held_by(player.slot())},
          .pose = {.position = state.position,
                   .yaw = state.yaw,
                   .pitch = state.pitch,
                   .on_ground = state.on_ground,
                   .crouched = is_crouched(state.duck),
                   .flying = state.timers(Ability::fly).running_ticks > 0,
                   .vaulting = state.timers(Ability::vault).running_ticks > 0,
                   .firing = state.timers(Ability::rifle).cooldown_ticks > 0}};
}

Entity entity_of(const Body& body) {
  return {.id = body.id,
          .status = {.kind = body.kind,
                     .generation = body.generation,
                     .team = body.team,
                     .state = static_cast<std::uint8_t>(body.sinking)},
          .pose = {.position = body.motion.position, .on_ground = body.motion.at_rest}};
}

}  // namespace

void list_entities(MatchState& match) {
  match.entities.clear();
  for (const Player& player : match.players.all()) {
    if (player.is_in_world()) match.entities.push_back(entity_of(match, player));
  }
  for (const Body& body : match.bodies.all()) match.entities.push_back(entity_of(body));
  match.animals.append_entities(match.entities);
}

}  // namespace tallyho::game
