#include "client-stub/tools/report/replay_report.hpp"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "shared/map_svg/map_svg.hpp"

namespace tallyho::report {
namespace {

constexpr std::size_t max_drawn_moments = 8000;
constexpr std::size_t max_listed_differences = 20;
constexpr std::size_t max_footholds = 64;
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// A step this long between snapshots is a teleport or a respawn, and is not drawn.
constexpr float longest_drawn_step = 200;

/// The path must stand out from the level's own lines.
constexpr double path_weight = 1.5;

/// Evenly spread.
template <typename Item>
std::vector<Item> at_most(std::size_t count, const std::vector<Item>& items) {
  std::vector<Item> kept;
  for (std::size_t i = 0; i < items.size(); i += items.size() / count + 1) kept.push_back(items[i]);
  return kept;
}

Point from_above(Vec3 position) { return {position.x, -position.y}; }

}  // namespace

void ReplayReport::observe(const client::Client& client) {
  if (!client.playing()) return;
  if (!world_) {
    world_ = client.collision_world();
    epoch_ = client.level().epoch;
    first_tick_ = client.world().tick();
  }
  if (client.level().epoch != epoch_) return;
  const SimSettings& settings = client.settings();
  for (const auto& [tick, comparison] : client.comparisons()) {
    const auto& [result, input, predicted, actual] = comparison;
    if (moments_.empty()) first_yaw_ = actual.yaw;
    moments_.push_back({static_cast<Seconds>(tick - first_tick_) / settings.tick_rate, result,
                        actual.on_ground, predicted.position, actual.position,
                        length(horizontal(actual.velocity)), length(horizontal(predicted.velocity)),
                        speed_cap(actual, settings)});
    if (result != Result::agreed) list(comparison, client.stats().prediction);
  }
}

void ReplayReport::list(const client::Comparison& comparison,
                        const client::PredictionStats& stats) {
  const auto difference = first_difference(comparison.predicted, comparison.actual);
  if (!difference || differences_.size() > max_listed_differences) return;
  std::string what = "misprediction";
  if (comparison.result == Result::corrected) {
    // Its cause is the one that has been counted more often than it has been listed.
    auto& listed = listed_.corrections_by_cause;
    const auto cause = std::ranges::mismatch(listed, stats.corrections_by_cause).in1;
    if (cause == listed.end()) return;
    ++*cause;
    what =
        fmt::format("correction: {}", name_of(static_cast<Intervention>(cause - listed.begin())));
  }
  differences_.push_back({fmt::format("{:.2f} s", moments_.back().time),
                          std::to_string(comparison.input), what, difference->field,
                          fmt::format("{:.9g}", difference->first),
                          fmt::format("{:.9g}", difference->second)});
}

std::vector<Point> ReplayReport::trace(const Reading& reading) const {
  const std::size_t stride = moments_.size() / max_drawn_moments + 1;
  std::vector<Point> points;
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    const Sample& moment = moments_[i];
    const bool warped = i > 0 && std::max(distance(moments_[i - 1].actual, moment.actual),
                                          distance(moments_[i - 1].predicted, moment.predicted)) >
                                     longest_drawn_step;
    if (warped) points.push_back({0, no_value});
    if (warped || i % stride == 0) points.push_back(reading(moment));
  }
  return points;
}

std::vector<Line> ReplayReport::with_marks(std::vector<Line> lines, const Reading& reading) const {
  const auto marks = [&](Result result) {
    std::vector<Point> points;
    for (const Sample& moment : moments_) {
      if (moment.result == result) points.push_back(reading(moment));
    }
    return at_most(max_drawn_moments, points);
  };
  lines.push_back({"correction", black, marks(Result::corrected), Stroke::dots});
  lines.push_back({"misprediction", red, marks(Result::mispredicted), Stroke::dots});
  return lines;
}

std::string ReplayReport::draw_path() const {
  std::vector<Vec3> footholds;
  for (const Sample& moment : moments_) {
    if (moment.on_ground) footholds.push_back(moment.actual);
  }
  const map_svg::MapSvg plan =
      map_svg::draw_plan(*world_, {.footholds = at_most(max_footholds, footholds)});
  Box frame = plan.frame;
  for (const Sample& moment : moments_) frame = frame.merged({moment.actual, moment.actual});

  const Reading actual = [](const Sample& m) { return from_above(m.actual); };
  const Reading predicted = [](const Sample& m) { return from_above(m.predicted); };
  const Chart chart{"Path", "from above; the arrow is the start",
                    with_marks({{"actual", blue, trace(actual)},
                                {"predicted", amber, trace(predicted), Stroke::dashed}},
                               actual)};
  std::string svg = plan.svg;
  const double pixel = 1.8 * plan.units_per_pixel();
  for (const Line& line : chart.lines) svg += draw_line(line, path_weight);
  const Point start = actual(moments_.front());
  svg += fmt::format(
      R"svg(<g transform="translate({:.0f} {:.0f}) rotate({:.0f}) scale({:.3g})">{}</g>)svg",
      start.x, start.y, -to_degrees(first_yaw_), pixel, symbol_of(map_svg::Mark::spawn));
  return fmt::format("{}<svg viewBox=\"{:g} {:g} {:g} {:g}\">\n{}</svg>", draw_caption(chart),
                     frame.min.x, -frame.max.y, frame.size().x, frame.size().y, svg);
}

std::string ReplayReport::html(const Summary& summary) const {
  Page page("Tallyho replay", moments_.empty() ? 0 : moments_.back().time);
  if (!moments_.empty()) page.add_markup(draw_path());

  const Reading speed = [](const Sample& m) { return Point{m.time, m.speed}; };
  const Reading predicted = [](const Sample& m) { return Point{m.time, m.predicted_speed}; };
  const Reading cap = [](const Sample& m) { return Point{m.time, m.cap ? *m.cap : no_value}; };
  page.add({"Horizontal speed", "units a second",
            with_marks({{"cap", grey, trace(cap)},
                        {"actual", blue, trace(speed)},
                        {"predicted", amber, trace(predicted), Stroke::dashed}},
                       speed),
            "Where the cap's line breaks, no cap applies."},
           Page::Width::full);

  const Reading height = [](const Sample& m) { return Point{m.time, m.actual.z}; };
  const Reading error = [](const Sample& m) {
    return Point{m.time, m.result == Result::mispredicted ? distance(m.predicted, m.actual) : 0};
  };
  page.add({"Height", "units", with_marks({{"", blue, trace(height)}}, height)});
  page.add({"Mispredicted by", "units", with_marks({{"", blue, trace(error)}}, error)});
  if (differences_.size() > 1) page.add_table("The first differences", differences_);
  return page.html(summary);
}

}  // namespace tallyho::report
