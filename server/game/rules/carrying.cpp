#include <algorithm>

#include "server/game/placement.hpp"
#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// The box of a coop that the server placed may reach through a wall, a floor or a ceiling.
bool is_on_floor_of(const Coop& coop, const MatchState& match, const PlayerState& state) {
  constexpr float max_rise = 32;
  constexpr Vec3 knee{0, 0, 24};
  const WorldView world = match.world();
  const Box& box = coop.bounds;
  const Vec3 floor{box.centre().x, box.centre().y, box.min.z + placed_coop_depth};
  const Vec3 below = state.position - up * box.size().z;
  const Vec3 ground = world.sweep(hull_of(state, match.settings.sim), state.position, below).end;
  return std::abs(ground.z - floor.z) <= max_rise &&
         world.in_sight(floor + knee, ground + knee, stops_movement);
}

bool is_in_own_coop(const MatchState& match, const Player& player) {
  const Box box = match.box_of(player.state);
  return std::ranges::any_of(match.arena->level.coops, [&](const Coop& coop) {
    return coop.team == player.team() && coop.bounds.overlaps(box) &&
           (!coop.placed || is_on_floor_of(coop, match, player.state));
  });
}

}  // namespace

void use_hands(MatchState& match, const AbilityUse& use) {
  const Player& player = match.players[use.slot];
  if (!player.is_alive()) return;
  if (match.animals.held_by(use.slot) != no_entity) {
    match.animals.put_down(use.slot, match.events);
    return;
  }
  const EntityId animal = match.animals.within_reach(use.state.position);
  if (animal == no_entity) return;
  match.animals.pick_up(use.slot, animal, match.events);
  match.animals.move_with(use.slot, player.state.position, player.state.yaw);
}

void carry_animals(MatchState& match) {
  for (const Player& player : match.players.all()) {
    match.animals.move_with(player.slot(), player.state.position, player.state.yaw);
  }
}

void deliver_chickens(MatchState& match) {
  for (Player& player : match.players.all()) {
    if (match.animals.held_by(player.slot()) != no_entity && is_in_own_coop(match, player) &&
        match.animals.deliver(player.slot(), player.team(), match.events)) {
      match.credit(player, {.deliveries = 1});
      award_score(match, player, match.settings.animals.delivery_score);
    }
  }
}

}  // namespace tallyho::game
