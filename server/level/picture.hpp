// A picture of a level from above, as SVG.
#pragma once

#include <string>

#include "server/level/level.hpp"
#include "shared/sim/collision/polygon.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::level {

enum class PictureStyle {
  /// A page with a title, a legend and a scale.
  annotated,
  /// To draw over: no page, text, animals or movers. The world's (x, y) is its (x, -y).
  bare,
  /// The same, without the coops and dens, for a mode that has no use for them.
  bare_without_farm,
};

/// A plan of the level from above, as SVG. The geometry is taken from `world`.
std::string draw_picture(const Level& level, const World& world,
                         PictureStyle style = PictureStyle::annotated);

/// What a view adds to the bare plan.
struct Overlay {
  struct Shape {
    std::string_view colour;
    std::vector<Polygon> outlines;  ///< at an offset of zero
  };
  struct Key {
    std::string_view name;
    std::string_view colour;
  };

  std::vector<Shape> movers;
  std::vector<Key> legend;  ///< of the movers, liquids and ladders that there are
};

Overlay overlay_of(const Geometry& geometry);

}  // namespace tallyho::level
