#include "server/runtime/script_settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "server/game/modes/modes.hpp"
#include "server/level/load.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::runtime {
namespace {

constexpr std::size_t max_option_name_bytes = 64;

bool is_script_file(std::string_view name) { return to_lower(name).ends_with(".lua"); }

/// With the one that is not a script.
std::vector<std::string_view> shipped_names(bool of_modes) {
  std::vector<std::string_view> names;
  if (of_modes) names.push_back(game::built_in_mode);
  for (const game::ShippedScript& script : game::shipped_scripts()) {
    if (script.is_mode == of_modes) names.push_back(script.name);
  }
  return names;
}

bool names_script(std::string_view name, bool is_mode) {
  return is_script_file(name) || std::ranges::count(shipped_names(is_mode), to_lower(name)) > 0;
}

Result<> check_name(std::string_view name, bool is_mode) {
  if (names_script(name, is_mode)) return {};
  return input_failure(not_one_of(name, shipped_names(is_mode)) + ", or a .lua file");
}

game::Script load_script(const std::string& name, const game::Ruleset& ruleset,
                         const game::MatchSettings& match, const std::filesystem::path& folder) {
  game::Script script{to_lower(name)};
  std::string file = script.name + ".lua";
  if (is_script_file(name)) {
    file = (folder / name).string();
    script = {plain_line(std::filesystem::path(name).stem().string(), max_name_bytes),
              read_text_file(file, game::max_script_bytes)};
    if (script.source.size() > game::max_script_bytes)
      throw InputError(file, 0, fmt::format("is over {} bytes as UTF-8", game::max_script_bytes));
    // As Lua's own program does, and keeping the lines' numbers.
    if (script.source.starts_with("#!")) script.source.replace(0, 2, "--");
  } else {
    const auto all = game::shipped_scripts();
    script.source = std::ranges::find(all, script.name, &game::ShippedScript::name)->source();
  }
  game::require_loadable(script, file, ruleset, match);
  return script;
}

}  // namespace

void describe(SettingTable& table, ScriptSettings& settings) {
  const auto parse_mode = [&settings](std::string_view text) {
    return check_name(trim(text), true).map([&] { settings.mode = trim(text); });
  };
  table.add({"match.mode", "The game, for each map that does not name its own.",
             fmt::format("{}, or a .lua file", fmt::join(shipped_names(true), ", ")),
             SettingType::text, parse_mode, [&settings] { return settings.mode; }});

  const auto parse_plugins = [&settings](std::string_view text) -> Result<> {
    const std::vector<std::string_view> names = split(text, ",");
    if (names.size() > game::max_plugins)
      return input_failure(fmt::format("there are more than {}", game::max_plugins));
    for (const std::string_view name : names) {
      if (Result<> checked = check_name(name, false); !checked) return checked;
    }
    settings.plugins.assign(names.begin(), names.end());
    return {};
  };
  table.add({"scripts.plugins", "Scripts that run beside any mode, in this order.",
             fmt::format("{}, or .lua files", fmt::join(shipped_names(false), ", ")),
             SettingType::list, parse_plugins,
             [&settings] { return fmt::format("{}", fmt::join(settings.plugins, ",")); }});

  const auto add_option = [&settings](SettingTable& to, const std::string& name) {
    to.add("options." + name, settings.options[name], "For scripts to read.");
  };
  for (const auto& [name, value] : settings.options) add_option(table, name);
  table.add_open_section(
      "options", [&settings, add_option](SettingTable& to, std::string_view name) -> Result<> {
        if (name.empty() || name.size() > max_option_name_bytes ||
            name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") !=
                std::string_view::npos) {
          return input_failure(
              fmt::format("an option's name is up to {} letters, digits and underscores",
                          max_option_name_bytes));
        }
        if (settings.options.size() == game::max_script_options)
          return input_failure(
              fmt::format("there are more than {} options", game::max_script_options));
        add_option(to, std::string(name));
        return {};
      });
}

RotationEntry::RotationEntry(std::string_view text) : level(text) {
  // A level's own path may hold one too.
  const std::size_t at = text.rfind('@');
  if (at == std::string_view::npos || !names_script(text.substr(at + 1), true)) return;
  level = text.substr(0, at);
  mode = text.substr(at + 1);
}

std::string RotationEntry::name() const {
  const std::string short_name = level::short_name_of(level);
  return mode.empty() ? short_name : short_name + "@" + std::filesystem::path(mode).stem().string();
}

game::Ruleset load_ruleset(const ScriptSettings& settings, const game::MatchSettings& match,
                           std::vector<std::string> maps, const std::filesystem::path& folder) {
  game::Ruleset ruleset{.options = settings.options, .maps = std::move(maps)};
  if (!equal_ignoring_case(settings.mode, game::built_in_mode))
    ruleset.mode = load_script(settings.mode, ruleset, match, folder);
  for (const std::string& plugin : settings.plugins)
    ruleset.plugins.push_back(load_script(plugin, ruleset, match, folder));
  return ruleset;
}

}  // namespace tallyho::runtime
