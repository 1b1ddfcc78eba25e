#include "server/net/replication/interest.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace tallyho::net {
namespace {

/// Straight lines between poses this far apart stay within a few units of a player's path.
constexpr int near_period_ms = 34;
constexpr int hidden_period_ms = 256;
constexpr float lossy_link = 0.02F;

/// How far a player at the speed cap gets between two occlusion tests, and a little more.
constexpr float sight_margin = 120;
/// So close, a step can bring any corner round.
constexpr float min_hiding_distance = 256;
constexpr float head_height = 48;

unsigned interval_within(int period_ms, int snapshot_rate) {
  return std::bit_floor(static_cast<unsigned>(std::max(1, period_ms * snapshot_rate / 1000)));
}

float range_squared(const Viewer& viewer, const Replica& replica) {
  return length_squared(protocol::position_of(replica.pose) - viewer.eye);
}

}  // namespace

Interest::Interest(int snapshot_rate, float near_distance)
    : near_interval_(interval_within(near_period_ms, snapshot_rate)),
      hidden_interval_(interval_within(hidden_period_ms, snapshot_rate)),
      interpolation_ms_((static_cast<int>(near_interval_ + 1) * 1000 + snapshot_rate - 1) /
                        snapshot_rate),
      near_distance_(near_distance) {}

unsigned Interest::interval(const Viewer& viewer, const Replica& replica) const {
  if (!replica.exists) return hidden_interval_;
  const float range = range_squared(viewer, replica);
  const float near = near_distance_ * near_distance_;
  const int by_distance = static_cast<int>(range > near) + static_cast<int>(range > 4 * near);
  const int by_kind = replica.status.kind == EntityKind::chicken ? 1 : 0;
  const int halvings = std::min(by_distance + by_kind, 2);
  // A high snapshot rate is chosen for precision. On a lossy link, the gap that a lost pose leaves
  // must still be within the client's delay.
  const bool doubled = near_interval_ > 2 || viewer.loss > lossy_link;
  if (halvings == 0 && doubled) return std::max(near_interval_ / 2, 1U);
  return near_interval_ << halvings;
}

bool Interest::could_hide(const Viewer& viewer, const Replica& replica) {
  return replica.exists && replica.status.kind == EntityKind::player &&
         viewer.team != Team::spectator && replica.status.team != viewer.team &&
         range_squared(viewer, replica) > min_hiding_distance * min_hiding_distance;
}

// The line of sight now; the line between where both are heading, which follows them round the
// bend of a corridor; and the parallels to either side, for a corner that either may turn toward.
bool Interest::is_hidden(const Viewer& viewer, const Replica& replica) const {
  assert(could_hide(viewer, replica));
  const Vec3 head = protocol::position_of(replica.pose) + up * head_height;
  SolidId wall = no_solid;  // what blocks one line often blocks the next
  const auto blocked = [&](Vec3 eye_shift, Vec3 head_shift) {
    wall = viewer.world.obstacle(viewer.eye + eye_shift, head + head_shift, wall);
    return wall != no_solid;
  };
  const Vec3 side = normalized(cross(head - viewer.eye, up)) * sight_margin;
  return blocked({}, {}) &&
         blocked(horizontal(viewer.velocity) * (hidden_period_ms / 1000.0F),
                 horizontal(replica.stride) * static_cast<float>(hidden_interval_)) &&
         blocked(side, side) && blocked(-side, -side);
}

}  // namespace tallyho::net
