// Loads a level of any format.
#pragma once

#include <string>
#include <string_view>

#include "server/level/level.hpp"
#include "shared/sim/movement/sim_settings.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::level {

/// The name of the level that is built in.
constexpr std::string_view builtin_level = "farm";

struct LevelSettings {
  float gltf_scale = 32;
};

void describe(SettingTable& table, LevelSettings& settings);

/// Reads a file, "FILE.pk3:NAME", or the built-in level. Pads are aimed for the gravity in
/// `movement`, and spawn points fitted to its hull. Throws InputError with the file, line and
/// cause.
Level load_level(const std::string& path_or_builtin_name, const LevelSettings& settings = {},
                 const MovementSettings& movement = {});

/// As load_level, for a file that is already in memory. `file` names it, and its folder is
/// where a glTF's buffers are looked for.
Level parse_level(std::string_view bytes, const std::string& file,
                  const LevelSettings& settings = {}, const MovementSettings& movement = {});

/// The file that holds a level: "FILE.pk3" for "FILE.pk3:NAME", and otherwise the path itself.
std::string file_holding(const std::string& path);

/// What a level is called for short, without opening it: its file's stem, or that NAME.
std::string short_name_of(const std::string& path);

/// The text of the built-in level's .map.
std::string_view farm_map();

}  // namespace tallyho::level
