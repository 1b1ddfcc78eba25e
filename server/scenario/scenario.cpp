#include "server/scenario/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include <fmt/core.h>

#include "server/game/rules/rules.hpp"
#include "server/level/load.hpp"
#include "server/runtime/config.hpp"
#include "server/scenario/fields.hpp"
#include "shared/input_script/input_script.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"

namespace tallyho::scenario {
namespace {

constexpr double max_scenario_seconds = 3600;
constexpr std::size_t max_input_file_bytes = 16 * mebibyte;
/// Of all players together.
constexpr std::size_t max_scenario_inputs = 1 << 24;

std::string path_beside(const std::string& scenario_file, const Field& field) {
  const auto path = std::filesystem::path(scenario_file).parent_path() / field.text();
  std::error_code error;
  if (!std::filesystem::is_regular_file(level::file_holding(path.string()), error)) {
    field.fail("there is no file " + plain_line(path.string(), 4096));
  }
  return path.string();
}

/// Whether a top-level entry is settings. [fox] is a slip for [[fox]], and gets a better message.
bool holds_settings(std::string_view key, const toml::node& value) {
  const auto is_key = [&](std::string_view list) { return equal_ignoring_case(key, list); };
  return value.is_table() && !is_key("player") && !is_key("fox") && !is_key("chicken");
}

/// A scenario may hold a server's whole config, but its author must hear what plays no part.
void warn_of_idle_settings(const SettingTable& given, Scenario& scenario) {
  runtime::Config unchanged;
  SettingTable defaults;
  describe(defaults, unchanged);
  SettingTable used;
  describe(used, unchanged.match);
  describe(used, unchanged.level);
  for (const Setting& setting : given.all()) {
    const bool counts_animals = setting.key == "animals.foxes" || setting.key == "animals.chickens";
    const bool is_used = std::ranges::count(used.all(), setting.key, &Setting::key) > 0;
    if ((counts_animals || !is_used) && setting.print() != defaults.find(setting.key)->print()) {
      scenario.warnings.push_back(
          located(scenario.file, 0, setting.key + " has no effect in a scenario"));
    }
  }
}

/// Takes the settings out of `root`.
runtime::Config take_config(toml::table& root, Scenario& scenario) {
  runtime::Config config;
  SettingTable table;
  describe(table, config);
  for (auto entry = root.begin(); entry != root.end();) {
    const std::string key(entry->first.str());
    if (holds_settings(key, entry->second)) {
      runtime::apply_toml(table, key, entry->second);
      entry = root.erase(entry);
    } else {
      ++entry;
    }
  }
  warn_of_idle_settings(table, scenario);
  return config;
}

Input read_input_row(const Field& row) {
  row.allow_only({"ticks", "forward", "right", "yaw", "pitch", "buttons"});
  const auto number = [&](std::string_view name, double limit) {
    const auto field = row.find(name);
    return field ? field->number({-limit, limit}) : 0;
  };
  Input input{.forward = to_axis(number("forward", 1)),
              .right = to_axis(number("right", 1)),
              .yaw = from_degrees(number("yaw", 1e6)),
              .pitch = from_degrees(number("pitch", 90))};
  if (const auto buttons = row.find("buttons")) {
    for (const Field& button : buttons->items(count_of<Button>)) {
      input.buttons |= bit_of(button.choice<Button>());
    }
  }
  return input;
}

std::vector<Input> read_inputs(const Field& field, const std::string& scenario_file) {
  if (field.node.is_string()) {
    const std::string path = path_beside(scenario_file, field);
    return parse_input_script(read_text_file(path, max_input_file_bytes), path);
  }
  std::vector<Input> inputs;
  for (const Field& row : field.items(max_script_ticks)) {
    const Input input = read_input_row(row);
    inputs.insert(inputs.end(), row.at("ticks").integer({1, max_script_ticks}), input);
    if (inputs.size() > max_script_ticks) {
      row.fail(fmt::format("the rows add up to more than {} ticks", max_script_ticks));
    }
  }
  return inputs;
}

/// The output tells players apart by name alone.
std::string read_player_name(const Field& field, const Scenario& scenario) {
  std::string name = field.text();
  if (name.empty() || trim(plain_line(name, max_name_bytes)) != name) {
    field.fail(fmt::format("expected 1 to {} bytes of plain text, with no space at either end",
                           max_name_bytes));
  }
  for (const ScenarioPlayer& other : scenario.players) {
    if (other.join_info.name == name) field.fail(quote(name) + " is taken");
  }
  return name;
}

ScenarioPlayer read_player(const Field& entry, const Scenario& scenario) {
  entry.allow_only(
      {"name", "team", "class", "position", "velocity", "health", "first_aid_xp", "input"});
  const game::MatchSettings& settings = scenario.settings;
  ScenarioPlayer player{.join_info = {.name = read_player_name(entry.at("name"), scenario)},
                        .position = entry.at("position").vector(world_extent),
                        .health = settings.combat.max_health,
                        .line = entry.at("position").line()};
  game::JoinInfo& join_info = player.join_info;
  if (const auto field = entry.find("team")) {
    join_info.team = field->choice<Team>();
    if (join_info.team == Team::spectator) field->fail("a scenario's players are red or blue");
  }
  if (const auto field = entry.find("class")) join_info.player_class = field->choice<PlayerClass>();
  if (const auto field = entry.find("first_aid_xp")) {
    join_info.first_aid_xp = static_cast<int>(field->integer({0, std::numeric_limits<int>::max()}));
  }
  if (const auto field = entry.find("health")) {
    player.health =
        static_cast<int>(field->integer({0, game::health_cap(join_info.player_class, settings)}));
  }
  if (const auto field = entry.find("velocity")) player.velocity = field->vector(world_extent);
  if (const auto field = entry.find("input")) player.inputs = read_inputs(*field, scenario.file);
  return player;
}

void read_players(const Field& list, Scenario& scenario) {
  std::size_t inputs = 0;
  for (const Field& entry : list.items(max_slots)) {
    scenario.players.push_back(read_player(entry, scenario));
    inputs += scenario.players.back().inputs.size();
    if (inputs > max_scenario_inputs) {
      entry.fail(fmt::format("all inputs add up to more than {} ticks", max_scenario_inputs));
    }
  }
}

std::vector<level::Marker> read_animals(const std::optional<Field>& list, std::size_t max_count) {
  std::vector<level::Marker> markers;
  if (!list) return markers;
  for (const Field& entry : list->items(max_count)) {
    entry.allow_only({"position"});
    const Field position = entry.at("position");
    markers.push_back({.position = position.vector(world_extent), .line = position.line()});
  }
  return markers;
}

level::Level read_map(const Field& field, const runtime::Config& config,
                      const std::string& scenario_file) {
  const bool is_builtin = field.text() == level::builtin_level;
  return level::load_level(is_builtin ? field.text() : path_beside(scenario_file, field),
                           config.level, config.match.sim.movement);
}

}  // namespace

Scenario load_scenario(const std::string& path) {
  toml::table table = runtime::read_toml_file(path);
  Scenario scenario{.file = path};
  const runtime::Config config = take_config(table, scenario);
  scenario.settings = config.match;

  const Field root{"scenario", table};
  root.allow_only({"map", "seconds", "seed", "player", "fox", "chicken"});
  const double seconds = root.at("seconds").number({0.001, max_scenario_seconds});
  scenario.ticks = config.match.sim.ticks(static_cast<int>(std::lround(seconds * 1000)));
  if (const auto seed = root.find("seed")) {
    scenario.seed = seed->integer({0, std::numeric_limits<std::int64_t>::max()});
  }
  if (const auto players = root.find("player")) read_players(*players, scenario);
  scenario.spawns = {path, read_animals(root.find("fox"), first_chicken_id - first_fox_id),
                     read_animals(root.find("chicken"), entity_id_limit - first_chicken_id)};
  scenario.level = read_map(root.at("map"), config, path);
  return scenario;
}

}  // namespace tallyho::scenario
