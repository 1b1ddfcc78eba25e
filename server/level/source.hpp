// What a level file holds, before any of it is given a meaning.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "server/level/dialect.hpp"
#include "server/level/entity_classes.hpp"
#include "server/level/level.hpp"
#include "server/level/limits.hpp"
#include "server/level/materials.hpp"
#include "shared/sim/collision/brush_builder.hpp"

namespace tallyho::level {

/// A class name in a message or a report is cut to this.
constexpr std::size_t max_shown_class_bytes = 60;

/// A side of a brush as a file has it. With no surface it is not drawn.
struct SourceSide {
  HalfSpace plane;
  std::optional<SurfaceId> surface;
};

struct Shape {
  Brush brush;
  Material material;
  std::vector<DrawnFace> faces;  ///< with no solid yet
};

/// A sound one, which stops everything.
struct SourceTriangle {
  TriangleCorners corners;
  SurfaceId surface = no_surface;
};

/// Appends the shape, with its contents, to a list of solids and the faces of that list.
void add_solid(const Shape& shape, std::vector<Brush>& solids, std::vector<DrawnFace>& faces);

Brush moved(Brush brush, Vec3 by);

/// The part of a box that clients accept.
Brush volume_within_world(const Box& box);

/// Keys, values and shapes, as a file has them.
struct SourceEntity {
  int line = 0;                                          ///< 0 in a format without lines,
  std::string node_name;                                 ///< where this may help to find it
  std::map<std::string, std::string, std::less<>> keys;  ///< in lower case, as is the class name
  std::vector<Shape> shapes;
  /// Only a solid entity keeps these once it has its role. Any other's become shapes.
  std::vector<SourceTriangle> triangles;
  Role role = Role::ignored;

  /// Empty when the key is absent.
  std::string_view text(std::string_view key) const;
  std::string_view class_name() const { return text("classname"); }

  /// Nothing unless its `team` is red or blue.
  std::optional<Team> team() const;

  /// Whether it has any of these bits. Malformed flags count as none, since every entity is asked,
  /// even those that we ignore.
  bool has_flag(int flag) const;

  /// Around all of its shapes, if it has any.
  std::optional<Box> bounds() const;
  std::vector<Brush> brushes() const;
};

/// What a reader makes of a file in any format, before the entities are given their meaning. It
/// enforces the limits: whatever adds to it may throw InputError.
class Source {
 public:
  explicit Source(std::string file) : file_(std::move(file)) {}

  const std::string& file() const { return file_; }
  std::deque<SourceEntity>& entities() { return entities_; }
  SourceCounts& counts() { return counts_; }

  const Dialect& dialect() const { return dialect_of(game_); }
  void set_game(Game game) { game_ = game; }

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

  /// A brush that encloses nothing gets a warning. An origin brush only sets the entity's `origin`.
  void add_brush(SourceEntity& entity, std::span<const SourceSide> sides, Material material,
                 int line);

  /// A triangle with no area is passed over. Its front is the side from which its corners run
  /// anticlockwise.
  void add_triangle(SourceEntity& entity, const std::array<Vec3d, 3>& corners,
                    std::optional<SurfaceId> surface, Material material, int line);
  void make_triangles_brushes(SourceEntity& entity);

  /// Throws unless the point is finite and within `world_extent`.
  void require_in_world(Vec3d point, int line) const;
  void require_in_world(const Box& box, int line) const;

  /// An entity's values. One that is there but malformed is an error.
  double number(const SourceEntity& entity, std::string_view key, double absent) const;
  Vec3d vector(const SourceEntity& entity, std::string_view key) const;
  /// As the games read most numbers: a 0 stands for the usual value too.
  double nonzero(const SourceEntity& entity, std::string_view key, double usual) const;
  Vec3 origin(const SourceEntity& entity) const { return to_float(vector(entity, "origin")); }
  Angle yaw(const SourceEntity& entity) const { return from_degrees(angles(entity).y); }
  /// The way that it moves or pushes. The angles -1 and -2 stand for up and down.
  Vec3 direction(const SourceEntity& entity) const;

  /// Rounds a time, and cuts it to `max_mover_ms` with a warning.
  int milliseconds(const SourceEntity& entity, double seconds);

  /// `problem` follows the entity's name: "has no target".
  [[noreturn]] void fail(const SourceEntity& entity, std::string_view problem) const;
  [[noreturn]] void fail(int line, std::string_view cause) const;
  void warn(const SourceEntity& entity, std::string_view problem);
  void warn(int line, std::string_view problem);

  /// Warns of an entity that cannot work.
  void leave_out(const SourceEntity& entity, std::string_view reason);

  /// Fails when `count` of something, named in the plural, is over its limit.
  void require_at_most(const SourceEntity& entity, std::size_t count, std::size_t limit,
                       std::string_view things) const;

  template <typename Thing>
  void add_of_a_kind(const SourceEntity& entity, std::vector<Thing>& things,
                     const Thing& thing) const {
    require_at_most(entity, things.size() + 1, max_of_a_kind, "of its kind");
    things.push_back(thing);
  }

  std::vector<std::string> warnings() const;

 private:
  /// Pitch, yaw and roll, in degrees.
  Vec3d angles(const SourceEntity& entity) const;
  void count_shape(int line);

  std::string file_;
  std::deque<SourceEntity> entities_;
  Game game_ = Game::quake;
  SourceCounts counts_;
  std::optional<Box> exact_bounds_;
  std::vector<std::string> surface_names_;
  std::map<std::string, SurfaceId, std::less<>> surface_ids_;
  std::vector<std::string> warnings_;
  std::size_t warning_count_ = 0;
  std::size_t left_out_count_ = 0;
  std::size_t key_count_ = 0;
  std::size_t shape_count_ = 0;
  std::size_t triangle_count_ = 0;
  std::size_t brush_effort_ = 0;
};

}  // namespace tallyho::level
