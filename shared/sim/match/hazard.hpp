// What in a level has put a player down: the value of a `killed` event.
#pragma once

#include <cstdint>

#include "shared/util/names.hpp"

namespace tallyho {

/// The numbers are on the wire and in the C API, so add only at the end.
enum class Hazard : std::uint8_t {
  none,
  volume,  ///< a hurt volume
  fall,    ///< out of the level
  slime,
  lava,
  crush,
};

constexpr auto names_of(Hazard) {
  return std::to_array<std::string_view>({"none", "volume", "fall", "slime", "lava", "crush"});
}

}  // namespace tallyho
