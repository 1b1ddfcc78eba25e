#include "server/record/input_file.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace tallyho::record {
namespace {

std::string button_names(const Input& input) {
  std::string names;
  for (std::size_t i = 0; i < count_of<Button>; ++i) {
    const auto button = static_cast<Button>(i);
    if (input.holds(button)) names.append(names.empty() ? "" : "+").append(name_of(button));
  }
  return names;
}

/// These digits are more than it takes to round back to the same step of an axis or an angle.
std::string row_of(std::ptrdiff_t ticks, const Input& input) {
  const auto amount = [](std::int8_t axis) { return static_cast<double>(axis) / full_axis; };
  return fmt::format("{},{:.4g},{:.4g},{:.7g},{:.7g},{}\n", ticks, amount(input.forward),
                     amount(input.right), to_degrees(input.yaw), to_degrees(input.pitch),
                     button_names(input));
}

}  // namespace

Input spellable(Input input) {
  input.forward = std::max<std::int8_t>(input.forward, -full_axis);
  input.right = std::max<std::int8_t>(input.right, -full_axis);
  input.buttons &= (1U << count_of<Button>)-1;
  return input;
}

std::string format_input_file(std::span<const Input> inputs) {
  std::string text = "ticks,forward,right,yaw,pitch,buttons\n";
  for (auto run = inputs.begin(); run != inputs.end();) {
    const auto end = std::find_if(run, inputs.end(), [&](Input input) { return input != *run; });
    text += row_of(end - run, spellable(*run));
    run = end;
  }
  return text;
}

}  // namespace tallyho::record
