// Line charts as SVG.
#pragma once

#include <string>
#include <string_view>

#include "client-stub/tools/report/series.hpp"

namespace tallyho::report {

// These stay apart for the colour-blind.
constexpr std::string_view blue = "#1565c0";
constexpr std::string_view amber = "#e08a00";
constexpr std::string_view red = "#b5123e";
constexpr std::string_view black = "#1b1d1a";
constexpr std::string_view grey = "#757c75";

enum class Stroke : std::uint8_t { solid, dashed, dots };

struct Line {
  std::string name;
  std::string_view colour;
  std::vector<Point> points;  ///< one whose y is not a number leaves a gap
  Stroke stroke = Stroke::solid;
};

/// Lines over time. All of its text is plain text.
struct Chart {
  std::string title;
  std::string unit;
  std::vector<Line> lines;  ///< those with no points are left out
  std::string note;
};

/// The inside of an HTML figure, from 0 to `seconds`. Its lines stretch to any width, and its text
/// keeps its size.
std::string draw_chart(const Chart& chart, double seconds);

/// An SVG path through the points as they are. `weight` multiplies its width on the screen.
std::string draw_line(const Line& line, double weight = 1);

/// A figure's heading and its key to the lines.
std::string draw_caption(const Chart& chart);

}  // namespace tallyho::report
