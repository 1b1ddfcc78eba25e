// The animals' state machines, for this folder alone.
#pragma once

#include "server/game/animals/animal_state.hpp"

namespace tallyho::game {

// ---- population.cpp ----

/// The animals at the start of a match. See the constructor of Animals.
std::unique_ptr<AnimalState> populate(const AnimalSettings& settings, const SimSettings& sim,
                                      const AnimalWorld& world, std::uint64_t seed,
                                      const std::optional<AnimalSpawns>& spawns);

/// See Animals::add.
EntityId add_fox(AnimalState& animals, Vec3 position);
EntityId add_chicken(AnimalState& animals, Vec3 position);

// ---- riding.cpp ----

/// Lets the movers carry and push the animals, and close their ways. An animal that is crushed goes
/// back to where it first appeared.
void follow_movers(AnimalState& animals, std::span<const PlacedMover> movers,
                   std::span<const PlacedMover> earlier);

// ---- chicken.cpp ----

constexpr int last_chicken_stage = 2;

/// From 0; past the last when its time is up.
int stage_of(const AnimalState& animals, const Chicken& chicken);

void step_chicken(AnimalState& animals, Chicken& chicken, Events& events);

/// The chicken leaves the game, and a new one takes its id where chickens are replaced.
void retire(AnimalState& animals, Chicken& chicken);

// ---- fox.cpp ----
// The fox's state machine:
//
//   wander -> hunt -> carry -> wander       any -> held -> wander
//              `----> wander

/// Leaves the present state, which releases a claim and drops a chicken.
void return_to_wander(AnimalState& animals, Fox& fox);
void become_held(AnimalState& animals, Fox& fox);

void step_fox(AnimalState& animals, Fox& fox, Events& events);

/// Finds paths for the foxes that wait for one, in turn, as far as the tick's budget goes.
void search_paths(AnimalState& animals);

/// The nearest chicken that the fox may hunt, or no_entity.
EntityId choose_prey(AnimalState& animals, const Fox& fox);

/// Keeps the fox from choosing its present prey again for a while.
void ignore_prey(AnimalState& animals, Fox& fox);

}  // namespace tallyho::game
