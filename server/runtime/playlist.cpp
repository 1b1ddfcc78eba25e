#include "server/runtime/playlist.hpp"

#include <cassert>

namespace tallyho::runtime {
namespace {

std::map<std::string, game::Ruleset> load_rulesets(const Playlist& playlist) {
  const Config& config = playlist.config;
  std::map<std::string, game::Ruleset> rulesets;
  for (const RotationEntry& entry : playlist.entries) {
    if (rulesets.contains(entry.mode)) continue;
    ScriptSettings scripts = config.scripts;
    if (!entry.mode.empty()) scripts.mode = entry.mode;
    rulesets[entry.mode] = load_ruleset(scripts, config.match, rotation_names(config));
  }
  return rulesets;
}

}  // namespace

FileStamp stamp_of(const std::string& level) {
  if (level == level::builtin_level) return {};
  const std::string file = level::file_holding(level);
  std::error_code absent;
  return {std::filesystem::last_write_time(file, absent), std::filesystem::file_size(file, absent)};
}

SharedPlaylist load_playlist(Config config, const Playlist* earlier, FileReading reading) {
  assert(!config.maps.empty() && (earlier != nullptr || reading == FileReading::all));
  const auto playlist = std::make_shared<Playlist>(Playlist{std::move(config)});
  const Config& own = playlist->config;
  for (const std::string& map : own.maps) playlist->entries.emplace_back(map);
  const bool keeps_files = earlier != nullptr && reading == FileReading::only_new;
  const bool keeps_scripts =
      keeps_files && own.scripts == earlier->config.scripts && own.maps == earlier->config.maps;
  playlist->rulesets = keeps_scripts ? earlier->rulesets : load_rulesets(*playlist);

  const std::string& first = playlist->entries.front().level;
  const auto known =
      earlier != nullptr ? earlier->checked : decltype(Playlist::checked){{first, stamp_of(first)}};
  for (const RotationEntry& entry : playlist->entries) {
    const auto before = known.find(entry.level);
    const bool is_known = before != known.end();
    const FileStamp stamp = is_known && keeps_files ? before->second : stamp_of(entry.level);
    if (playlist->checked.emplace(entry.level, stamp).second &&
        !(is_known && before->second == stamp))
      read_level(entry.level, own);
  }
  return playlist;
}

}  // namespace tallyho::runtime
