// A player's input for one tick.
#pragma once

#include <array>
#include <cstdint>

#include "shared/sim/enums.hpp"
#include "shared/sim/math/angle.hpp"

namespace tallyho {

/// A bit for each Button.
using Buttons = std::uint16_t;

constexpr Buttons bit_of(Button button) { return static_cast<Buttons>(1U << index_of(button)); }

constexpr std::int8_t full_axis = 127;

/// What a player does for one tick. It is all integers, so every bit pattern is a valid input and
/// the client predicts from exactly what the server receives.
struct Input {
  std::int8_t forward = 0;  ///< -full_axis to full_axis
  std::int8_t right = 0;
  Angle yaw = 0;
  Angle pitch = 0;  ///< beyond a quarter turn counts as a quarter turn
  Buttons buttons = 0;

  constexpr bool holds(Button button) const { return (buttons & bit_of(button)) != 0; }

  /// The same view with nothing pressed.
  constexpr Input released() const { return {.yaw = yaw, .pitch = pitch}; }

  friend bool operator==(const Input&, const Input&) = default;
};

/// Where a weapon points.
struct Aim {
  Angle yaw = 0;
  Angle pitch = 0;

  Vec3 direction() const { return direction_of(yaw, pitch); }

  friend bool operator==(const Aim&, const Aim&) = default;
};

}  // namespace tallyho
