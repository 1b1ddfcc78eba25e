// The chat commands with which viewers control a playback.
#pragma once

#include <string_view>
#include <variant>

#include "shared/util/result.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::playback {

constexpr double min_speed = 0.25;
constexpr double max_speed = 8;

constexpr std::string_view controls_help =
    "Say /pause, /play, /speed 0.25 to 8, /seek 1:30, /seek +10 or /seek -10.";

struct Pause {};
struct Play {};

struct SetSpeed {
  double speed = 1;
};

struct Seek {
  Seconds seconds = 0;
  bool relative = false;  ///< to where the playback is, and not to its start
};

using Control = std::variant<Pause, Play, SetSpeed, Seek>;

/// Whether a line of chat is meant as a control.
bool is_control(std::string_view line);

/// `line` must be meant as one. The error is an answer to whoever said it.
Result<Control> parse_control(std::string_view line);

}  // namespace tallyho::playback
