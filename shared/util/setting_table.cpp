#include "shared/util/setting_table.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <set>
#include <type_traits>

#include <fmt/core.h>

namespace tallyho {
namespace {

constexpr std::size_t max_setting_bytes = 8192;

Result<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return input_failure(quote(text) + " is neither true nor false");
}

template <typename Number>
Result<Number> parse_in_range(std::string_view text, Range<Number> range) {
  const auto value = parse_number(trim(text));
  if (!value) {
    const bool comma = text.find(',') != std::string_view::npos;
    return input_failure(
        quote(text) + " is not a number" +
        (comma ? "; write decimals with a point, and thousands with nothing" : ""));
  }
  if (std::is_integral_v<Number> && *value != std::floor(*value)) {
    return input_failure(quote(text) + " is not a whole number");
  }
  // Compared after rounding, or a float's own limit, such as 0.1, could fall outside its range.
  if (std::abs(*value) < 2147483648.0) {
    const auto rounded = static_cast<Number>(*value);
    if (rounded >= range.min && rounded <= range.max) return rounded;
  }
  return input_failure(fmt::format("{} is outside {} to {}", quote(text), range.min, range.max));
}

template <typename Number>
Setting number_setting(std::string key, Number& value, Range<Number> range, std::string help) {
  return {std::move(key),
          std::move(help),
          fmt::format("{} to {}", range.min, range.max),
          SettingType::number,
          [&value, range](std::string_view text) {
            return assign_to(value, parse_in_range(text, range));
          },
          [&value] { return fmt::format("{}", value); }};
}

template <typename Number>
Setting list_setting(std::string key, std::vector<Number>& values, Range<Number> range,
                     std::size_t most, std::string help) {
  const auto parse = [&values, range, most](std::string_view text) -> Result<> {
    std::vector<Number> parsed;
    for (const std::string_view item : split(text, ",")) {
      if (parsed.size() == most) return input_failure(fmt::format("has over {} numbers", most));
      if (Result<> read = assign_to(parsed.emplace_back(), parse_in_range(item, range)); !read)
        return read;
    }
    values = std::move(parsed);
    return {};
  };
  const auto print = [&values] {
    std::string text;
    for (const Number value : values) text += fmt::format("{}{}", text.empty() ? "" : ",", value);
    return text;
  };
  return {std::move(key),
          std::move(help),
          fmt::format("up to {}, each {} to {}", most, range.min, range.max),
          SettingType::numbers,
          parse,
          print};
}

}  // namespace

void SettingTable::add(Setting setting) {
  assert(setting.parse && setting.print);
  settings_.push_back(std::move(setting));
}

void SettingTable::add(std::string key, bool& value, std::string help) {
  add({std::move(key), std::move(help), "", SettingType::boolean,
       [&value](std::string_view text) { return assign_to(value, parse_boolean(text)); },
       [&value] { return value ? "true" : "false"; }});
}

void SettingTable::add(std::string key, int& value, Range<int> range, std::string help) {
  add(number_setting(std::move(key), value, range, std::move(help)));
}

void SettingTable::add(std::string key, float& value, Range<float> range, std::string help) {
  add(number_setting(std::move(key), value, range, std::move(help)));
}

void SettingTable::add(std::string key, std::string& value, std::string help) {
  add({std::move(key), std::move(help), "", SettingType::text,
       [&value](std::string_view text) { return assign_to<std::string>(value, std::string(text)); },
       [&value] { return value; }});
}

void SettingTable::add(std::string key, std::vector<std::string>& value, std::string help) {
  const auto parse = [&value](std::string_view text) {
    const auto items = split(text, ",");
    value.assign(items.begin(), items.end());
    return Result<>();
  };
  const auto print = [&value] {
    std::string text;
    for (const std::string& item : value) text += (text.empty() ? "" : ",") + item;
    return text;
  };
  add({std::move(key), std::move(help), "", SettingType::list, parse, print});
}

void SettingTable::add(std::string key, std::vector<int>& values, Range<int> range,
                       std::size_t most, std::string help) {
  add(list_setting(std::move(key), values, range, most, std::move(help)));
}

void SettingTable::add(std::string key, std::vector<float>& values, Range<float> range,
                       std::size_t most, std::string help) {
  add(list_setting(std::move(key), values, range, most, std::move(help)));
}

void SettingTable::add_secret(std::string key, std::string& value, std::string help) {
  add(std::move(key), value, std::move(help));
  settings_.back().secret = true;
}

void SettingTable::mark_alias(std::string_view key, std::string listed) {
  assert(find(listed) != nullptr);
  const auto found = std::ranges::find(settings_, key, &Setting::key);
  if (found != settings_.end()) found->same_as = std::move(listed);
}

void SettingTable::add_open_section(std::string section, Extender extend) {
  open_sections_.emplace_back(std::move(section) + ".", std::move(extend));
}

Result<> SettingTable::declare(std::string_view key) {
  const std::string lower = to_lower(key);
  for (const auto& [prefix, extend] : open_sections_) {
    if (!lower.starts_with(prefix) || lower == prefix || find(lower) != nullptr) continue;
    Result<> made = extend(*this, std::string_view(lower).substr(prefix.size()));
    if (!made) made.error().message = located(plain_line(key, 100), 0, made.error().message);
    return made;
  }
  return {};
}

Result<> SettingTable::set_known(std::span<const std::pair<std::string, std::string>> values) {
  for (const auto& [key, value] : values) {
    if (Result<> declared = declare(key); !declared) return declared;
  }
  for (const auto& [key, value] : values) {
    if (find(key) == nullptr) continue;
    if (Result<> taken = set(key, value); !taken) return taken;
  }
  return {};
}

const Setting* SettingTable::find(std::string_view key) const {
  for (const Setting& setting : settings_) {
    if (equal_ignoring_case(setting.key, key)) return &setting;
  }
  return nullptr;
}

Result<const Setting*> SettingTable::at(std::string_view key) const {
  if (const Setting* setting = find(key)) return setting;
  std::vector<std::string_view> keys;
  keys.reserve(settings_.size());
  for (const Setting& setting : settings_) keys.emplace_back(setting.key);
  // The right name under a wrong section, or none, is a likelier slip than a misspelling.
  const std::string name = "." + to_lower(key.substr(key.rfind('.') + 1));
  std::vector<std::string_view> namesakes = keys;
  std::erase_if(namesakes, [&](std::string_view other) { return !other.ends_with(name); });
  auto nearest = nearest_name(key, namesakes.empty() ? keys : namesakes);
  if (!nearest && !namesakes.empty()) nearest = namesakes.front();
  return input_failure("unknown setting " + quote(key) +
                       (nearest ? "; did you mean " + quote(*nearest) + "?" : ""));
}

Result<> SettingTable::set(std::string_view key, std::string_view value) const {
  return at(key).and_then([value](const Setting* setting) {
    Result<> result = value.size() <= max_setting_bytes
                          ? setting->parse(value)
                          : input_failure(fmt::format("longer than {} bytes", max_setting_bytes));
    if (!result) result.error().message = located(setting->key, 0, result.error().message);
    return result;
  });
}

Result<> SettingTable::assign(std::string_view assignment) const {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    return input_failure(quote(assignment) + " is not of the form section.key=value");
  }
  return set(trim(assignment.substr(0, equals)), assignment.substr(equals + 1));
}

SettingList SettingTable::values() const {
  SettingList list;
  list.reserve(settings_.size());
  for (const Setting& setting : settings_) list.emplace_back(setting.key, setting.print());
  return list;
}

SettingList changes_between(const SettingList& from, const SettingList& to) {
  const std::set<SettingList::value_type> before(from.begin(), from.end());
  SettingList changes = to;
  std::erase_if(changes, [&](const auto& value) { return before.contains(value); });
  return changes;
}

void update_values(SettingList& values, const SettingList& changes) {
  for (const auto& [key, value] : changes) {
    const auto found = std::ranges::find(values, key, &SettingList::value_type::first);
    if (found != values.end()) found->second = value;
  }
}

}  // namespace tallyho
