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

/// Building a brush drops and reorders its sides, so each is found again by its plane.
std::vector<DrawnFace> drawn_faces_of(const Brush& brush, std::span<const SourceSide> sides) {
  constexpr double same_normal = 1e-10;
  const Vec3d centre = to_double(brush.bounds.centre());
  std::vector<DrawnFace> faces;
  for (std::size_t number = 0; number < side_count(brush); ++number) {
    const HalfSpace side = side_of(brush, number);
    const auto source = std::ranges::find_if(sides, [&](const SourceSide& other) {
      return length_squared(other.plane.normal - side.normal) < same_normal &&
             std::abs(height_above(other.plane, centre) - height_above(side, centre)) <
                 2 * rounding_slack;
    });
    if (source != sides.end() && source->surface)
      faces.push_back({0, static_cast<std::uint16_t>(number), *source->surface});
  }
  return faces;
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

SurfaceId Source::surface_named(std::string_view name) {
  std::string line = plain_line(name, max_surface_name_bytes);
  if (surface_names_.size() >= max_surfaces - 1 && !surface_ids_.contains(line)) line.clear();
  const auto [entry, is_new] =
      surface_ids_.try_emplace(line, static_cast<SurfaceId>(surface_names_.size()));
  if (is_new) surface_names_.push_back(std::move(line));
  return entry->second;
}

std::optional<SurfaceId> Source::surface_of_texture(std::string_view name) {
  return is_drawn_texture(name) ? std::optional(surface_named(name)) : std::nullopt;
}

void Source::add_brush(SourceEntity& entity, std::span<const SourceSide> sides, Material material,
                       int line) {
  count_shape(line);
  if (sides.size() > max_faces_per_brush) {
    fail(line, fmt::format("a brush has more than the limit of {} faces", max_faces_per_brush));
  }
  brush_effort_ += sides.size() * sides.size();
  if (brush_effort_ > max_brush_effort) fail(line, "too many brushes with very many faces");

  std::vector<HalfSpace> planes;
  for (const SourceSide& side : sides) planes.push_back(side.plane);
  if (std::optional<Brush> brush = make_brush(planes)) {
    std::vector<DrawnFace> faces = drawn_faces_of(*brush, sides);
    entity.shapes.push_back({std::move(*brush), material, std::move(faces)});
  } else {
    warn(line, fmt::format("a brush is left out: it is empty, open, or more than {} units from "
                           "the origin",
                           world_extent));
  }
}

void Source::add_triangle(SourceEntity& entity, const std::array<Vec3d, 3>& corners,
                          std::optional<SurfaceId> surface, int line) {
  count_shape(line);
  for (const Vec3d corner : corners) require_in_world(corner, line);
  const auto [a, b, c] = corners;
  std::optional<Brush> brush = make_triangle_brush(a, b, c);
  if (!brush) return;
  const Vec3d normal = normalized(cross(b - a, c - a));
  std::vector<DrawnFace> faces =
      drawn_faces_of(*brush, std::array{SourceSide{{normal, dot(normal, a)}, surface}});
  entity.shapes.push_back({std::move(*brush), Material::solid, std::move(faces)});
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
