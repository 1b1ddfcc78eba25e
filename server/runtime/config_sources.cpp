#include "server/runtime/config_sources.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <unistd.h>

#include "server/runtime/toml_settings.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::runtime {
namespace {

constexpr std::string_view environment_prefix = "TALLYHO_";
constexpr std::size_t max_typo_letters = 2;

template <typename Action>
void blaming(std::string_view source, Action action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError(source, 0, error.what());
  }
}

std::string_view section_of(const Setting& setting) {
  return std::string_view(setting.key).substr(0, setting.key.rfind('.'));
}

std::string toml_value(const Setting& setting) {
  std::string text = setting.print();
  if (setting.type == SettingType::text) return in_quotes(text);
  if (!setting.is_list()) return text;
  std::string items;
  for (const auto item : split(text, ",")) {
    items += items.empty() ? "" : ", ";
    items += setting.type == SettingType::numbers ? std::string(item) : in_quotes(item);
  }
  return "[" + items + "]";
}

std::string toml_entry(const Setting& setting) {
  const std::string name = setting.key.substr(setting.key.rfind('.') + 1);
  if (!setting.same_as.empty()) return fmt::format("# {} is set by {}\n", name, setting.same_as);
  const std::string allowed = setting.allowed.empty() ? "" : " (" + setting.allowed + ")";
  return fmt::format("# {}{}\n{}\n", setting.help, allowed,
                     setting.secret ? "# " + name + " is secret, and not shown"
                                    : name + " = " + toml_value(setting));
}

}  // namespace

void ConfigSources::add_options(Subcommand& command) {
  command.option("--config FILE", file_, "A TOML file of settings.");
  command.option("--set KEY=VALUE", assignments_,
                 "Any setting, such as movement.speed=660. Repeatable.");
}

void ConfigSources::add_shorthand(Subcommand& command, std::string_view usage,
                                  const std::string& key, const std::string& help) {
  const auto note = [this, key,
                     flag = std::string(split(usage, " ").front())](std::string_view value) {
    shorthands_.push_back({flag, key, std::string(value)});
  };
  command.option(usage, note, help);
}

void ConfigSources::add_listening_shorthands(Subcommand& command) {
  add_shorthand(command, "--bind ADDRESS", "server.bind", "The address to listen on. [0.0.0.0]");
  add_shorthand(command, "--port N", "server.port", "The UDP port. [27960]");
  add_shorthand(command, "--max-players N", "server.max_players", "Player slots, up to 1024. [64]");
  add_shorthand(command, "--http ADDRESS:PORT", "http.listen",
                "Health, metrics, admin and the live view; or off. [127.0.0.1:27961]");
  add_shorthand(command, "--web ADDRESS:PORT", "web.listen",
                "The web client, for players in browsers. [off]");
  add_shorthand(command, "--log-format FORMAT", "log.format", "text or json. [text]");
}

std::string ConfigSources::read_config_file() {
  // A pipe would be empty the second time, and so put every setting back to its default.
  std::error_code ignored;
  if (!file_.empty() && !(text_ && std::filesystem::is_other(file_, ignored)))
    text_ = read_text_file(file_, max_toml_bytes);
  return text_.value_or("");
}

void ConfigSources::apply(SettingTable& table) {
  const toml::table file = parse_toml(read_config_file(), file_);
  warnings_.clear();
  declare_toml(table, "", file);
  for (const std::string_view assignment : assignments_)
    blaming("--set",
            [&] { or_throw(table.declare(trim(assignment.substr(0, assignment.find('='))))); });
  apply_toml(table, "", file);
  apply_environment(table);
  for (const Shorthand& given : shorthands_)
    blaming(given.flag, [&] { or_throw(table.set(given.key, given.value)); });
  for (const std::string& assignment : assignments_)
    blaming("--set", [&] { or_throw(table.assign(assignment)); });
}

Config ConfigSources::load() {
  Config config;
  SettingTable table;
  describe(table, config);
  apply(table);
  or_throw(check_tables(config.match.sim));
  return config;
}

Config ConfigSources::load_for_serving() {
  Config config;
  SettingTable table;
  describe(table, config);
  apply(table);
  try {
    check_for_serving(config);
  } catch (const InputError& error) {
    const toml::table file = parse_toml(text_.value_or(""), file_);
    if (const toml::node* node = file.at_path(split(error.what(), ": ").front()).node())
      throw_at(*node, error.what());
    throw;
  }
  return config;
}

void ConfigSources::apply_environment(const SettingTable& table) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    if (!variable.starts_with(environment_prefix) || equals == std::string_view::npos) continue;
    const std::string_view name = variable.substr(0, equals);
    const auto slips = [&](const Setting& setting) {
      return edit_distance(environment_name(setting.key), name);
    };
    const Setting& nearest = *std::ranges::min_element(table.all(), {}, slips);
    if (slips(nearest) == 0) {
      blaming(name, [&] { or_throw(table.set(nearest.key, variable.substr(equals + 1))); });
    } else if (slips(nearest) <= max_typo_letters) {
      throw InputError(name, 0,
                       "unknown setting; did you mean " + environment_name(nearest.key) + "?");
    } else {
      // Not an error: Kubernetes, for one, sets such variables for a service called tallyho.
      warnings_.push_back(fmt::format("{} names no setting, and is ignored", quote(name)));
    }
  }
}

std::string environment_name(std::string_view key) {
  std::string name(environment_prefix);
  for (const char c : key) name += c == '.' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

std::string to_toml(const SettingTable& table) {
  std::string text;
  std::vector<std::string_view> done;
  for (const Setting& first : table.all()) {
    const std::string_view section = section_of(first);
    if (std::ranges::find(done, section) != done.end()) continue;
    done.push_back(section);
    text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", section);
    for (const Setting& setting : table.all()) {
      if (section_of(setting) == section) text += toml_entry(setting);
    }
  }
  return text;
}

}  // namespace tallyho::runtime
