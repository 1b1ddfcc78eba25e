// The parts of a level's picture that are drawn in the world's coordinates, as pieces of SVG.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "shared/sim/collision/polygon.hpp"
#include "shared/sim/collision/world.hpp"
#include "shared/util/names.hpp"

namespace tallyho::map_svg {

/// How wide or tall a plan is meant to be shown. Lines and marks are sized for it.
constexpr double plan_pixels = 960;

enum class Mark {
  red_spawn,
  blue_spawn,
  spawn,
  red_coop,
  blue_coop,
  vault,
  landing,
  pad,
  teleporter,
  hazard,
  den,
  fox,
  chicken,
  water,
  slime,
  lava,
  ladder,
  door,
  lift,
  button,
  platform,
};

constexpr auto names_of(Mark) {
  return std::to_array<std::string_view>(
      {"Red spawn", "Blue spawn", "Spawn",  "Red coop", "Blue coop", "Vault",   "Vault landing",
       "Jump pad",  "Teleporter", "Deadly", "Fox den",  "Fox",       "Chicken", "Water",
       "Slime",     "Lava",       "Ladder", "Door",     "Lift",      "Button",  "Moving platform"});
}

/// Of a liquid or a ladder.
Mark mark_of(Medium medium);
Mark mark_of(ActuatorKind kind);
std::string_view colour_of(Mark mark);

/// What a level holds besides its geometry. A client knows little of it.
struct Landmarks {
  struct Spot {
    Mark mark;
    Vec3 position;
    Angle yaw = 0;
  };

  std::vector<Vec3> footholds;  ///< places where players are known to stand
  std::vector<std::pair<Mark, Box>> areas;
  std::vector<Spot> spots;
  bool with_movers = true;  ///< where they start; without, for a view that moves them
};

struct MapSvg {
  std::string svg;  ///< the world's (x, y) is its (x, -y)
  Box frame;        ///< what it covers; z spans the heights of its floors
  std::array<bool, count_of<Mark>> uses{};

  double units_per_pixel() const;
};

MapSvg draw_plan(const World& world, const Landmarks& landmarks);

/// What a mover covers, seen from above, at an offset of zero.
std::vector<Polygon> outlines_of(const Mover& mover);

/// About 16 units across, around the origin, with Y up.
std::string symbol_of(Mark mark);

/// The colour of a floor, from 0 for the lowest to 1 for the highest.
std::string height_colour(double share, double light = 1);

}  // namespace tallyho::map_svg
