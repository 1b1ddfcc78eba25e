// Input scripts: a player's inputs as CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shared/sim/movement/input.hpp"

namespace tallyho {

/// An hour at the highest tick rate.
constexpr int max_script_ticks = 460800;
constexpr std::size_t max_script_line_bytes = 4096;
constexpr int max_script_yaw = 1000000;  ///< degrees either way, so that turns can add up

/// One input for each tick of an input file, given its decoded text. Throws InputError with
/// `file`, the line and the cause.
std::vector<Input> parse_input_script(std::string_view text, const std::string& file);

/// -1 to 1 as a move axis.
std::int8_t to_axis(double amount);

}  // namespace tallyho
