#include "shared/map_svg/map_svg.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "shared/map_svg/features.hpp"

namespace tallyho::map_svg {
namespace {

constexpr std::string_view ink = "#2b2f2a";

/// In the order of Mark.
constexpr auto mark_colours = std::to_array<std::string_view>(
    {"#d63b30", "#2470d6", "#3d4450", "#d63b30", "#2470d6", "#f2b705", "#fff3c4", "#00a3b4",
     "#9147d1", "#6e2a26", "#5c3a21", "#f07416", "#ffffff"});

std::string_view colour_of(Mark mark) { return mark_colours[index_of(mark)]; }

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
Box frame_of(const std::vector<Feature>& features) {
  constexpr float max_plain = 2048;
  std::optional<Box> floors;
  std::optional<Box> walls;
  for (const Feature& feature : features) {
    if (feature.kind == Feature::Kind::wall) extend(walls, feature.points);
    if (feature.points.size() > 2 && feature.kind != Feature::Kind::hazard) {
      extend(floors, feature.points);
    }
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
  void paint_route(Mark mark, Vec3 from, Vec3 to) {
    add(fmt::format(R"(<path d="{}" stroke="{}" stroke-width="{:.3g}" stroke-dasharray="{:.3g}"/>)",
                    path_through({to_double(from), to_double(to)}), colour_of(mark), 1.3 * pixel_,
                    4 * pixel_));
    add(fmt::format(R"(<circle cx="{:.0f}" cy="{:.0f}" r="{:.3g}" fill="{}"/>)", to.x, to.y,
                    3 * pixel_, colour_of(mark)));
    paint(mark, from);
  }

  /// A colour by height, lit from the north-west; for a long slope, a gradient.
  std::string fill_for(const Feature& floor) {
    const Vec3d normal = normal_of(floor.points);
    const double light = 1 + 0.12 * (normal.y - normal.x);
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

double MapSvg::units_per_pixel() const {
  return std::max({frame.size().x, frame.size().y, 1.0F}) / plan_pixels;
}

MapSvg draw_plan(const World& world, const Landmarks& landmarks) {
  const std::vector<Feature> features =
      find_features(world, landmarks.footholds, hazards_of(world.geometry()));
  MapPainter painter(frame_of(features));
  for (const Feature& feature : features) painter.paint(feature);
  for (const auto& [mark, box] : landmarks.areas) painter.paint(mark, box);
  painter.paint_triggers(world.geometry());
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
