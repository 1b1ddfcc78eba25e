// Time series for a report's charts.
#pragma once

#include <cstdint>
#include <vector>

namespace tallyho::report {

struct Point {
  double x = 0;
  double y = 0;
};

/// Values over time, in bounded memory: whenever it fills, neighbours are merged in pairs.
class Series {
 public:
  /// What is kept of the values that are merged.
  enum class Keep : std::uint8_t { mean, highest };

  static constexpr std::size_t max_points = 2048;

  explicit Series(Keep keep = Keep::mean) : keep_(keep) {}

  /// In order of `x`.
  void add(double x, double y);
  std::vector<Point> points() const;

 private:
  struct Bin {
    Point sum;
    double highest = 0;
    std::uint64_t count = 0;

    Bin with(const Bin& other) const;
  };

  Keep keep_;
  std::vector<Bin> bins_;
  std::uint64_t values_per_bin_ = 1;
};

}  // namespace tallyho::report
