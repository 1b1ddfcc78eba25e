#pragma once

#include "server/game/animals/animal_state.hpp"

namespace tallyho::game {

constexpr int last_chicken_stage = 2;

/// From 0; past the last when its time is up.
int stage_of(const Herd& herd, const Chicken& chicken);

void step_chicken(Herd& herd, Chicken& chicken, Events& events);

/// The chicken leaves the game, and a new one takes its id where chickens are replaced.
void retire(Herd& herd, Chicken& chicken);

}  // namespace tallyho::game
