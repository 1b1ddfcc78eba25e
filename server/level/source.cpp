#include "server/level/source.hpp"

#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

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

Shape shape_of(const SourceTriangle& triangle, Material material) {
  Shape shape{prism_of(triangle.corners), material};
  if (triangle.surface == no_surface) return shape;
  const Vec3d a = to_double(triangle.corners[0]);
  const Vec3d normal =
      normalized(cross(to_double(triangle.corners[1]) - a, to_double(triangle.corners[2]) - a));
  shape.faces = drawn_faces_of(shape.brush,
                               std::array{SourceSide{{normal, dot(normal, a)}, triangle.surface}});
  return shape;
}

}  // namespace

void add_solid(const Shape& shape, std::vector<Brush>& solids, std::vector<DrawnFace>& faces) {
  for (const DrawnFace& face : shape.faces)
    faces.push_back({static_cast<std::uint32_t>(solids.size()), face.side, face.surface});
  solids.push_back(shape.brush);
  solids.back().contents = shape.material.contents;
}

Brush moved(Brush brush, Vec3 by) {
  brush.bounds = brush.bounds.moved(by);
  for (Plane& plane : brush.planes) plane.distance += dot(plane.normal, by);
  return brush;
}

Brush volume_within_world(const Box& box) {
  const Box world = Box{}.grown(world_extent);
  return {{world.closest_point(box.min), world.closest_point(box.max)}};
}

std::string_view SourceEntity::text(std::string_view key) const {
  const auto found = keys.find(key);
  return found == keys.end() ? std::string_view{} : found->second;
}

std::optional<Team> SourceEntity::team() const {
  const std::optional<Team> team = from_name<Team>(text("team"));
  return team == Team::spectator ? std::nullopt : team;
}

bool SourceEntity::has_flag(int flag) const {
  // Some editors write flags as "2048.000000".
  const double flags = std::fmod(parse_number(text("spawnflags")).value_or(0), 0x1p32);
  return (static_cast<std::int64_t>(flags) & flag) != 0;
}

std::optional<Box> SourceEntity::bounds() const {
  if (shapes.empty()) return std::nullopt;
  Box box = shapes.front().brush.bounds;
  for (const Shape& shape : shapes) box = box.merged(shape.brush.bounds);
  return box;
}

std::vector<Brush> SourceEntity::brushes() const {
  std::vector<Brush> all;
  all.reserve(shapes.size());
  for (const Shape& shape : shapes) all.push_back(shape.brush);
  return all;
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
    fail(line, fmt::format("more than the limit of {} brushes", max_shapes));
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
    if (material.is_origin) {
      const Vec3 centre = brush->bounds.centre();
      return set_key(entity, "origin", fmt::format("{} {} {}", centre.x, centre.y, centre.z));
    }
    std::vector<DrawnFace> faces = drawn_faces_of(*brush, sides);
    entity.shapes.push_back({std::move(*brush), material, std::move(faces)});
  } else {
    warn(line, fmt::format("a brush is left out: it is empty, open, or more than {} units from "
                           "the origin",
                           world_extent));
  }
}

void Source::add_triangle(SourceEntity& entity, const std::array<Vec3d, 3>& corners,
                          std::optional<SurfaceId> surface, Material material, int line) {
  if (++triangle_count_ > max_triangles)
    fail(line, fmt::format("more than the limit of {} triangles", max_triangles));
  for (const Vec3d corner : corners) require_in_world(corner, line);
  const SourceTriangle triangle{{to_float(corners[0]), to_float(corners[1]), to_float(corners[2])},
                                surface.value_or(no_surface)};
  if (!is_sound_triangle(triangle.corners)) return;
  if (material == Material{}) return entity.triangles.push_back(triangle);
  count_shape(line);
  entity.shapes.push_back(shape_of(triangle, material));
}

void Source::make_triangles_brushes(SourceEntity& entity) {
  for (const SourceTriangle& triangle : std::exchange(entity.triangles, {})) {
    count_shape(entity.line);
    entity.shapes.push_back(shape_of(triangle, {}));
  }
}

void Source::require_in_world(Vec3d point, int line) const {
  if (is_in_world(point)) return;
  fail(line, fmt::format("the point ({:g} {:g} {:g}) is not within {} units of the origin", point.x,
                         point.y, point.z, world_extent));
}

void Source::require_in_world(const Box& box, int line) const {
  for (const Vec3 corner : {box.min, box.max}) require_in_world(to_double(corner), line);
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

double Source::nonzero(const SourceEntity& entity, std::string_view key, double usual) const {
  const double value = number(entity, key, 0);
  return value == 0 ? usual : value;
}

Vec3d Source::angles(const SourceEntity& entity) const {
  Vec3d turn = vector(entity, "angles");
  turn.y = std::fmod(number(entity, "angle", turn.y), 360);
  return turn;
}

Vec3 Source::direction(const SourceEntity& entity) const {
  const Vec3d turn = angles(entity);
  if (turn == Vec3d{0, -1, 0}) return up;
  if (turn == Vec3d{0, -2, 0}) return -up;
  return direction_of(from_degrees(turn.y), from_degrees(turn.x));
}

int Source::milliseconds(const SourceEntity& entity, double seconds) {
  if (seconds * 1000 <= max_mover_ms)
    return static_cast<int>(std::lround(std::max(seconds, 0.0) * 1000));
  warn(entity, fmt::format("has a time cut to the limit of {} seconds", max_mover_ms / 1000));
  return max_mover_ms;
}

void Source::leave_out(const SourceEntity& entity, std::string_view reason) {
  require_at_most(entity, ++left_out_count_, max_unworkable, "that cannot work");
  warn(entity, fmt::format("{}, and is left out", reason));
}

void Source::require_at_most(const SourceEntity& entity, std::size_t count, std::size_t limit,
                             std::string_view things) const {
  if (count > limit) fail(entity, fmt::format("is past the limit of {} {}", limit, things));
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
