#include "server/game/rules/rules.hpp"

namespace tallyho::game {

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

void drop_everything(MatchState& match, const Player& player) {
  match.animals.put_down(player.slot(), match.events);
  for (Object& object : match.objects.all()) {
    if (object.carrier == player.slot()) drop_object(match, object);
  }
}

}  // namespace tallyho::game
