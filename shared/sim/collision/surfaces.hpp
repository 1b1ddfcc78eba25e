// Which faces of a level's solids are drawn, and with what. No movement depends on it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tallyho {

constexpr std::size_t max_surfaces = 4096;
constexpr std::size_t max_surface_name_bytes = 127;

/// An index into Surfaces::names.
using SurfaceId = std::uint16_t;

constexpr SurfaceId no_surface = 0xFFFF;

struct DrawnFace {
  std::uint32_t solid = 0;
  std::uint16_t side = 0;  ///< as `side_of` numbers them
  SurfaceId surface = 0;

  friend bool operator==(const DrawnFace&, const DrawnFace&) = default;
};

/// A face that is not listed is sky, clip or the like.
struct Surfaces {
  std::vector<std::string> names;  ///< of textures or materials
  std::vector<DrawnFace> faces;    ///< in order of solid
  /// One for each triangle of the mesh: no_surface where it is not drawn.
  std::vector<SurfaceId> triangles;
  /// One list for each mover, which numbers its own solids from 0.
  std::vector<std::vector<DrawnFace>> movers;

  friend bool operator==(const Surfaces&, const Surfaces&) = default;
};

}  // namespace tallyho
