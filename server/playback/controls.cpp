#include "server/playback/controls.hpp"

#include <array>
#include <cassert>

#include <fmt/core.h>

#include "server/record/timestamp.hpp"
#include "shared/util/text.hpp"

namespace tallyho::playback {
namespace {

template <typename Bare>
std::optional<Control> parse_bare(std::string_view argument) {
  return argument.empty() ? std::optional<Control>(Bare{}) : std::nullopt;
}

std::optional<Control> parse_speed(std::string_view argument) {
  if (argument.ends_with('x')) argument.remove_suffix(1);
  const std::optional<double> speed = parse_number(argument);
  if (!speed || *speed < min_speed || *speed > max_speed) return std::nullopt;
  return SetSpeed{*speed};
}

std::optional<Control> parse_seek(std::string_view argument) {
  const bool back = argument.starts_with('-');
  const bool relative = back || argument.starts_with('+');
  const auto milliseconds = record::parse_duration_ms(argument.substr(relative ? 1 : 0));
  if (!milliseconds) return std::nullopt;
  return Seek{static_cast<Seconds>(back ? -*milliseconds : *milliseconds) / 1000, relative};
}

struct ControlRow {
  std::string_view name;
  std::optional<Control> (*parse)(std::string_view argument);
  std::string_view takes;
};

constexpr auto control_rows = std::to_array<ControlRow>({
    {"/pause", parse_bare<Pause>, "nothing after it"},
    {"/play", parse_bare<Play>, "nothing after it"},
    {"/speed", parse_speed, "a number from 0.25 to 8"},
    {"/seek", parse_seek, "a time such as 1:30 or 90, or a step such as +10 or -10"},
});

}  // namespace

bool is_control(std::string_view line) { return trim(line).starts_with('/'); }

Result<Control> parse_control(std::string_view line) {
  assert(is_control(line));
  line = trim(line);
  const std::string_view name = line.substr(0, line.find(' '));
  for (const ControlRow& row : control_rows) {
    if (!equal_ignoring_case(name, row.name)) continue;
    if (const auto control = row.parse(trim(line.substr(name.size())))) return *control;
    return input_failure(fmt::format("{} takes {}.", row.name, row.takes));
  }
  return input_failure(fmt::format("{} is no command. {}", quote(name), controls_help));
}

}  // namespace tallyho::playback
