#include <algorithm>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

bool is_in_own_coop(const MatchState& match, const Player& player) {
  const Box box = match.box_of(player.state);
  return std::ranges::any_of(match.arena->level.coops, [&](const Coop& coop) {
    return coop.team == player.team() && coop.bounds.overlaps(box);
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
