#include "shared/map_svg/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::map_svg {
namespace {

constexpr double walkable_normal_z = 0.7;
constexpr double upright_normal_z = 0.2;
constexpr double lowest_step = 3;
constexpr double highest_step = 20;
constexpr double headroom = 48;

/// What covers a room is a roof, and not a storey, when it is this far above all that players
/// visit.
constexpr double lowest_roof = 200;
constexpr double thickest_roof = 256;

/// A wall is examined in pieces, since other solids may bury part of it.
constexpr double wall_piece_length = 8;
constexpr int max_wall_pieces = 512;

constexpr Vec3d upward{0, 0, 1};

Vec3d centre_of(const Polygon& face) {
  return std::accumulate(face.begin(), face.end(), Vec3d{}) / static_cast<double>(face.size());
}

/// The greatest height that the level's entities send a player to.
double highest_visit(std::span<const Vec3> footholds, const Geometry& geometry) {
  if (footholds.empty()) return world_extent;
  float height = -world_extent;
  for (const Vec3 foothold : footholds) height = std::max(height, foothold.z);
  for (const Teleporter& t : geometry.teleporters) height = std::max(height, t.destination.z);
  for (const Pad& pad : geometry.pads) {
    const float rise = pad.velocity.z * pad.velocity.z / (2 * MovementSettings{}.gravity);
    height = std::max(height, pad.volume.bounds.max.z + rise);
  }
  return height;
}

class FeatureFinder {
 public:
  FeatureFinder(const World& world, std::span<const Vec3> footholds, std::span<const Brush> hazards)
      : world_(world),
        hazards_(hazards),
        highest_visit_(highest_visit(footholds, world.geometry())) {
    sealed_ = !footholds.empty() && std::ranges::all_of(footholds, [&](Vec3 foothold) {
      return is_enclosed(to_double(foothold) + upward * 8);
    });
  }

  void add_solid(const Brush& brush) {
    if (brush.contents == stops_movement || brush.contents == stops_shots) return;
    for (const Polygon& face : faces_of(brush)) add_face(face, brush.bounds.min.z);
  }

  /// It is solid from both sides.
  void add_triangle(const TriangleCorners& corners) {
    const auto [a, b, c] = corners;
    const double bottom = std::min({a.z, b.z, c.z});
    add_face({to_double(a), to_double(b), to_double(c)}, bottom);
    add_face({to_double(c), to_double(b), to_double(a)}, bottom);
  }

  void add_liquid(const Liquid& liquid) {
    for (const Polygon& face : faces_of(liquid.volume)) {
      const Vec3d centre = centre_of(face);
      if (normal_of(face).z < walkable_normal_z ||
          world_.liquid_at(to_float(centre + upward)) == liquid.medium) {
        continue;
      }
      // A bank that is level with it goes on top.
      features_.push_back({Feature::Kind::liquid, face, centre.z - 0.5, liquid.medium});
    }
  }

  void add_hazard(const Brush& brush) {
    for (const Polygon& face : faces_of(brush)) {
      if (normal_of(face).z < walkable_normal_z) continue;
      features_.push_back({Feature::Kind::hazard, face, centre_of(face).z});
    }
  }

  std::vector<Feature> finish() {
    std::ranges::stable_sort(features_, {}, &Feature::height);
    return std::move(features_);
  }

 private:
  /// `bottom` is the least height of its solid.
  void add_face(const Polygon& face, double bottom) {
    const Vec3d normal = normal_of(face);
    if (normal.z > upright_normal_z) {
      add_floor(face, normal, bottom);
    } else if (normal.z > -upright_normal_z) {
      add_wall(face, normalized(horizontal(normal)));
    }
  }

  void add_floor(const Polygon& face, Vec3d normal, double bottom) {
    const Vec3d centre = centre_of(face);
    const auto is_open_towards = [&](Vec3d corner) {
      return is_open(lerp(centre, corner, 0.8) + upward) ||
             is_open(lerp(centre, corner, 0.4) + upward);
    };
    if (!is_open(centre + upward) && std::ranges::none_of(face, is_open_towards)) return;

    if (is_under_hazard(centre + upward)) return;

    const double lowest = std::ranges::min(face, {}, &Vec3d::z).z;
    if (!covers_a_room({centre.x, centre.y, bottom - 1})) {
      features_.push_back({Feature::Kind::floor, face, lowest});
    } else if (normal.z >= walkable_normal_z && lowest < highest_visit_ + lowest_roof) {
      features_.push_back({Feature::Kind::upper_floor, face, lowest});
    }
  }

  bool covers_a_room(Vec3d underside) const {
    for (int storey = 0; storey * headroom <= thickest_roof; ++storey) {
      const Vec3d point = underside - upward * (storey * headroom);
      const double ground = is_open(point) ? ground_under(point).value_or(point.z) : point.z;
      if (ground < point.z - headroom) return !is_under_hazard({point.x, point.y, ground + 1});
    }
    return false;
  }

  /// As the bottom of a pit is.
  bool is_under_hazard(Vec3d point) const {
    return std::ranges::any_of(hazards_, [&](const Brush& volume) {
      const Vec3 from = to_float(point);
      const Vec3 nearest = volume.bounds.closest_point(from);
      return horizontal(nearest) == horizontal(from) && nearest.z >= from.z &&
             volume.bounds.max.z < highest_visit_ && world_.in_sight(from, nearest);
    });
  }

  /// Marks where the face rises from a floor, which leaves doorways open.
  void add_wall(const Polygon& face, Vec3d outward) {
    const Vec3d along = cross(upward, outward);
    const auto ends = std::ranges::minmax(face, {}, [&](Vec3d p) { return dot(p, along); });
    const double span = dot(ends.max - ends.min, along);
    const int pieces =
        std::clamp(static_cast<int>(std::ceil(span / wall_piece_length)), 1, max_wall_pieces);
    const auto at = [&](double piece) { return lerp(ends.min, ends.max, piece / pieces); };

    bool continues = false;
    for (int piece = 0; piece < pieces; ++piece) {
      std::optional<Feature> foot = foot_of(face, along, at(piece + 0.5) + outward);
      if (foot && continues && features_.back().kind == foot->kind &&
          std::abs(features_.back().height - foot->height) < 1) {
        features_.back().points.back() = at(piece + 1);
      } else if (foot) {
        foot->points = {at(piece), at(piece + 1)};
        features_.push_back(*foot);
      }
      continues = foot.has_value();
    }
  }

  /// What the face is to someone who stands just before it, at `spot`.
  std::optional<Feature> foot_of(const Polygon& face, Vec3d along, Vec3d spot) const {
    double bottom = world_extent;
    double top = -world_extent;
    Vec3d from = face.back();
    for (const Vec3d to : face) {
      const double before = dot(from - spot, along);
      const double after = dot(to - spot, along);
      if ((before < 0) != (after < 0)) {
        const double z = lerp(from, to, before / (before - after)).z;
        bottom = std::min(bottom, z);
        top = std::max(top, z);
      }
      from = to;
    }
    for (const double z : {top - 1, (top + bottom) / 2, bottom + highest_step}) {
      spot.z = z;
      if (z > top || !is_open(spot)) continue;
      const std::optional<double> ground = ground_under(spot);
      if (!ground || *ground < bottom - highest_step || *ground > top - lowest_step) continue;
      const bool is_step = top - *ground <= highest_step;
      return Feature{is_step ? Feature::Kind::step : Feature::Kind::wall,
                     {},
                     std::min(top, *ground + 2 * headroom) + 1};
    }
    return std::nullopt;
  }

  std::optional<double> ground_under(Vec3d point) const {
    const Trace drop =
        world_.ray(to_float(point), to_float({point.x, point.y, -world_extent}), stops_sight);
    return drop.hit() ? std::optional<double>(drop.end.z) : std::nullopt;
  }

  /// Whether the point is in the air, and within the level's walls if it has them.
  bool is_open(Vec3d point) const {
    return !world_.is_solid(Box{}.grown(0.25F), to_float(point), stops_sight) &&
           (!sealed_ || is_enclosed(point));
  }

  bool is_enclosed(Vec3d point) const {
    // Slanted, since a ray along an axis could slip down the seam between two brushes.
    constexpr auto ways = std::to_array<Vec3>({{0.01F, 0.02F, 1},
                                               {1, 0.1F, 0.01F},
                                               {-1, -0.1F, 0.01F},
                                               {0.1F, -1, 0.01F},
                                               {-0.1F, 1, 0.01F},
                                               {0.02F, 0.01F, -1}});
    const Vec3 from = to_float(point);
    return std::ranges::none_of(ways, [&](Vec3 way) {
      return world_.in_sight(from, from + way * world_extent, stops_everything);
    });
  }

  const World& world_;
  std::span<const Brush> hazards_;
  double highest_visit_;
  bool sealed_ = false;
  std::vector<Feature> features_;
};

}  // namespace

double roof_height(const Geometry& geometry, std::span<const Vec3> footholds) {
  return highest_visit(footholds, geometry) + lowest_roof;
}

std::vector<Feature> find_features(const World& world, std::span<const Vec3> footholds,
                                   std::span<const Brush> hazards) {
  FeatureFinder surveyor(world, footholds, hazards);
  for (const Brush& brush : world.geometry().solids) surveyor.add_solid(brush);
  if (world.geometry().mesh.triangles.size() <= max_feature_triangles) {
    const SolidList& solids = world.solids();
    for (auto id = static_cast<SolidId>(world.geometry().solids.size()); id < solids.size(); ++id)
      surveyor.add_triangle(solids.corners(id));
  }
  for (const Liquid& liquid : world.geometry().liquids) surveyor.add_liquid(liquid);
  for (const Brush& brush : hazards) surveyor.add_hazard(brush);
  return surveyor.finish();
}

Vec3d normal_of(const Polygon& face) {
  Vec3d sum;
  for (std::size_t i = 2; i < face.size(); ++i) {
    sum += cross(face[i - 1] - face[0], face[i] - face[0]);
  }
  return normalized(sum);
}

}  // namespace tallyho::map_svg
