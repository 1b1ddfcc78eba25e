#pragma once

#include "server/game/arena.hpp"
#include "server/runtime/config.hpp"

namespace tallyho::app {

/// A level, with its pads aimed and its spawn points fitted for the configured movement. Throws
/// InputError.
inline level::Level read_level(const std::string& map, const Config& config) {
  return level::load_level(map, config.level, config.match.sim.movement);
}

inline std::shared_ptr<const game::Arena> load_arena(const std::string& map, const Config& config) {
  return game::prepare_arena(read_level(map, config), config.match);
}

}  // namespace tallyho::app
