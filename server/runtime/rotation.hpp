// The map rotation.
#pragma once

#include <future>
#include <optional>

#include "server/bots/bot_manager.hpp"
#include "server/net/sessions/level_sender.hpp"
#include "server/runtime/config.hpp"

namespace tallyho::runtime {

/// A level, ready both to play and to send.
struct LoadedMap {
  std::string map;  ///< the level, as the settings name it
  std::shared_ptr<const game::Arena> arena;
  net::SharedPackage package;
  net::SharedVisibility visibility;
  bots::SharedNavGraph bot_graph;  ///< null on a server without bots
  game::Ruleset ruleset;
};

/// The size of the package that clients would be sent. Throws InputError when it is too large.
inline std::size_t download_bytes_of(const game::Arena& arena) {
  return net::package_level(arena)->bytes.size();
}

/// The order of the maps. It prepares each on another thread, so a change never holds up a tick.
class Rotation {
 public:
  /// Prepares the first map, and reads the others and every script to find their faults now. Throws
  /// InputError.
  Rotation(const Config& config, const Log& log);

  const LoadedMap& current() const { return current_; }
  std::vector<std::string> names() const { return rotation_names(config_); }
  std::string current_name() const { return entries_[index_].name(); }

  /// Starts on the next map of the rotation, unless one is on its way.
  void prepare_next();

  /// Starts on any map of the rotation, to be changed to as soon as it is ready. False when there
  /// is none of that name or path, or another map is on its way.
  bool request(std::string_view map);

  /// Makes the map that is ready the current one, if it was requested or `match_over`. When it
  /// could not be loaded, that is logged, and after a match the current map is played again.
  bool change(bool match_over);

  /// Once nothing else holds the map before the current one: frees it on another thread.
  void dispose_of_last();

 private:
  void prepare(std::size_t index);

  const Config& config_;
  const Log& log_;
  std::vector<RotationEntry> entries_;
  std::map<std::string, game::Ruleset> rulesets_;  ///< by an entry's mode
  LoadedMap current_;
  LoadedMap retired_;
  std::size_t index_ = 0;
  bool requested_ = false;
  std::future<LoadedMap> next_;
  std::future<void> disposal_;
};

}  // namespace tallyho::runtime
