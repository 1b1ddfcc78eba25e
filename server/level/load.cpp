#include "server/level/load.hpp"

#include <algorithm>
#include <filesystem>

#include "server/level/archive.hpp"
#include "server/level/build.hpp"
#include "server/level/limits.hpp"
#include "server/level/readers.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr std::size_t max_level_name_bytes = 64;

/// `name` ends as the level's own file does.
void read_by_format(std::string_view bytes, const std::filesystem::path& name,
                    const LevelSettings& settings, Source& source) {
  const std::string ending = to_lower(name.extension().string());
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
  level.dialect = source.dialect().name;
  level.counts = source.counts();
  level.counts.spawns = static_cast<int>(std::ranges::count_if(source.entities(), is_player_point));

  drop_omitted_entities(source);
  assign_roles(source, level);
  keep_entities(source, level);
  const std::vector<RelayedEffect> effects = add_movers(source, level);
  add_solids(source, level);
  const Placer placer(source, movement, level.geometry);
  add_volumes(source, placer, effects, level);
  add_markers(source, placer, level);
  level.warnings = source.warnings();
  return level;
}

Level read_and_interpret(std::string_view bytes, const std::string& file,
                         const std::filesystem::path& name, const LevelSettings& settings,
                         const MovementSettings& movement) {
  Source source(file);
  read_by_format(bytes, name, settings, source);
  Level level = interpret(source, movement);
  level.name = plain_line(name.stem().string(), max_level_name_bytes);
  return level;
}

Level read_unpacked(const UnpackedLevel& level, const LevelSettings& settings,
                    const MovementSettings& movement) {
  return read_and_interpret(level.bytes, level.file, level.entry, settings, movement);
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
  if (const std::optional<ArchivePath> archive = split_archive_path(path))
    return read_unpacked(unpack_level(*archive), settings, movement);
  return parse_level(read_file(path, max_file_bytes), path, settings, movement);
}

std::string file_holding(const std::string& path) {
  const std::optional<ArchivePath> archive = split_archive_path(path);
  return archive ? archive->file : path;
}

std::string short_name_of(const std::string& path) {
  const std::optional<ArchivePath> archive = split_archive_path(path);
  const bool is_named = archive && !archive->level.empty();
  return std::filesystem::path(is_named ? archive->level : path).stem().string();
}

Level parse_level(std::string_view bytes, const std::string& file, const LevelSettings& settings,
                  const MovementSettings& movement) {
  if (is_archive(bytes)) return read_unpacked(unpack_level(bytes, file), settings, movement);
  return read_and_interpret(bytes, file, file, settings, movement);
}

}  // namespace tallyho::level
