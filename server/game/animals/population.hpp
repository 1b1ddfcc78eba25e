#pragma once

#include "server/game/animals/animal_state.hpp"

namespace tallyho::game {

/// The herd at the start of a match. See the constructor of Animals.
std::unique_ptr<Herd> populate(const AnimalSettings& settings, const SimSettings& sim,
                               const Habitat& habitat, std::uint64_t seed,
                               const std::optional<Cast>& cast);

}  // namespace tallyho::game
