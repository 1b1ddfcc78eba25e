#include "client-stub/tools/report/series.hpp"

#include <algorithm>

namespace tallyho::report {

Series::Bin Series::Bin::with(const Bin& other) const {
  return {{sum.x + other.sum.x, sum.y + other.sum.y},
          std::max(highest, other.highest),
          count + other.count};
}

void Series::add(double x, double y) {
  const Bin value{{x, y}, y, 1};
  if (!bins_.empty() && bins_.back().count < values_per_bin_) {
    bins_.back() = bins_.back().with(value);
    return;
  }
  if (bins_.size() == max_points) {
    for (std::size_t i = 0; i < max_points / 2; ++i) bins_[i] = bins_[2 * i].with(bins_[2 * i + 1]);
    bins_.resize(max_points / 2);
    values_per_bin_ *= 2;
  }
  bins_.push_back(value);
}

std::vector<Point> Series::points() const {
  std::vector<Point> points;
  points.reserve(bins_.size());
  for (const auto& [sum, highest, count] : bins_) {
    const auto values = static_cast<double>(count);
    points.push_back({sum.x / values, keep_ == Keep::highest ? highest : sum.y / values});
  }
  return points;
}

}  // namespace tallyho::report
