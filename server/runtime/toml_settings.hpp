// Reads settings from TOML, for the config file and for scenarios.
#pragma once

#include <string>

#include <toml++/toml.h>

#include "shared/util/setting_table.hpp"

namespace tallyho::runtime {

constexpr std::size_t max_toml_bytes = std::size_t{4} << 20;

/// These two throw InputError with the file, line and cause.
toml::table read_toml_file(const std::string& path);
toml::table parse_toml(std::string_view text, const std::string& path);

/// Makes the rows that the keys under `key` are in. Throws as `apply_toml` does.
void declare_toml(SettingTable& settings, const std::string& key, const toml::node& node);

/// Sets `key` from a TOML value, or every setting under it from a TOML table. Throws InputError
/// with the file, line and cause.
void apply_toml(const SettingTable& settings, const std::string& key, const toml::node& node);

/// An InputError at the place where `node` was written.
[[noreturn]] void throw_at(const toml::node& node, std::string_view cause);

}  // namespace tallyho::runtime
