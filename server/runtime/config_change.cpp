#include "server/runtime/config_change.hpp"

#include <fmt/format.h>

#include "server/runtime/stored_accounts.hpp"
#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

using game::matches_key;
using game::TakesEffect;

constexpr std::size_t max_described_keys = 12;
constexpr std::size_t max_described_value_bytes = 60;

/// In ChangedKeys, for what has no key of its own.
constexpr const char* scripts_key = "scripts";
constexpr const char* rows_key = "tables";

/// A secret's file counts only by what it holds.
SettingList comparable_values(Config config) {
  config.secret_files.clear();
  return values_of(std::move(config));
}

/// `wanted`, with what needs a restart as it is in `running`.
Config without_restart(const Config& running, Config wanted) {
  SimSettings& sim = wanted.match.sim;
  if (const SimSettings& kept = running.match.sim; !have_same_rows(sim, kept)) {
    // Rows refer to each other, so no part of the tables can change alone.
    std::tie(sim.abilities, sim.weapons, sim.classes, sim.skills) =
        std::tie(kept.abilities, kept.weapons, kept.classes, kept.skills);
  }
  SettingList fixed = changes_between(comparable_values(wanted), comparable_values(running));
  std::erase_if(
      fixed, [](const auto& value) { return when_applied(value.first) != TakesEffect::restart; });
  or_throw(set_values(wanted, fixed));
  return wanted;
}

bool has_same_scripts(const Playlist& a, const Playlist& b) {
  return std::ranges::all_of(a.rulesets, [&](const auto& entry) {
    const auto other = b.rulesets.find(entry.first);
    if (other == b.rulesets.end()) return true;
    return std::tie(entry.second.mode, entry.second.plugins, entry.second.options) ==
           std::tie(other->second.mode, other->second.plugins, other->second.options);
  });
}

std::string describe_keys(const std::vector<std::string>& keys, const SettingTable& table) {
  std::vector<std::string> items;
  for (const std::string& key : std::span(keys).first(std::min(keys.size(), max_described_keys))) {
    const Setting* setting = table.find(key);
    // A URL may hold a secret.
    if (setting == nullptr || setting->secret || key == "results.url") {
      items.push_back(key);
    } else {
      const std::string value = plain_line(setting->print(), max_described_value_bytes);
      const bool is_bare =
          setting->type == SettingType::number || setting->type == SettingType::boolean;
      items.push_back(fmt::format("{} = {}", key, is_bare ? value : in_quotes(value)));
    }
  }
  if (keys.size() > items.size())
    items.push_back(fmt::format("and {} more", keys.size() - items.size()));
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string describe_change(const ops::ChangedKeys& keys, Config wanted) {
  SettingTable table;
  describe(table, wanted);
  std::vector<std::string> parts;
  for (const auto& [list, heading] : {std::pair(&keys.now, "applied now"),
                                      std::pair(&keys.next_match, "waits for the next match"),
                                      std::pair(&keys.restart, "needs a restart")}) {
    if (!list->empty())
      parts.push_back(fmt::format("{}: {}", heading, describe_keys(*list, table)));
  }
  return parts.empty() ? "nothing has changed" : fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<std::string> keys_for_restart(const Config& next, const Config& wanted) {
  std::vector<std::string> keys;
  if (!have_same_rows(next.match.sim, wanted.match.sim)) keys.emplace_back(rows_key);
  for (const auto& [key, value] :
       changes_between(comparable_values(next), comparable_values(wanted))) {
    // The store reads that file for itself.
    if (key != "store.db" || !database_file_of(wanted)) keys.push_back(key);
  }
  return keys;
}

}  // namespace

TakesEffect when_applied(const std::string& key) {
  if (matches_key(
          {"server.bind", "server.port", "server.max_players", "server.seed", "server.key_file",
           "server.console", "net.snapshot_rate", "net.timeout_ms", "store.*", "http.listen",
           "web.*", "log.format", "record.*", "agones.wait_for_allocation"},
          key)) {
    return TakesEffect::restart;
  }
  if (matches_key({"server.maps", "match.mode", "scripts.*", "options.*", "level.*", "bots.*",
                   "net.client_bytes_per_second", "net.hide_enemies", "net.near_distance"},
                  key)) {
    return TakesEffect::next_match;
  }
  return game::takes_effect(key);
}

ConfigChange plan_change(const Config& running, const SharedPlaylist& upcoming,
                         const Config& wanted, FileReading reading) {
  const Config next = without_restart(upcoming->config, wanted);
  check_for_serving(next);
  ConfigChange change{load_playlist(next, upcoming.get(), reading)};
  change.keys.restart = keys_for_restart(next, wanted);

  const SettingList values = comparable_values(next);
  const SettingList before = comparable_values(upcoming->config);
  // A reload also lists what an earlier change has left waiting.
  for (const auto& value :
       changes_between(reading == FileReading::all ? comparable_values(running) : before, values)) {
    const bool is_now = when_applied(value.first) == TakesEffect::now;
    (is_now ? change.keys.now : change.keys.next_match).push_back(value.first);
    if (is_now) change.now.push_back(value);
  }
  // Here, so that it cannot fail on the tick.
  Config tried = running;
  or_throw(set_values(tried, change.now));
  const SettingList of_match = values_of(next.match);
  std::ranges::copy_if(change.now, std::back_inserter(change.match_now),
                       [&](const auto& value) { return std::ranges::count(of_match, value) > 0; });

  const bool has_new_scripts = !has_same_scripts(*change.playlist, *upcoming);
  if (has_new_scripts) change.keys.next_match.emplace_back(scripts_key);
  if (values == before && !has_new_scripts && change.playlist->checked == upcoming->checked)
    change.playlist = upcoming;
  change.description = describe_change(change.keys, wanted);
  return change;
}

Config with_values(Config config, const SettingList& values) {
  SettingTable table;
  describe(table, config);
  for (const auto& [key, value] : values) {
    // These would let a token read a file of the host's, outlive its removal, or redirect results.
    if (matches_key({"auth.*_file", "store.*_file", "http.admin_*", "results.*"}, to_lower(key)))
      throw InputError(plain_line(key, max_described_value_bytes), 0,
                       "can be set only in the config");
    or_throw(table.declare(key));
  }
  for (const auto& [key, value] : values) or_throw(table.set(key, value));
  or_throw(check_tables(config.match.sim));
  return config;
}

}  // namespace tallyho::runtime
