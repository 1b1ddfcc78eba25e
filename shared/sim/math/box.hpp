// Axis-aligned boxes.
#pragma once

#include <algorithm>
#include <optional>

#include "shared/sim/math/vec3.hpp"

namespace tallyho {

/// An axis-aligned box. Its faces count as inside.
struct Box {
  Vec3 min;
  Vec3 max;

  friend constexpr bool operator==(const Box&, const Box&) = default;

  constexpr Vec3 centre() const { return (min + max) * 0.5F; }
  constexpr Vec3 size() const { return max - min; }

  // In a large unit GCC stops inlining these, which makes a step a tenth slower.
  [[gnu::always_inline]] constexpr Box moved(Vec3 by) const { return {min + by, max + by}; }
  [[gnu::always_inline]] constexpr Box grown(float by) const {
    return {min - Vec3{by, by, by}, max + Vec3{by, by, by}};
  }

  [[gnu::always_inline]] constexpr Box merged(const Box& b) const {
    return {{std::min(min.x, b.min.x), std::min(min.y, b.min.y), std::min(min.z, b.min.z)},
            {std::max(max.x, b.max.x), std::max(max.y, b.max.y), std::max(max.z, b.max.z)}};
  }
  [[gnu::always_inline]] constexpr bool overlaps(const Box& b) const {
    return min.x <= b.max.x && b.min.x <= max.x && min.y <= b.max.y && b.min.y <= max.y &&
           min.z <= b.max.z && b.min.z <= max.z;
  }

  constexpr bool encloses(const Box& b) const { return overlaps({b.max, b.min}); }
  constexpr bool contains(Vec3 point) const { return overlaps({point, point}); }
  constexpr Vec3 closest_point(Vec3 to) const {
    return {std::clamp(to.x, min.x, max.x), std::clamp(to.y, min.y, max.y),
            std::clamp(to.z, min.z, max.z)};
  }
};

/// The shares of a ray's way at which it enters a box and leaves it.
struct RaySpan {
  float enter = 0;
  float leave = 1;
};

constexpr std::optional<RaySpan> ray_span(Vec3 from, Vec3 to, const Box& box) {
  RaySpan span;
  for (int axis = 0; axis < 3; ++axis) {
    const float run = to[axis] - from[axis];
    const float to_min = box.min[axis] - from[axis];
    const float to_max = box.max[axis] - from[axis];
    if (run != 0) {
      span.enter = std::max(span.enter, std::min(to_min / run, to_max / run));
      span.leave = std::min(span.leave, std::max(to_min / run, to_max / run));
    } else if (to_min > 0 || to_max < 0) {
      return std::nullopt;
    }
  }
  return span.enter <= span.leave ? std::optional(span) : std::nullopt;
}

}  // namespace tallyho
