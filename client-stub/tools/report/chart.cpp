#include "client-stub/tools/report/chart.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

#include <fmt/core.h>

#include "shared/map_svg/markup.hpp"

namespace tallyho::report {
namespace {

// In pixels.
constexpr double chart_height = 200;
constexpr double top_margin = 10;
constexpr double bottom_margin = 24;

/// The lines are drawn this wide, and then stretched to fit.
constexpr double plot_width = 1000;
/// A narrow chart hides every other label.
constexpr double max_time_steps = 9;

/// In the order of Stroke. Dashes are thin, so that a line beneath them shows.
constexpr std::array stroke_widths{2.0, 1.0, 5.0};

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

struct Axis {
  double low = 0;
  double high = 1;
  double step = 1;
  double first_pixel = 0;
  double last_pixel = 0;

  double pixel_of(double value) const {
    return first_pixel + (last_pixel - first_pixel) * (value - low) / (high - low);
  }
  int steps() const { return static_cast<int>((high - low) / step + 1e-6); }
};

/// It always shows zero, so that a small change looks small.
Axis value_axis(const Chart& chart) {
  double low = 0;
  double high = 0;
  for (const Line& line : chart.lines) {
    for (const Point point : line.points) {
      if (!std::isfinite(point.y)) continue;
      low = std::min(low, point.y);
      high = std::max(high, point.y);
    }
  }
  if (high - low < 1e-9) high = 1;
  const double step = round_step((high - low) / 5);
  return {std::floor(low / step) * step, std::ceil(high / step) * step, step,
          chart_height - bottom_margin, top_margin};
}

std::string value_grid(const Axis& values) {
  std::string svg;
  for (int i = 0; i <= values.steps(); ++i) {
    const double value = (std::round(values.low / values.step) + i) * values.step;
    const double y = values.pixel_of(value);
    svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.1f}" y2="{0:.1f}"/>)"
                       R"(<text x="-7" y="{1:.1f}" text-anchor="end">{2:g}</text>)",
                       y, y + 4, value);
  }
  return svg;
}

std::string time_labels(Axis time) {
  const auto [unit, name] = time.high > 5 * 3600 ? std::pair(3600, "h")
                            : time.high > 5 * 60 ? std::pair(60, "min")
                                                 : std::pair(1, "s");
  time.high /= unit;
  time.step = round_step(time.high / max_time_steps);
  std::string svg;
  for (int i = 0; i <= time.steps(); ++i) {
    svg += fmt::format(R"(<text{} x="{:.1f}%" y="{:g}" text-anchor="middle">{:g} {}</text>)",
                       i % 2 == 0 ? "" : R"( class="minor")", 100 * i * time.step / time.high,
                       chart_height - 6, i * time.step, name);
  }
  return svg;
}

}  // namespace

std::string draw_line(const Line& line, double weight) {
  std::string path;
  bool joined = false;
  for (const Point point : line.points) {
    // "h0" makes a dot of a point that stands alone.
    if (std::isfinite(point.y)) {
      path += joined ? fmt::format("L{:.1f} {:.1f}", point.x, point.y)
                     : fmt::format("M{:.1f} {:.1f}h0", point.x, point.y);
    }
    joined = std::isfinite(point.y) && line.stroke != Stroke::dots;
  }
  const std::string dashes =
      line.stroke == Stroke::dashed ? fmt::format("{:.3g}", 5 * weight) : "none";
  return fmt::format(
      R"(<path class="line" d="{}" stroke="{}" stroke-width="{:.3g}" stroke-dasharray="{}"/>)",
      path, line.colour, weight * stroke_widths[static_cast<std::size_t>(line.stroke)], dashes);
}

std::string draw_caption(const Chart& chart) {
  std::string key;
  for (const Line& line : chart.lines) {
    if (line.points.empty() || line.name.empty()) continue;
    Line sample{"", line.colour, {{3, 5}, {19, 5}}, line.stroke};
    if (line.stroke == Stroke::dots) sample.points = {{16, 5}};
    key += fmt::format(R"(<span><svg width="22" height="10">{}</svg> {}</span>)", draw_line(sample),
                       map_svg::escaped(line.name));
  }
  return fmt::format("<figcaption><h2>{} <small>{}</small></h2>{}</figcaption>\n",
                     map_svg::escaped(chart.title), map_svg::escaped(chart.unit), key);
}

std::string draw_chart(const Chart& chart, double seconds) {
  assert(seconds > 0);
  const Axis values = value_axis(chart);
  const Axis time{.high = seconds, .last_pixel = plot_width};
  std::string lines;
  for (Line line : chart.lines) {
    for (Point& point : line.points) point = {time.pixel_of(point.x), values.pixel_of(point.y)};
    if (!line.points.empty()) lines += "\n" + draw_line(line);
  }
  return fmt::format(R"({0}<div class="chart"><svg width="100%" height="{1:g}">{2}
<svg viewBox="0 0 {3:g} {1:g}" preserveAspectRatio="none">{4}</svg></svg></div>
{5})",
                     draw_caption(chart), chart_height, value_grid(values) + time_labels(time),
                     plot_width, lines,
                     chart.note.empty() ? "" : "<p>" + map_svg::escaped(chart.note) + "</p>\n");
}

}  // namespace tallyho::report
