// Writes a player's recorded inputs as an input script.
#pragma once

#include <span>
#include <string>

#include "shared/sim/movement/input.hpp"

namespace tallyho::record {

/// The nearest input that a file can spell, which moves a player in just the same way. It differs
/// only for an axis of -128, or a spare button.
Input spellable(Input input);

/// The text of an input file that reads back as `spellable` of each input, to the bit.
std::string format_input_file(std::span<const Input> inputs);

}  // namespace tallyho::record
