#include "server/net/replication/interest.hpp"

#include <algorithm>
#include <bit>

namespace tallyho::net {
namespace {

/// Straight lines between poses this far apart stay within a few units of a player's path.
constexpr int near_period_ms = 34;

}  // namespace

Interest::Interest(int snapshot_rate, float near_distance)
    : near_interval_(std::bit_floor(
          static_cast<unsigned>(std::max(1, near_period_ms * snapshot_rate / 1000)))),
      interpolation_ms_((static_cast<int>(near_interval_ + 1) * 1000 + snapshot_rate - 1) /
                        snapshot_rate),
      near_distance_(near_distance) {}

unsigned Interest::interval(Vec3 eye, const Replica& replica, bool is_lossy) const {
  const float range = length_squared(protocol::position_of(replica.pose) - eye);
  const float near = near_distance_ * near_distance_;
  const int by_distance = static_cast<int>(range > near) + static_cast<int>(range > 4 * near);
  const int by_kind = replica.status.kind == EntityKind::chicken ? 1 : 0;
  const int doublings = std::min(by_distance + by_kind, most_doublings);
  // A high snapshot rate is chosen for precision. On a lossy link, the gap that a lost pose leaves
  // must still be within the client's delay.
  if (doublings == 0 && (near_interval_ > 2 || is_lossy)) return std::max(near_interval_ / 2, 1U);
  return near_interval_ << doublings;
}

}  // namespace tallyho::net
