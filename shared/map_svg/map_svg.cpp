#include "shared/map_svg/map_svg.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "shared/map_svg/features.hpp"
#include "shared/map_svg/relief.hpp"

namespace tallyho::map_svg {
namespace {

constexpr std::string_view ink = "#2b2f2a";

/// In the order of Mark.
constexpr auto mark_colours = std::to_array<std::string_view>(
    {"#d63b30", "#2470d6", "#3d4450", "#d63b30", "#2470d6", "#f2b705", "#fff3c4",
     "#00a3b4", "#9147d1", "#6e2a26", "#5c3a21", "#f07416", "#ffffff", "#4b9fdb",
     "#6fbf1f", "#f0500f", "#8a5a1c", "#c2338f", "#0b8f7a", "#e0a400", "#5560d8"});
static_assert(mark_colours.size() == count_of<Mark>);

/// A mover of more solids is drawn as its box.
constexpr std::size_t max_outlined_solids = 32;

/// From the north-west.
double light_on(Vec3d normal, double contrast) { return 1 + contrast * (normal.y - normal.x); }

std::string path_through(const Polygon& points) {
  std::string path;
  for (const Vec3d p : points)
    path += fmt::format("{}{:.6g} {:.6g}", path.empty() ? 'M' : 'L', std::round(p.x * 2) / 2,
                        std::round(p.y * 2) / 2);
  return points.size() > 2 ? path + 'Z' : path;
}

std::string area(Mark mark, const Box& box, double line_width) {
  return fmt::format(R"(<rect x="{:g}" y="{:g}" width="{:g}" height="{:g}" fill="{}" )"
                     R"(fill-opacity=".45" stroke="{}" stroke-width="{:.3g}"/>)",
                     box.min.x, box.min.y, box.size().x, box.size().y, colour_of(mark),
                     colour_of(mark), line_width);
}

void extend(std::optional<Box>& box, const Polygon& points) {
  for (const Vec3d point : points) {
    const Box spot{to_float(point), to_float(point)};
    box = box.value_or(spot).merged(spot);
  }
}

/// Around the floors, but not far into a plain that runs out to the horizon.
Box frame_of(const std::vector<Feature>& features, const std::optional<Relief>& relief) {
  constexpr float max_plain = 2048;
  std::optional<Box> floors;
  std::optional<Box> walls;
  for (const Feature& feature : features) {
    if (feature.kind == Feature::Kind::wall) extend(walls, feature.points);
    if (feature.kind == Feature::Kind::floor || feature.kind == Feature::Kind::upper_floor) {
      extend(floors, feature.points);
    }
  }
  if (relief) {
    floors = floors.value_or(relief->bounds).merged(relief->bounds);
    walls = walls.value_or(relief->bounds).merged(relief->bounds);
  }
  if (!floors) return Box{}.grown(64);
  const Box near_walls = walls.value_or(*floors).grown(max_plain);
  const Box frame{near_walls.closest_point(floors->min), near_walls.closest_point(floors->max)};
  constexpr Vec3 border{32, 32, 0};
  return {frame.min - border, frame.max + border};
}

class MapPainter {
 public:
  explicit MapPainter(const Box& frame) : plan_{.frame = frame}, pixel_(plan_.units_per_pixel()) {}

  void paint(const Feature& feature) {
    const std::string path = path_through(feature.points);
    if (feature.kind == Feature::Kind::hazard) {
      plan_.uses[index_of(Mark::hazard)] = true;
      add(fmt::format(R"(<path d="{}" fill="{}" opacity=".85"/>)", path, colour_of(Mark::hazard)));
    } else if (feature.kind == Feature::Kind::liquid) {
      plan_.uses[index_of(mark_of(feature.medium))] = true;
      add(fmt::format(R"(<path d="{}" fill="{}" opacity=".75"/>)", path,
                      colour_of(mark_of(feature.medium))));
    } else if (feature.points.size() == 2) {
      add(fmt::format(R"(<path d="{}" stroke="{}" stroke-width="{:.3g}"/>)", path, ink,
                      pixel_ * (feature.kind == Feature::Kind::wall ? 1.6 : 0.5)));
    } else if (feature.kind == Feature::Kind::upper_floor) {
      add(fmt::format(R"(<path d="{}" fill="{}" opacity=".7"/>)", path, fill_for(feature)));
    } else {
      // The outline hides the hairlines between neighbours.
      add(fmt::format(R"(<path d="{0}" fill="{1}" stroke="{1}"/>)", path, fill_for(feature)));
    }
  }

  /// Each run of cells of one colour is a line, and each colour is a path.
  void paint(const Relief& relief) {
    std::map<std::string, std::string> paths;
    for (int row = 0; row < relief.rows; ++row) {
      std::string colour;
      int start = 0;
      for (int column = 0; column <= relief.columns; ++column) {
        const auto& cell =
            column < relief.columns ? relief.cells[row * relief.columns + column] : std::nullopt;
        std::string next = cell ? colour_for(*cell) : "";
        if (next == colour) continue;
        if (!colour.empty()) paths[colour] += fmt::format("M{} {}h{}", start, row, column - start);
        colour = std::move(next);
        start = column;
      }
    }
    // Smoothed edges would let the page show between the cells.
    add(fmt::format(R"svg(<g transform="translate({:g} {:g}) scale({:g})" stroke-width="1.05" )svg"
                    R"(stroke-linecap="butt" shape-rendering="crispEdges">)",
                    relief.bounds.min.x, relief.bounds.min.y + relief.cell_size / 2,
                    relief.cell_size));
    for (const auto& [colour, path] : paths)
      add(fmt::format(R"(<path d="{}" stroke="{}"/>)", path, colour));
    add("</g>");
  }

  /// Where it starts, with the way that it goes.
  void paint(const Mover& mover, Mark mark) {
    plan_.uses[index_of(mark)] = true;
    std::string path;
    for (Polygon& outline : outlines_of(mover)) {
      for (Vec3d& corner : outline) corner += to_double(mover.path.front().offset);
      path += path_through(outline);
    }
    add(fmt::format(R"(<path d="{0}" fill="{1}" fill-opacity=".6" stroke="{1}" )"
                    R"(stroke-width="{2:.3g}"/>)",
                    path, colour_of(mark), 2 * pixel_));
    if (mark != Mark::platform) return;
    const Vec3 centre = bounds_of(mover.solids).centre();
    Polygon way;
    for (const Keyframe& keyframe : mover.path) way.push_back(to_double(centre + keyframe.offset));
    paint_dashes(mark, way);
  }

  void paint_triggers(const Geometry& geometry) {
    for (const Vault& vault : geometry.vaults) {
      for (const LandingZone& zone : vault.zones) paint(Mark::landing, zone.bounds);
    }
    for (const Vault& vault : geometry.vaults) paint(Mark::vault, vault.trigger);
    for (const Pad& pad : geometry.pads) {
      const Vec3 from = pad.volume.bounds.centre();
      const float seconds = static_cast<float>(pad.flight_ms) / 1000;
      paint_route(Mark::pad, from, from + pad.velocity * seconds);
    }
    for (const Teleporter& teleporter : geometry.teleporters) {
      paint_route(Mark::teleporter, teleporter.volume.bounds.centre(), teleporter.destination);
    }
  }

  void paint(Mark mark, const Box& box) {
    plan_.uses[index_of(mark)] = true;
    add(area(mark, box, mark == Mark::red_coop || mark == Mark::blue_coop ? 1.5 * pixel_ : 0));
  }

  void paint(Mark mark, Vec3 at, Angle yaw = 0) {
    plan_.uses[index_of(mark)] = true;
    add(fmt::format(
        R"svg(<g transform="translate({:.0f} {:.0f}) rotate({:.0f}) scale({:.3g})">{}</g>)svg",
        at.x, at.y, to_degrees(yaw), pixel_, symbol_of(mark)));
  }

  MapSvg finish() {
    plan_.svg = fmt::format(R"svg(<g transform="scale(1 -1)" stroke-width="{:.3g}" )svg"
                            R"(stroke-linecap="round" stroke-linejoin="round">)"
                            "\n{}</g>\n",
                            0.6 * pixel_, plan_.svg);
    return std::move(plan_);
  }

 private:
  void paint_dashes(Mark mark, const Polygon& points) {
    add(fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{:.3g}" )"
                    R"(stroke-dasharray="{:.3g}"/>)",
                    path_through(points), colour_of(mark), 1.3 * pixel_, 4 * pixel_));
  }

  /// In few enough shades that neighbours often share one.
  std::string colour_for(const Relief::Cell& cell) {
    if (cell.medium != Medium::air) {
      plan_.uses[index_of(mark_of(cell.medium))] = true;
      return std::string(colour_of(mark_of(cell.medium)));
    }
    const auto in_steps = [](double value, double steps) {
      return std::round(value * steps) / steps;
    };
    return height_colour(in_steps(share_of(cell.height), 24),
                         in_steps(light_on(to_double(cell.normal), 0.25), 40));
  }

  void paint_route(Mark mark, Vec3 from, Vec3 to) {
    paint_dashes(mark, {to_double(from), to_double(to)});
    add(fmt::format(R"(<circle cx="{:.0f}" cy="{:.0f}" r="{:.3g}" fill="{}"/>)", to.x, to.y,
                    3 * pixel_, colour_of(mark)));
    paint(mark, from);
  }

  /// A colour by height, and lit; for a long slope, a gradient.
  std::string fill_for(const Feature& floor) {
    const Vec3d normal = normal_of(floor.points);
    const double light = light_on(normal, 0.12);
    const auto [low, high] = std::ranges::minmax(floor.points, {}, &Vec3d::z);
    if (share_of(high.z) - share_of(low.z) < 0.1)
      return height_colour(share_of((low.z + high.z) / 2), light);

    const Vec3d uphill = -normalized(horizontal(normal));
    const Vec3d top = low + uphill * dot(high - low, uphill);
    std::string stops;
    for (const double offset : {0.0, 0.33, 0.67, 1.0}) {
      stops += fmt::format(R"(<stop offset="{}" stop-color="{}"/>)", offset,
                           height_colour(share_of(std::lerp(low.z, high.z, offset)), light));
    }
    add(fmt::format(R"(<linearGradient id="slope{}" gradientUnits="userSpaceOnUse" x1="{:.0f}" )"
                    R"(y1="{:.0f}" x2="{:.0f}" y2="{:.0f}">{}</linearGradient>)",
                    ++slopes_, low.x, low.y, top.x, top.y, stops));
    return fmt::format("url(#slope{})", slopes_);
  }

  double share_of(double z) const {
    return (z - plan_.frame.min.z) / std::max(plan_.frame.size().z, 1.0F);
  }

  void add(std::string_view element) { plan_.svg.append(element).append("\n"); }

  MapSvg plan_;
  double pixel_;
  int slopes_ = 0;
};

}  // namespace

Mark mark_of(Medium medium) {
  assert(medium != Medium::air);
  constexpr std::array marks{Mark::water, Mark::slime, Mark::lava, Mark::ladder};
  return marks[index_of(medium) - index_of(Medium::water)];
}

Mark mark_of(ActuatorKind kind) {
  switch (kind) {
    case ActuatorKind::door: return Mark::door;
    case ActuatorKind::lift: return Mark::lift;
    case ActuatorKind::button: return Mark::button;
    default: return Mark::platform;
  }
}

std::string_view colour_of(Mark mark) { return mark_colours[index_of(mark)]; }

std::vector<Polygon> outlines_of(const Mover& mover) {
  const std::array box{Brush{bounds_of(mover.solids)}};
  const bool is_simple = mover.solids.size() <= max_outlined_solids;
  std::vector<Polygon> outlines;
  for (const Brush& solid : is_simple ? std::span<const Brush>(mover.solids) : box) {
    for (Polygon& face : faces_of(solid)) {
      if (normal_of(face).z > 0.1) outlines.push_back(std::move(face));
    }
  }
  return outlines;
}

double MapSvg::units_per_pixel() const {
  return std::max({frame.size().x, frame.size().y, 1.0F}) / plan_pixels;
}

MapSvg draw_plan(const World& world, const Landmarks& landmarks) {
  const Geometry& geometry = world.geometry();
  std::vector<Brush> hazards;
  for (const HurtVolume& hurt : geometry.hurt_volumes) {
    if (hurt.damage > 0) hazards.push_back(hurt.volume);
  }
  std::vector<Feature> features = find_features(world, landmarks.footholds, hazards);
  std::optional<Relief> relief;
  if (geometry.mesh.triangles.size() > max_feature_triangles) {
    relief = sample_relief(world, static_cast<float>(roof_height(geometry, landmarks.footholds)));
    // The relief has them within their banks.
    std::erase_if(features, [](const Feature& it) { return it.kind == Feature::Kind::liquid; });
  }

  MapPainter painter(frame_of(features, relief));
  if (relief) {
    // Its rays have met the floors too, so these show only beyond it.
    const auto is_floor = [](const Feature& it) { return it.kind == Feature::Kind::floor; };
    for (const Feature& feature : features) {
      if (is_floor(feature)) painter.paint(feature);
    }
    std::erase_if(features, is_floor);
    painter.paint(*relief);
  }
  for (const Feature& feature : features) painter.paint(feature);
  for (const Mover& mover : geometry.movers) {
    if (landmarks.with_movers)
      painter.paint(mover, mark_of(geometry.actuators[mover.actuator].kind));
  }
  for (const Brush& ladder : geometry.ladders) painter.paint(Mark::ladder, ladder.bounds.centre());
  for (const auto& [mark, box] : landmarks.areas) painter.paint(mark, box);
  painter.paint_triggers(geometry);
  for (const auto& [mark, position, yaw] : landmarks.spots) painter.paint(mark, position, yaw);
  return painter.finish();
}

std::string symbol_of(Mark mark) {
  const auto shape = [mark](std::string_view path, std::string_view outline) {
    return fmt::format(R"(<path d="{}" fill="{}" stroke="{}" stroke-width="1"/>)", path,
                       colour_of(mark), outline);
  };
  constexpr std::string_view disc = "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0";
  switch (mark) {
    case Mark::red_spawn:
    case Mark::blue_spawn:
    case Mark::spawn: return shape("M7 0L-5 4.5L-2.5 0L-5-4.5Z", "#fff");
    case Mark::pad:
      return shape(disc, "#fff") + shape("M-3.5 0L0 3.5L3.5 0M-3.5-3.5L0 0L3.5-3.5", "#fff");
    case Mark::teleporter: return shape(disc, "#fff") + shape("M0 4L4 0L0-4L-4 0Z", "#fff");
    case Mark::den: return shape("M-9-6V0a9 9 0 0 0 18 0V-6H4V-1a4 4 0 0 1-8 0V-6Z", "#fff");
    case Mark::fox: return shape("M0-7L7 0L6 7L2.5 3H-2.5L-6 7L-7 0Z", ink);
    case Mark::chicken:
      return shape("M-6 4L-3 1H0a3 3.5 0 0 0 5 3L7 2.5L5 1a5 6 0 0 0-10.5-1Z", ink);
    case Mark::ladder:
      return shape("M-5-7H5V7H-5Z", "none") + shape("M-3-7V7M3-7V7M-3-4H3M-3 0H3M-3 4H3", "#fff");
    case Mark::water:
    case Mark::slime:
    case Mark::lava:
    case Mark::hazard: return shape("M-7-7H7V7H-7Z", "none");
    default: return area(mark, Box{}.grown(7), 1);
  }
}

std::string height_colour(double share, double light) {
  constexpr auto ramp =
      std::to_array<Vec3d>({{143, 181, 124}, {196, 207, 142}, {233, 214, 160}, {214, 165, 120}});
  const double place = std::clamp(share, 0.0, 1.0) * (ramp.size() - 1);
  const std::size_t lower = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
  const Vec3d colour = lerp(ramp[lower], ramp[lower + 1], place - static_cast<double>(lower));
  const auto channel = [&](int i) { return static_cast<int>(std::min(colour[i] * light, 255.0)); };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

}  // namespace tallyho::map_svg
