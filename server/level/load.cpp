#include "server/level/load.hpp"

#include <algorithm>
#include <filesystem>

#include "server/level/build.hpp"
#include "server/level/limits.hpp"
#include "server/level/readers.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr std::size_t max_level_name_bytes = 64;

void read_by_format(std::string_view bytes, const LevelSettings& settings, Source& source) {
  const std::string ending = to_lower(std::filesystem::path(source.file()).extension().string());
  if (bytes.starts_with("IBSP") || ending == ".bsp") return read_bsp(bytes, source);
  if (bytes.starts_with("glTF") || ending == ".glb" || ending == ".gltf") {
    return read_gltf(bytes, settings.gltf_scale, source);
  }
  read_map(decode_text(bytes), source);
}

Level interpret(Source& source, const MovementSettings& movement) {
  const auto is_world = [](const SourceEntity& e) { return e.class_name() == "worldspawn"; };
  const auto is_player_point = [](const SourceEntity& e) {
    return e.class_name().starts_with("info_player_");
  };
  if (std::ranges::none_of(source.entities(), is_world)) {
    source.fail(0, "not a level: it has no worldspawn entity");
  }

  Level level;
  level.file = source.file();
  level.name = plain_line(std::filesystem::path(level.file).stem().string(), max_level_name_bytes);
  level.counts = source.counts();
  level.counts.spawns = static_cast<int>(std::ranges::count_if(source.entities(), is_player_point));

  drop_omitted_entities(source);
  add_solids(source, level);
  level.bounds = source.exact_bounds().value_or(level.bounds);
  add_entities(source, movement, level);
  level.warnings = source.warnings();
  return level;
}

}  // namespace

void describe(SettingTable& table, LevelSettings& settings) {
  table.add("level.gltf_scale", settings.gltf_scale, {0.01F, 10000},
            "World units to a metre of a glTF level. A player is 56 units tall: too low a scale "
            "and doorways shrink shut, too high and the level outgrows the world.");
}

Level load_level(const std::string& path_or_builtin_name, const LevelSettings& settings,
                 const MovementSettings& movement) {
  const std::string& path = path_or_builtin_name;
  if (path == builtin_level) return parse_level(farm_map(), path, settings, movement);
  return parse_level(read_file(path, max_file_bytes), path, settings, movement);
}

Level parse_level(std::string_view bytes, const std::string& file, const LevelSettings& settings,
                  const MovementSettings& movement) {
  Source source(file);
  read_by_format(bytes, settings, source);
  return interpret(source, movement);
}

}  // namespace tallyho::level
