#include "client-stub/library/level_mesh.hpp"

#include <algorithm>

#include "shared/sim/collision/brush_builder.hpp"
#include "shared/sim/collision/brush_tree.hpp"

namespace tallyho::client {
namespace {

/// In tests of a point against a plane: a few seconds' worth. Past half of it, nothing more is
/// hidden, which leaves enough for the largest level that a server can load.
constexpr Effort max_mesh_effort = 600'000'000;
constexpr std::size_t max_triangles = 2'000'000;

/// A face with more solids about it, or that they cut into more pieces, is drawn whole.
constexpr std::size_t max_neighbours = 1024;
constexpr std::size_t max_pieces = 256;

/// Making a polygon takes about as long as this many tests.
constexpr Effort polygon_effort = 64;

HalfSpace flipped(const HalfSpace& side) { return {-side.normal, -side.distance}; }

/// How far rounding to floats may have moved the brush's planes.
double slack_of(const Brush& brush) {
  const Vec3d reach = to_double(Box{-brush.bounds.min, -brush.bounds.min}.merged(brush.bounds).max);
  return std::max({reach.x, reach.y, reach.z, 256.0}) / world_extent * rounding_slack;
}

/// Drops the corners that lie in line with their neighbours, which bevels leave behind.
void simplify(Polygon& polygon, double slack) {
  for (std::size_t i = 0; i < polygon.size() && polygon.size() >= 3;) {
    const Vec3d before = polygon[(i + polygon.size() - 1) % polygon.size()];
    const Vec3d chord = polygon[(i + 1) % polygon.size()] - before;
    if (length(cross(chord, polygon[i] - before)) > slack * length(chord)) {
      ++i;
    } else {
      polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

/// A mesh's triangle is a brush with next to no inside. Two that are back to back would each seem
/// to hide the other.
bool is_thin(const Brush& brush) {
  constexpr double thin = 2 * triangle_thickness;
  const Vec3 size = brush.bounds.size();
  if (std::min({size.x, size.y, size.z}) < thin) return true;
  const auto& planes = brush.planes;
  return planes.size() >= 2 && planes[0].normal == -planes[1].normal &&
         planes[0].distance + planes[1].distance < thin;
}

/// As ranges::equal_range, which clang 14 cannot compile with libstdc++ 12.
template <typename Item>
std::span<const Item> items_with(const std::vector<Item>& sorted, auto field, std::size_t value) {
  return {std::ranges::lower_bound(sorted, value, {}, field),
          std::ranges::upper_bound(sorted, value, {}, field)};
}

std::span<const DrawnFace> faces_of_solid(const Surfaces& surfaces, std::size_t solid) {
  return items_with(surfaces.faces, &DrawnFace::solid, solid);
}

class MeshBuilder {
 public:
  MeshBuilder(const World& world, const std::optional<Surfaces>& surfaces)
      : world_(world), solids_(world.geometry().solids), surfaces_(surfaces) {}

  std::optional<LevelMesh> build() {
    if (surfaces_ ? !add_listed_faces() : !add_every_face()) return std::nullopt;
    std::ranges::stable_sort(mesh_.triangles, {}, &MeshTriangle::surface);
    for (const std::string& name : surfaces_ ? surfaces_->names : std::vector<std::string>(1)) {
      const auto own = items_with(mesh_.triangles, &MeshTriangle::surface, mesh_.surfaces.size());
      mesh_.surfaces.push_back(
          {name, static_cast<std::size_t>(own.data() - mesh_.triangles.data()), own.size()});
    }
    return std::move(mesh_);
  }

 private:
  /// A solid that can hide a part of the face in hand.
  struct Occluder {
    const Brush* brush = nullptr;
    /// It has another surface in the face's own plane, which would flicker against it.
    bool overdraws = false;
  };

  bool add_listed_faces() {
    return std::ranges::all_of(surfaces_->faces, [this](DrawnFace face) { return add_face(face); });
  }

  bool add_every_face() {
    for (std::uint32_t solid = 0; solid < solids_.size(); ++solid) {
      const std::size_t sides = std::min<std::size_t>(side_count(solids_[solid]), 65535);
      for (std::uint16_t side = 0; side < sides; ++side) {
        if (!add_face({solid, side})) return false;
      }
    }
    return true;
  }

  /// False once it is over a limit.
  bool add_face(DrawnFace face) {
    const HalfSpace plane = side_of(solids_[face.solid], face.side);
    std::vector<Polygon> pieces{polygon_of(solids_[face.solid], face.side)};
    if (pieces.front().size() >= 3) {
      find_occluders(face, plane, pieces.front());
      for (const Occluder& occluder : occluders_) {
        if (occluder.overdraws) subtract(pieces, *occluder.brush);
      }
      for (const Polygon& piece : pieces) {
        if (!is_hidden(piece)) add_triangles(piece, to_float(plane.normal), face.surface);
      }
    }
    return effort_ <= max_mesh_effort && mesh_.triangles.size() <= max_triangles;
  }

  Polygon polygon_of(const Brush& brush, std::size_t own) {
    const HalfSpace plane = side_of(brush, own);
    const double slack = slack_of(brush);
    Polygon polygon = sheet_on(plane);
    effort_ += polygon_effort;
    for (std::size_t number = 0; number < side_count(brush) && !polygon.empty(); ++number) {
      if (effort_ > max_mesh_effort) return {};
      effort_ += 4 + polygon.size();
      HalfSpace side = side_of(brush, number);
      if (number == own || !any_above(side, polygon, slack)) continue;
      // At a shallow angle, a plane's rounding would move its cut a long way, and open a gap.
      if (std::abs(dot(side.normal, plane.normal)) > 0.9) side.distance += slack;
      effort_ += 4 * polygon.size();
      clip_polygon(polygon, side, scratch_);
    }
    simplify(polygon, 2 * slack);
    return polygon;
  }

  void find_occluders(DrawnFace face, const HalfSpace& plane, const Polygon& polygon) {
    occluders_.clear();
    if (!may_hide()) return;
    Box bounds{to_float(polygon[0]), to_float(polygon[0])};
    for (const Vec3d corner : polygon) bounds = bounds.merged({to_float(corner), to_float(corner)});
    neighbours_.clear();
    const bool is_crowded = world_.tree().any_about(bounds, effort_, [this](SolidId id) {
      ++effort_;
      if (world_.solids().is_brush(id)) neighbours_.push_back(id);
      return neighbours_.size() > max_neighbours;
    });
    if (is_crowded) return;
    // The tree's order would make the pieces depend on the standard library.
    std::ranges::sort(neighbours_);
    for (const SolidId other : neighbours_) {
      if (const auto occluder = as_occluder(solids_[other], face, plane, polygon))
        occluders_.push_back(*occluder);
    }
  }

  std::optional<Occluder> as_occluder(const Brush& other, DrawnFace face, const HalfSpace& plane,
                                      const Polygon& polygon) {
    const auto solid = static_cast<std::size_t>(&other - solids_.data());
    effort_ += sides_of_a_box;
    // Sky and clip hide nothing, as they are not drawn themselves.
    if (solid == face.solid || is_thin(other) || !may_hide() ||
        (surfaces_ && faces_of_solid(*surfaces_, solid).empty())) {
      return std::nullopt;
    }
    Occluder occluder{&other};
    for (std::size_t number = 0; number < side_count(other); ++number) {
      const HalfSpace side = side_of(other, number);
      effort_ += 4 + polygon.size();
      if (any_above(flipped(side), polygon, rounding_slack)) continue;
      // The face is nowhere behind this side, so it can only touch.
      if (any_above(side, polygon, rounding_slack)) return std::nullopt;
      if (dot(side.normal, plane.normal) < 0) continue;
      // Of two faces in one plane, the later is drawn.
      const std::optional<SurfaceId> surface = surface_of(solid, number);
      if (solid < face.solid || !surface) return std::nullopt;
      occluder.overdraws = *surface != face.surface;
    }
    return occluder;
  }

  std::optional<SurfaceId> surface_of(std::size_t solid, std::size_t side) {
    if (!surfaces_) return SurfaceId{0};
    const auto faces = faces_of_solid(*surfaces_, solid);
    effort_ += faces.size();
    const auto face = std::ranges::find(faces, side, &DrawnFace::side);
    return face != faces.end() ? std::optional(face->surface) : std::nullopt;
  }

  bool is_hidden(const Polygon& piece) {
    if (occluders_.empty()) return false;
    std::vector<Polygon> rest{piece};
    for (const Occluder& occluder : occluders_) subtract(rest, *occluder.brush);
    return rest.empty();
  }

  /// Leaves the parts that are outside the brush.
  void subtract(std::vector<Polygon>& pieces, const Brush& brush) {
    if (pieces.size() > max_pieces) return;
    std::vector<Polygon> outside;
    for (Polygon& piece : pieces) {
      const std::size_t earlier = outside.size();
      if (may_hide() && split_off(piece, brush, outside)) continue;
      outside.resize(earlier);
      outside.push_back(std::move(piece));
    }
    pieces = std::move(outside);
  }

  /// Appends the parts of `piece` that are outside the brush, and returns whether any is inside.
  bool split_off(Polygon piece, const Brush& brush, std::vector<Polygon>& outside) {
    effort_ += polygon_effort;
    for (std::size_t number = 0; number < side_count(brush); ++number) {
      const HalfSpace side = side_of(brush, number);
      effort_ += 4 + piece.size();
      if (!any_above(side, piece, rounding_slack)) continue;
      if (!any_above(flipped(side), piece, rounding_slack) || !may_hide()) return false;
      effort_ += polygon_effort + 8 * piece.size();
      clip_polygon(outside.emplace_back(piece), flipped(side), scratch_);
      if (is_sliver(outside.back(), rounding_slack / 2)) outside.pop_back();
      clip_polygon(piece, side, scratch_);
    }
    return !is_sliver(piece, rounding_slack / 2);
  }

  void add_triangles(const Polygon& polygon, Vec3 normal, SurfaceId surface) {
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      const std::array corners{to_float(polygon[0]), to_float(polygon[i - 1]),
                               to_float(polygon[i])};
      // Rounding can flatten a sliver, or turn it over.
      if (dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal) > 0)
        mesh_.triangles.push_back({corners, normal, surface});
    }
  }

  bool may_hide() const { return effort_ <= max_mesh_effort / 2; }

  const World& world_;
  const std::vector<Brush>& solids_;
  const std::optional<Surfaces>& surfaces_;
  LevelMesh mesh_;
  Effort effort_ = 0;
  std::vector<Occluder> occluders_;  ///< of the face in hand

  // Kept only for their memory.
  std::vector<SolidId> neighbours_;
  Polygon scratch_;
};

}  // namespace

std::optional<LevelMesh> build_level_mesh(const World& world,
                                          const std::optional<Surfaces>& surfaces) {
  return MeshBuilder(world, surfaces).build();
}

SurfaceTrace sweep_surfaces(const World& world, const std::optional<Surfaces>& surfaces,
                            const Box& hull, Vec3 from, Vec3 to) {
  Sweep sweep(hull, from, to);
  world.offer_solids(sweep);
  const Trace trace = sweep.trace();
  if (!trace.hit() || trace.started_solid) return {trace};
  if (!surfaces) return {trace, 0};
  const SolidId met = sweep.first_met();
  if (!world.solids().is_brush(met)) return {trace};
  const Brush& solid = world.solids().brush(met);
  for (const DrawnFace& face : faces_of_solid(*surfaces, met)) {
    if (length_squared(side_of(solid, face.side).normal - to_double(trace.normal)) < 1e-10)
      return {trace, face.surface};
  }
  return {trace};
}

}  // namespace tallyho::client
