// Named, documented and range-checked settings.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shared/util/names.hpp"

namespace tallyho {

/// Keys and values.
using SettingList = std::vector<std::pair<std::string, std::string>>;

enum class SettingType { boolean, number, text, list, numbers };

/// One setting, bound to the variable that holds it. A list is written with commas.
struct Setting {
  std::string key;      ///< "section.name"
  std::string help;     ///< what it does, and its unit
  std::string allowed;  ///< "1 to 2000", or empty
  SettingType type = SettingType::text;
  std::function<Result<>(std::string_view)> parse;
  std::function<std::string()> print;  ///< parses back to the same bits
  bool secret = false;                 ///< never shown
  std::string same_as;  ///< another key for the same variable, which is listed instead

  bool is_list() const { return type == SettingType::list || type == SettingType::numbers; }
};

template <typename Number>
struct Range {
  Number min;
  Number max;
};

/// For a setting's `parse`. On an error the variable stays as it is.
template <typename Value>
Result<> assign_to(Value& variable, const Result<Value>& parsed) {
  if (!parsed) return Failure(parsed.error());
  variable = *parsed;
  return {};
}

/// The one definition of settings that files, the environment, flags, the documentation and the
/// wire all go through. Each settings struct has a `describe(table, settings)` that fills it in.
/// The variables must outlive the table.
class SettingTable {
 public:
  void add(Setting setting);
  void add(std::string key, bool& value, std::string help);
  void add(std::string key, int& value, Range<int> range, std::string help);
  void add(std::string key, float& value, Range<float> range, std::string help);
  void add(std::string key, std::string& value, std::string help);
  void add(std::string key, std::vector<std::string>& value, std::string help);
  void add(std::string key, std::vector<int>& values, Range<int> range, std::size_t most,
           std::string help);
  void add(std::string key, std::vector<float>& values, Range<float> range, std::size_t most,
           std::string help);
  void add_secret(std::string key, std::string& value, std::string help);

  template <typename Enum>
  void add_choice(std::string key, Enum& value, std::string help) {
    std::string allowed;
    for (const auto name : names_of(value))
      allowed.append(allowed.empty() ? "" : ", ").append(name);
    add({std::move(key), std::move(help), allowed, SettingType::text,
         [&value](std::string_view text) { return assign_to(value, parse_name<Enum>(text)); },
         [&value] { return std::string(name_of(value)); }});
  }

  /// Notes that `key`, if there is one, sets the same variable as the `listed` key.
  void mark_alias(std::string_view key, std::string listed);

  /// Makes the settings for a key that the table lacks. It is given what follows the section's dot,
  /// in lower case, and may also leave the key unknown.
  using Extender = std::function<Result<>(SettingTable&, std::string_view)>;
  /// A section in which a config may use names of its own.
  void add_open_section(std::string section, Extender extend);

  /// Makes the row that `key` is in, if its section is open. Settings may refer to rows, so declare
  /// every key before any is set. The error names the key and the cause.
  [[nodiscard]] Result<> declare(std::string_view key);

  /// Declares and sets, but passes over each key that is unknown even then.
  [[nodiscard]] Result<> set_known(std::span<const std::pair<std::string, std::string>> values);

  /// Ignores letter case. Null when there is none.
  const Setting* find(std::string_view key) const;
  /// The same, but the error suggests the nearest key.
  Result<const Setting*> at(std::string_view key) const;

  /// The error names the key and the cause.
  [[nodiscard]] Result<> set(std::string_view key, std::string_view value) const;

  /// Takes "key=value".
  [[nodiscard]] Result<> assign(std::string_view assignment) const;

  const std::vector<Setting>& all() const { return settings_; }
  /// Secrets too.
  SettingList values() const;

 private:
  std::vector<Setting> settings_;
  std::vector<std::pair<std::string, Extender>> open_sections_;
};

/// Of any struct that has a `describe`.
template <typename Settings>
SettingList values_of(Settings settings) {
  SettingTable table;
  describe(table, settings);
  return table.values();
}

/// As SettingTable::set_known.
template <typename Settings>
[[nodiscard]] Result<> set_values(Settings& settings, const SettingList& values) {
  SettingTable table;
  describe(table, settings);
  return table.set_known(values);
}

/// Those of `to` that `from` lacks, or has another value for.
SettingList changes_between(const SettingList& from, const SettingList& to);

/// Gives the keys that `values` has their new values.
void update_values(SettingList& values, const SettingList& changes);

}  // namespace tallyho
