// A config with all that it names read and checked: what the coming matches are played with.
#pragma once

#include <filesystem>

#include "server/runtime/config.hpp"

namespace tallyho::runtime {

/// Differs once a level's file has been saved again.
using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

FileStamp stamp_of(const std::string& level);

/// It never changes, so threads may share it.
struct Playlist {
  Config config;
  std::vector<RotationEntry> entries;
  std::map<std::string, game::Ruleset> rulesets;  ///< by an entry's mode
  std::map<std::string, FileStamp> checked;       ///< the levels that are known to read
};

using SharedPlaylist = std::shared_ptr<const Playlist>;

enum class FileReading : std::uint8_t {
  all,       ///< every script, and each level that has changed
  only_new,  ///< what the earlier playlist does not name
};

/// Reads the scripts and the levels, to find their faults now. The first level of all is left to be
/// baked. Throws InputError with the file, the line and the cause.
SharedPlaylist load_playlist(Config config, const Playlist* earlier = nullptr,
                             FileReading reading = FileReading::all);

}  // namespace tallyho::runtime
