#include "server/net/interest.hpp"

#include <algorithm>
#include <bit>

namespace tallyho::net {
namespace {

/// Straight lines between poses this far apart stay within a unit or so of a player's path.
constexpr int near_period_ms = 34;

}  // namespace

Interest::Interest(int snapshot_rate, float near_distance)
    : near_interval_(std::bit_floor(
          std::max(1U, static_cast<unsigned>(near_period_ms * snapshot_rate / 1000)))),
      interpolation_ms_((static_cast<int>(near_interval_ + 1) * 1000 + snapshot_rate - 1) /
                        snapshot_rate),
      near_distance_(near_distance) {}

unsigned Interest::interval(const Viewer& viewer, const Replica& replica) const {
  if (!replica.exists) return near_interval_ << 3;
  const float range = length_squared(protocol::position_of(replica.pose) - viewer.eye);
  const float near = near_distance_ * near_distance_;
  int halvings = range <= near ? 0 : range <= 4 * near ? 1 : 2;
  if (replica.status.kind == EntityKind::chicken) halvings = std::min(halvings + 1, 2);
  return near_interval_ << halvings;
}

}  // namespace tallyho::net
