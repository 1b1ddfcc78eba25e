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
constexpr std::size_t max_expectations = 1024;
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
  return value.is_table() && !is_key("player") && !is_key("fox") && !is_key("chicken") &&
         !is_key("expect");
}

/// A scenario may hold a server's whole config, but its author must hear what plays no part.
void warn_of_idle_settings(const SettingTable& given, runtime::Config config, Scenario& scenario) {
  runtime::Config unchanged;
  SettingTable defaults;
  describe(defaults, unchanged);
  SettingTable used;
  describe(used, config.match);
  describe(used, config.level);
  describe(used, config.scripts);
  describe(used, config.bots);
  for (const Setting& setting : given.all()) {
    const bool counts_animals = setting.key == "animals.foxes" || setting.key == "animals.chickens";
    const bool is_used = std::ranges::count(used.all(), setting.key, &Setting::key) > 0;
    if ((counts_animals || !is_used) && setting.print() != defaults.find(setting.key)->print()) {
      scenario.warnings.push_back(
          located(scenario.file, 0, setting.key + " has no effect in a scenario"));
    }
  }
}

/// Takes the settings out of `root`. They go over those of the config that it names, of which only
/// the rules are used.
runtime::Config take_config(toml::table& root, Scenario& scenario) {
  toml::table own;
  for (auto entry = root.begin(); entry != root.end();) {
    if (holds_settings(entry->first.str(), entry->second)) {
      own.insert(entry->first, std::move(*entry->second.as_table()));
      entry = root.erase(entry);
    } else {
      ++entry;
    }
  }
  runtime::Config config;
  if (const auto named = Field{"scenario", root}.find("config")) {
    runtime::Config server;
    SettingTable table;
    describe(table, server);
    const toml::table file = runtime::read_toml_file(path_beside(scenario.file, *named));
    runtime::declare_toml(table, "", file);
    runtime::apply_toml(table, "", file);
    config.match = server.match;
    config.match.animals.foxes = game::AnimalSettings{}.foxes;
    config.match.animals.chickens = game::AnimalSettings{}.chickens;
    config.level = server.level;
    config.scripts = server.scripts;
  }
  SettingTable table;
  describe(table, config);
  runtime::declare_toml(table, "", own);
  runtime::apply_toml(table, "", own);
  if (const Result<> checked = check_tables(config.match.sim); !checked)
    throw InputError(scenario.file, 0, checked.error().message);
  warn_of_idle_settings(table, config, scenario);
  return config;
}

template <typename Id, typename Row>
Id read_row(const Field& field, std::string_view name, const Table<Id, Row>& rows) {
  const Result<Id> id = rows.find(trim(name));
  if (!id) field.fail(id.error().message);
  return *id;
}

Input read_input_row(const Field& row) {
  row.allow_only({"ticks", "forward", "right", "yaw", "pitch", "buttons", "say"});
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

void read_inputs(const Field& field, const std::string& scenario_file, ScenarioPlayer& player) {
  std::vector<Input>& inputs = player.inputs;
  if (field.node.is_string()) {
    const std::string path = path_beside(scenario_file, field);
    inputs = parse_input_script(read_text_file(path, max_input_file_bytes), path);
    return;
  }
  for (const Field& row : field.items(max_script_ticks)) {
    const Input input = read_input_row(row);
    if (const auto line = row.find("say"))
      player.chat[static_cast<int>(inputs.size())] = line->text();
    inputs.insert(inputs.end(), row.at("ticks").integer({1, max_script_ticks}), input);
    if (inputs.size() > max_script_ticks) {
      row.fail(fmt::format("the rows add up to more than {} ticks", max_script_ticks));
    }
  }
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

std::vector<int> read_xp(const Field& entry, const SkillTable& skills) {
  std::vector<int> xp(skills.size());
  const auto amount = [](const Field& field) {
    return static_cast<int>(field.integer({0, std::numeric_limits<int>::max()}));
  };
  if (const auto field = entry.find("first_aid_xp")) xp[0] = amount(*field);
  if (const auto field = entry.find("xp")) {
    if (!field->node.is_table()) field->fail("expected a table, as in { first_aid = 20 }");
    for (const auto& [name, value] : *field->node.as_table())
      xp[index_of(read_row(*field, name.str(), skills))] = amount({name.str(), value});
  }
  return xp;
}

/// As far as a player's health depends on it.
PlayerState first_state_of(const game::JoinInfo& join_info, const SkillTable& skills) {
  PlayerState state{.player_class = join_info.player_class};
  for (const Skill skill : skills.ids()) {
    state.level_in(skill) =
        static_cast<std::uint8_t>(skills[skill].level_at(join_info.progress.xp[index_of(skill)]));
  }
  return state;
}

ScenarioPlayer read_player(const Field& entry, const Scenario& scenario) {
  entry.allow_only(
      {"name", "team", "class", "position", "velocity", "health", "first_aid_xp", "xp", "input"});
  const game::MatchSettings& settings = scenario.settings;
  ScenarioPlayer player{.join_info = {.name = read_player_name(entry.at("name"), scenario)}};
  game::JoinInfo& join_info = player.join_info;
  if (const auto field = entry.find("team")) {
    join_info.team = field->choice<Team>();
    if (join_info.team == Team::spectator) field->fail("a scenario's players are red or blue");
  }
  if (const auto field = entry.find("class"))
    join_info.player_class = read_row(*field, field->text(), settings.sim.classes);
  join_info.progress.xp = read_xp(entry, settings.sim.skills);
  if (const auto field = entry.find("input")) read_inputs(*field, scenario.file, player);
  if (!entry.find("position") && !entry.find("health") && !entry.find("velocity")) return player;

  player.position = entry.at("position").vector(world_extent);
  player.line = entry.at("position").line();
  const PlayerState state = first_state_of(join_info, settings.sim.skills);
  player.health = game::full_health(state, settings);
  if (const auto field = entry.find("health"))
    player.health = static_cast<int>(field->integer({0, game::health_cap(state, settings)}));
  if (const auto field = entry.find("velocity")) player.velocity = field->vector(world_extent);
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
  scenario.bots = config.bots;

  const Field root{"scenario", table};
  root.allow_only({"map", "config", "seconds", "seed", "player", "fox", "chicken", "expect"});
  const double seconds = root.at("seconds").number({0.001, max_scenario_seconds});
  scenario.ticks = config.match.sim.ticks(static_cast<int>(std::lround(seconds * 1000)));
  if (const auto seed = root.find("seed")) {
    scenario.seed = seed->integer({0, std::numeric_limits<std::int64_t>::max()});
  }
  if (const auto players = root.find("player")) read_players(*players, scenario);
  scenario.spawns = {path, read_animals(root.find("fox"), first_chicken_id - first_fox_id),
                     read_animals(root.find("chicken"), first_object_id - first_chicken_id)};
  scenario.level = read_map(root.at("map"), config, path);
  scenario.ruleset = runtime::load_ruleset(config.scripts, config.match, {scenario.level.name},
                                           std::filesystem::path(path).parent_path());
  if (const auto expectations = root.find("expect")) {
    for (const Field& entry : expectations->items(max_expectations))
      scenario.expectations.emplace_back(entry, config.match.sim.tick_rate, scenario.ticks);
  }
  return scenario;
}

}  // namespace tallyho::scenario
