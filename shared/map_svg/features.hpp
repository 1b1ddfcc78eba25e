// Finds the floors and walls that a picture of a level shows.
#pragma once

#include <vector>

#include "shared/sim/collision/brush_builder.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::map_svg {

/// One part of a level as it is seen from above.
struct Feature {
  enum class Kind {
    floor,
    upper_floor,  ///< with room to walk beneath it
    hazard,
    liquid,
    step,
    wall,
  };

  Kind kind = Kind::floor;
  Polygon points;               ///< a step or a wall has two
  double height = 0;            ///< decides what is drawn over what
  Medium medium = Medium::air;  ///< of a liquid
};

/// A mesh with more triangles is left out of the features, and drawn as a relief.
constexpr std::size_t max_feature_triangles = 30'000;

/// Above this height are only roofs.
double roof_height(const Geometry& geometry, std::span<const Vec3> footholds);

/// What a plan of the level shows, from the lowest to the highest. Left out are roofs, clip, the
/// outside of a sealed level, and faces that other solids bury. `footholds` are places where
/// players are known to stand, which tell the inside from the outside.
std::vector<Feature> find_features(const World& world, std::span<const Vec3> footholds,
                                   std::span<const Brush> hazards);

Vec3d normal_of(const Polygon& face);

}  // namespace tallyho::map_svg
