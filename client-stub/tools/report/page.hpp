// The frame of an HTML report, which stands alone in one file.
#pragma once

#include <ctime>

#include "client-stub/tools/report/chart.hpp"

namespace tallyho::report {

enum class Ending : std::uint8_t {
  completed,
  cut_short,   ///< stopped early, with figures for the part that ran
  unfinished,  ///< still running, or killed
};

/// How a run ended. All of it is plain text.
struct Summary {
  std::string subtitle;
  std::vector<std::string> failures;  ///< any of which fails it, whatever its ending
  std::vector<std::string> warnings;
  std::vector<std::pair<std::string, std::string>> figures;
  Ending ending = Ending::completed;
  std::time_t started_at = 0;
};

/// One HTML file that needs no other, and runs no script.
class Page {
 public:
  enum class Width : std::uint8_t { half, full };

  /// Its charts all run from 0 to `seconds`. At 0 there is nothing to plot, and they are left out.
  Page(std::string title, double seconds) : title_(std::move(title)), seconds_(seconds) {}

  void add(const Chart& chart, Width width = Width::half);
  /// The first row is the heading.
  void add_table(std::string_view title, const std::vector<std::vector<std::string>>& rows);
  void add_markup(std::string_view markup, Width width = Width::full);

  std::string html(const Summary& summary) const;

 private:
  std::string title_;
  double seconds_;
  std::string body_;
};

}  // namespace tallyho::report
