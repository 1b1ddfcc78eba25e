#include "server/runtime/toml_settings.hpp"

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::runtime {
namespace {

std::string scalar_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* boolean = node.as_boolean()) return boolean->get() ? "true" : "false";
  throw InputError("expected a number, a string, true or false");
}

std::string setting_text(const Setting& setting, const toml::node& node) {
  const toml::array* items = node.as_array();
  if (items == nullptr) return scalar_text(node);
  if (!setting.is_list()) throw InputError(setting.key + " takes no list");
  std::string text;
  for (const toml::node& item : *items) {
    const std::string piece = scalar_text(item);
    if (piece.find(',') != std::string::npos) {
      throw InputError(setting.key + ": an item of a list cannot hold a comma");
    }
    text += piece + ",";
  }
  return text;
}

/// Visits each value and each empty table, and gives what that throws its place in the file.
template <typename Visit>
void visit_values(const std::string& key, const toml::node& node, const Visit& visit) {
  if (const toml::table* table = node.as_table(); table != nullptr && !table->empty()) {
    for (const auto& [name, value] : *table)
      visit_values((key.empty() ? key : key + ".") + std::string(name.str()), value, visit);
    return;
  }
  try {
    visit(key, node);
  } catch (const InputError& error) {
    throw_at(node, error.what());
  }
}

}  // namespace

toml::table read_toml_file(const std::string& path) {
  return parse_toml(read_text_file(path, max_toml_bytes), path);
}

toml::table parse_toml(std::string_view text, const std::string& path) {
  try {
    return toml::parse(text, path);
  } catch (const toml::parse_error& error) {
    throw InputError(path, static_cast<int>(error.source().begin.line), error.description());
  }
}

void declare_toml(SettingTable& settings, const std::string& key, const toml::node& node) {
  visit_values(key, node, [&](const std::string& whole_key, const toml::node& value) {
    // A row may have nothing but its heading.
    or_throw(settings.declare(value.is_table() ? whole_key + "." : whole_key));
  });
}

void apply_toml(const SettingTable& settings, const std::string& key, const toml::node& node) {
  visit_values(key, node, [&](const std::string& whole_key, const toml::node& value) {
    if (value.is_table()) return;
    or_throw(settings.set(whole_key, setting_text(*or_throw(settings.at(whole_key)), value)));
  });
}

void throw_at(const toml::node& node, std::string_view cause) {
  const toml::source_region& source = node.source();
  throw InputError(source.path ? *source.path : "TOML", static_cast<int>(source.begin.line), cause);
}

}  // namespace tallyho::runtime
