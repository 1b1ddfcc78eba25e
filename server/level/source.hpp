// What a level file holds, before any of it is given a meaning.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "server/level/level.hpp"
#include "server/level/materials.hpp"
#include "shared/sim/collision/brush_builder.hpp"

namespace tallyho::level {

/// A side of a brush as a file has it. With no surface it is not drawn.
struct SourceSide {
  HalfSpace plane;
  std::optional<SurfaceId> surface;
};

struct Shape {
  Brush brush;
  Material material = Material::solid;
  std::vector<DrawnFace> faces;  ///< with no solid yet
};

/// Keys, values and shapes, as a file has them.
struct SourceEntity {
  int line = 0;                                          ///< 0 in a format without lines,
  std::string node_name;                                 ///< where this may help to find it
  std::map<std::string, std::string, std::less<>> keys;  ///< in lower case, as is the class name
  std::vector<Shape> shapes;

  /// Empty when the key is absent.
  std::string_view text(std::string_view key) const;
  std::string_view class_name() const { return text("classname"); }

  /// Malformed flags count as none, since every entity is asked, even those that we ignore.
  bool has_flag(int flag) const;

  /// Around all of its shapes, if it has any.
  std::optional<Box> bounds() const;
};

/// What a reader makes of a file in any format, before the entities are given their meaning. It
/// enforces the limits: whatever adds to it may throw InputError.
class Source {
 public:
  explicit Source(std::string file) : file_(std::move(file)) {}

  const std::string& file() const { return file_; }
  std::deque<SourceEntity>& entities() { return entities_; }
  SourceCounts& counts() { return counts_; }

  /// A reader may set this, to keep the thickness that triangles gain out of the level's bounds.
  std::optional<Box>& exact_bounds() { return exact_bounds_; }

  /// The reference stays valid as more are added.
  SourceEntity& add_entity(int line);
  void set_key(SourceEntity& entity, std::string_view key, std::string_view value);

  /// Of a texture or a material. Those past the limit share one with no name.
  SurfaceId surface_named(std::string_view name);
  /// The same, but nothing for a texture that is not drawn.
  std::optional<SurfaceId> surface_of_texture(std::string_view name);
  const std::vector<std::string>& surface_names() const { return surface_names_; }

  /// A brush that encloses nothing gets a warning.
  void add_brush(SourceEntity& entity, std::span<const SourceSide> sides, Material material,
                 int line);

  /// A triangle with no area is passed over. Its front is the side from which its corners run
  /// anticlockwise.
  void add_triangle(SourceEntity& entity, const std::array<Vec3d, 3>& corners,
                    std::optional<SurfaceId> surface, int line);

  /// Throws unless the point is finite and within `world_extent`.
  void require_in_world(Vec3d point, int line) const;

  /// An entity's values. One that is there but malformed is an error.
  double number(const SourceEntity& entity, std::string_view key, double absent) const;
  Vec3d vector(const SourceEntity& entity, std::string_view key) const;

  /// `problem` follows the entity's name: "has no target".
  [[noreturn]] void fail(const SourceEntity& entity, std::string_view problem) const;
  [[noreturn]] void fail(int line, std::string_view cause) const;
  void warn(const SourceEntity& entity, std::string_view problem);
  void warn(int line, std::string_view problem);

  std::vector<std::string> warnings() const;

 private:
  void count_shape(int line);

  std::string file_;
  std::deque<SourceEntity> entities_;
  SourceCounts counts_;
  std::optional<Box> exact_bounds_;
  std::vector<std::string> surface_names_;
  std::map<std::string, SurfaceId, std::less<>> surface_ids_;
  std::vector<std::string> warnings_;
  std::size_t warning_count_ = 0;
  std::size_t key_count_ = 0;
  std::size_t shape_count_ = 0;
  std::size_t brush_effort_ = 0;
};

}  // namespace tallyho::level
