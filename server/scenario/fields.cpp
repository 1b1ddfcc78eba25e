#include "server/scenario/fields.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tallyho::scenario {
namespace {

const toml::table& table_of(const Field& field) {
  if (!field.node.is_table()) field.fail("expected a table");
  return *field.node.as_table();
}

template <typename Number>
Number number_within(const Field& field, Range<Number> range, std::string_view kind) {
  const auto value = field.node.is_number() ? field.node.value<Number>() : std::nullopt;
  if (!value) field.fail(fmt::format("expected {}", kind));
  if (*value >= range.min && *value <= range.max) return *value;
  field.fail(fmt::format("{} is outside {} to {}", *value, range.min, range.max));
}

}  // namespace

void Field::fail(std::string_view cause) const {
  runtime::throw_at(node, fmt::format("{}: {}", key, cause));
}

std::string Field::text() const {
  if (!node.is_string()) fail("expected text in quotes");
  return node.as_string()->get();
}

double Field::number(Range<double> range) const { return number_within(*this, range, "a number"); }

std::int64_t Field::integer(Range<std::int64_t> range) const {
  return number_within(*this, range, "a whole number");
}

Vec3 Field::vector(double limit) const {
  const toml::array* axes = node.as_array();
  if (axes == nullptr || axes->size() != 3) fail("expected three numbers, as in [0, 0, 0]");
  const auto axis = [&](int i) { return Field{key, (*axes)[i]}.number({-limit, limit}); };
  return to_float({axis(0), axis(1), axis(2)});
}

std::vector<Field> Field::items(std::size_t max_count) const {
  if (node.is_table()) fail(fmt::format("expected a list; start each item with [[{}]]", key));
  if (!node.is_array()) fail("expected a list in [ ]");
  if (node.as_array()->size() > max_count) fail(fmt::format("there are more than {}", max_count));
  std::vector<Field> fields;
  for (const toml::node& item : *node.as_array()) fields.push_back({key, item});
  return fields;
}

void Field::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& [name, value] : table_of(*this)) {
    if (std::ranges::count(keys, to_lower(name.str())) > 0) continue;
    const auto nearest = nearest_name(name.str(), keys);
    const std::string hint = nearest ? "did you mean " + quote(*nearest) + "?"
                                     : fmt::format("the keys are {}", fmt::join(keys, ", "));
    Field{key, value}.fail("unknown key " + quote(name.str()) + "; " + hint);
  }
}

std::optional<Field> Field::find(std::string_view name) const {
  std::optional<Field> found;
  for (const auto& [written, value] : table_of(*this)) {
    if (!equal_ignoring_case(written.str(), name)) continue;
    if (found) found->fail("it is given twice");
    found.emplace(Field{name, value});
  }
  return found;
}

Field Field::at(std::string_view name) const {
  const auto found = find(name);
  if (!found) fail(quote(name) + " is missing");
  return *found;
}

}  // namespace tallyho::scenario
