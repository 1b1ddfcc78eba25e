#include "server/level/source.hpp"

#include <cmath>

#include <fmt/core.h>

#include "server/level/limits.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr std::size_t max_shown_class_bytes = 60;

bool is_in_world(Vec3d p) {
  return std::abs(p.x) <= world_extent && std::abs(p.y) <= world_extent &&
         std::abs(p.z) <= world_extent;
}

std::string about(const SourceEntity& entity, std::string_view problem) {
  std::string name = plain_line(entity.class_name(), max_shown_class_bytes);
  if (name.empty()) name = "an entity";
  if (!entity.node_name.empty()) name += " " + quote(entity.node_name);
  return fmt::format("{} {}", name, problem);
}

}  // namespace

std::string_view SourceEntity::text(std::string_view key) const {
  const auto found = keys.find(key);
  return found == keys.end() ? std::string_view{} : found->second;
}

bool SourceEntity::has_flag(int flag) const {
  // Some editors write flags as "2048.000000".
  const double flags = parse_number(text("spawnflags")).value_or(0);
  return std::fmod(std::floor(flags / flag), 2) != 0;
}

std::optional<Box> SourceEntity::bounds() const {
  if (shapes.empty()) return std::nullopt;
  Box box = shapes.front().brush.bounds;
  for (const Shape& shape : shapes) box = box.merged(shape.brush.bounds);
  return box;
}

SourceEntity& Source::add_entity(int line) {
  if (entities_.size() == max_entities) {
    fail(line, fmt::format("more than the limit of {} entities", max_entities));
  }
  return entities_.emplace_back(SourceEntity{.line = line});
}

void Source::set_key(SourceEntity& entity, std::string_view key, std::string_view value) {
  if (++key_count_ > max_keys) {
    fail(entity.line, fmt::format("more than the limit of {} keys", max_keys));
  }
  if (value.size() > max_value_bytes) {
    fail(entity.line, fmt::format("the value of {} is longer than the limit of {} bytes",
                                  quote(key), max_value_bytes));
  }
  const std::string name = to_lower(trim(key));
  entity.keys[name] = name == "classname" ? to_lower(trim(value)) : std::string(trim(value));
}

void Source::count_shape(int line) {
  if (++shape_count_ > max_shapes) {
    fail(line, fmt::format("more than the limit of {} brushes and triangles", max_shapes));
  }
}

void Source::add_brush(SourceEntity& entity, std::span<const HalfSpace> sides, Material material,
                       int line) {
  count_shape(line);
  if (sides.size() > max_faces_per_brush) {
    fail(line, fmt::format("a brush has more than the limit of {} faces", max_faces_per_brush));
  }
  brush_effort_ += sides.size() * sides.size();
  if (brush_effort_ > max_brush_effort) fail(line, "too many brushes with very many faces");

  if (std::optional<Brush> brush = make_brush(sides)) {
    entity.shapes.push_back({std::move(*brush), material});
  } else {
    warn(line, fmt::format("a brush is left out: it is empty, open, or more than {} units from "
                           "the origin",
                           world_extent));
  }
}

void Source::add_triangle(SourceEntity& entity, Vec3d a, Vec3d b, Vec3d c, int line) {
  count_shape(line);
  for (const Vec3d corner : {a, b, c}) require_in_world(corner, line);
  if (std::optional<Brush> brush = make_triangle_brush(a, b, c)) {
    entity.shapes.push_back({std::move(*brush)});
  }
}

void Source::require_in_world(Vec3d point, int line) const {
  if (is_in_world(point)) return;
  fail(line, fmt::format("the point ({:g} {:g} {:g}) is not within {} units of the origin", point.x,
                         point.y, point.z, world_extent));
}

double Source::number(const SourceEntity& entity, std::string_view key, double absent) const {
  const std::string_view text = entity.text(key);
  if (text.empty()) return absent;
  const std::optional<double> value = parse_number(text);
  if (!value) fail(entity, fmt::format("has the {} {}, which is not a number", key, quote(text)));
  return *value;
}

Vec3d Source::vector(const SourceEntity& entity, std::string_view key) const {
  constexpr std::size_t max_vector_bytes = 200;
  const std::string_view text = entity.text(key);
  if (text.empty()) return {};
  const auto words = split(text.substr(0, max_vector_bytes), " \t");
  Vec3d value;
  for (int axis = 0; axis < 3; ++axis) {
    const auto number = words.size() == 3 ? parse_number(words[axis]) : std::nullopt;
    if (!number) {
      fail(entity, fmt::format("has the {} {}, which is not three numbers", key, quote(text)));
    }
    value[axis] = *number;
  }
  require_in_world(value, entity.line);
  return value;
}

void Source::fail(const SourceEntity& entity, std::string_view problem) const {
  fail(entity.line, about(entity, problem));
}

void Source::fail(int line, std::string_view cause) const { throw InputError(file_, line, cause); }

void Source::warn(const SourceEntity& entity, std::string_view problem) {
  warn(entity.line, about(entity, problem));
}

void Source::warn(int line, std::string_view problem) {
  if (++warning_count_ <= max_warnings) warnings_.push_back(located(file_, line, problem));
}

std::vector<std::string> Source::warnings() const {
  std::vector<std::string> all = warnings_;
  if (warning_count_ > max_warnings) {
    all.push_back(
        located(file_, 0, fmt::format("{} more warnings", warning_count_ - max_warnings)));
  }
  return all;
}

}  // namespace tallyho::level
