#pragma once

#include <array>
#include <cstdint>

#include "shared/sim/math/angle.hpp"
#include "shared/util/names.hpp"

namespace tallyho {

/// The value is the button's bit on the wire. Bits 7 to 15 are spare.
enum class Button : std::uint8_t { jump, crouch, fly, fire, special, revive, use };

constexpr auto names_of(Button) {
  return std::to_array<std::string_view>(
      {"jump", "crouch", "fly", "fire", "special", "revive", "use"});
}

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

}  // namespace tallyho
