#include "server/level/picture.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "shared/map_svg/map_svg.hpp"
#include "shared/map_svg/markup.hpp"

namespace tallyho::level {
namespace {

using map_svg::MapSvg;
using map_svg::Mark;

// The page, in pixels.
constexpr double page_margin = 24;
constexpr double legend_width = 160;
constexpr double legend_row = 26;
constexpr double key_width = 128;

map_svg::Landmarks landmarks_of(const Level& level, PictureStyle style) {
  const bool with_what_moves = style == PictureStyle::annotated;
  map_svg::Landmarks landmarks{.with_movers = with_what_moves};
  const auto add = [&](Mark mark, const std::vector<Marker>& markers) {
    for (const Marker& marker : markers) landmarks.spots.push_back({mark, marker.position});
  };
  for (const Spawn& spawn : level.spawns) {
    const Mark of_team = spawn.team == Team::red ? Mark::red_spawn : Mark::blue_spawn;
    landmarks.spots.push_back({spawn.team ? of_team : Mark::spawn, spawn.position, spawn.yaw});
    landmarks.footholds.push_back(spawn.position);
  }
  if (style == PictureStyle::bare_without_farm) return landmarks;
  for (const Coop& coop : level.coops) {
    landmarks.areas.emplace_back(coop.team == Team::red ? Mark::red_coop : Mark::blue_coop,
                                 coop.bounds);
  }
  add(Mark::den, level.dens);
  if (with_what_moves) {
    add(Mark::fox, level.foxes);
    add(Mark::chicken, level.chickens);
  }
  return landmarks;
}

/// `attributes` go on the svg element.
std::string framed(const MapSvg& plan, std::string_view attributes) {
  const Box& frame = plan.frame;
  return fmt::format("<svg {} viewBox=\"{:g} {:g} {:g} {:g}\">\n{}</svg>\n", attributes,
                     frame.min.x, -frame.max.y, frame.size().x, frame.size().y, plan.svg);
}

/// A column of things, each under the last.
class Legend {
 public:
  void add_title(std::string_view title) {
    constexpr double letter_width = 0.65;
    const double fitting = legend_width / (letter_width * static_cast<double>(title.size() + 1));
    add(fmt::format(R"(<text y="18" font-size="{:.0f}" font-weight="bold">{}</text>)",
                    std::min(fitting, 22.0), map_svg::escaped(title)),
        1.7 * legend_row);
  }

  void add_mark(Mark mark) {
    add(fmt::format(R"svg(<g transform="translate(9 5) scale(1 -1)">{}</g>)svg"
                    R"(<text x="28" y="10">{}</text>)",
                    symbol_of(mark), name_of(mark)),
        legend_row);
  }

  void add_heights(const Box& frame) {
    constexpr int shades = 16;
    std::string key = R"(<text y="20">Floor height</text>)";
    for (int i = 0; i < shades; ++i) {
      key += fmt::format(R"(<rect x="{:g}" y="28" width="{:g}" height="12" fill="{}"/>)",
                         i * key_width / shades, key_width / shades,
                         map_svg::height_colour(i / (shades - 1.0)));
    }
    key += fmt::format(R"(<text y="56">{}</text><text x="{:g}" y="56" text-anchor="end">{}</text>)",
                       std::lround(frame.min.z), key_width, std::lround(frame.max.z));
    add(key, 3 * legend_row);
  }

  void add_scale(double units_per_pixel) {
    const double units = std::exp2(std::floor(std::log2(key_width * units_per_pixel)));
    add(fmt::format(R"(<path d="M1 4v6h{:.1f}v-6" fill="none" stroke="currentColor"/>)"
                    R"(<text y="28">{:g} units</text>)",
                    units / units_per_pixel, units),
        1.5 * legend_row);
  }

  const std::string& svg() const { return svg_; }
  double height() const { return height_; }

 private:
  void add(std::string_view part, double height) {
    svg_ += fmt::format("<g transform=\"translate(0 {:.0f})\">{}</g>\n", height_, part);
    height_ += height;
  }

  std::string svg_;
  double height_ = 0;
};

std::string page_with(const MapSvg& plan, std::string_view title) {
  Legend legend;
  legend.add_title(title);
  for (std::size_t i = 0; i < count_of<Mark>; ++i) {
    if (plan.uses[i]) legend.add_mark(static_cast<Mark>(i));
  }
  legend.add_heights(plan.frame);
  legend.add_scale(plan.units_per_pixel());

  const double width = plan.frame.size().x / plan.units_per_pixel();
  const double height = plan.frame.size().y / plan.units_per_pixel();
  const std::string place = fmt::format(R"(x="{0:g}" y="{0:g}" width="{1:.0f}" height="{2:.0f}")",
                                        page_margin, width, height);
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">
<title>{2}</title>
<rect width="100%" height="100%" fill="#f7f4ec"/>
{3}<g transform="translate({4:.0f} {5:g})" font-family="sans-serif" font-size="13" color="#2b2f2a" fill="currentColor">
{6}</g>
</svg>
)svg",
      width + legend_width + 3 * page_margin, std::max(height, legend.height()) + 2 * page_margin,
      map_svg::escaped(title), framed(plan, place), width + 2 * page_margin, page_margin,
      legend.svg());
}

}  // namespace

std::string draw_picture(const Level& level, const World& world, PictureStyle style) {
  const MapSvg plan = draw_plan(world, landmarks_of(level, style));
  if (style == PictureStyle::annotated) return page_with(plan, level.name);
  return framed(plan, R"(xmlns="http://www.w3.org/2000/svg")");
}

Overlay overlay_of(const Geometry& geometry) {
  Overlay overlay;
  std::set<Mark> marks;
  for (const Mover& mover : geometry.movers) {
    const Mark mark = map_svg::mark_of(geometry.actuators[mover.actuator].kind);
    overlay.movers.push_back({colour_of(mark), map_svg::outlines_of(mover)});
    marks.insert(mark);
  }
  for (const Liquid& liquid : geometry.liquids) marks.insert(map_svg::mark_of(liquid.medium));
  if (!geometry.ladders.empty()) marks.insert(Mark::ladder);
  for (const Mark mark : marks) overlay.legend.push_back({name_of(mark), colour_of(mark)});
  return overlay;
}

}  // namespace tallyho::level
