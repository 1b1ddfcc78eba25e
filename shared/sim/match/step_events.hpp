// The jumps and landings of a step, which the server reports of all and a client predicts of
// itself.
#pragma once

#include "shared/sim/match/event.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho {

/// Appends them to `events`.
void add_step_events(Slot slot, const PlayerState& before, const StepResult& result,
                     const SimSettings& settings, Events& events);

}  // namespace tallyho
