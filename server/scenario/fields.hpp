// Reads a scenario's TOML values, with errors that name the line.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "server/runtime/toml_settings.hpp"
#include "shared/sim/math/vec3.hpp"
#include "shared/util/error.hpp"

namespace tallyho::scenario {

/// One value of a scenario. Each reader throws InputError with the file, line, key and cause.
struct Field {
  std::string_view key;
  const toml::node& node;

  int line() const { return static_cast<int>(node.source().begin.line); }
  [[noreturn]] void fail(std::string_view cause) const;

  std::string text() const;
  double number(Range<double> range) const;
  std::int64_t integer(Range<std::int64_t> range) const;

  /// Three numbers, none further from 0 than `limit`.
  Vec3 vector(double limit) const;

  std::vector<Field> items(std::size_t max_count) const;

  template <typename Enum>
  Enum choice() const {
    const std::string name = text();
    try {
      return or_throw(parse_name<Enum>(name));
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// For a table: refuses any other key, so that a slip is never passed over.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  /// A table's value. Like a setting's key, `name` may be in any letter case.
  std::optional<Field> find(std::string_view name) const;
  Field at(std::string_view name) const;
};

}  // namespace tallyho::scenario
