#include "shared/sim/movers/push.hpp"

#include <cassert>
#include <limits>

namespace tallyho {
namespace {

/// The nearest free spot along an axis. A hull is found in a mover by rounding, or when a late
/// input has changed where the mover has been.
std::optional<Vec3> way_out(const WorldView& view, const PlacedMover& mover, const Box& hull,
                            Vec3 position, Contents mask) {
  const Box around{mover.bounds.min - hull.max, mover.bounds.max - hull.min};
  std::optional<Vec3> nearest;
  float least = std::numeric_limits<float>::max();
  for (const int axis : {2, 0, 1}) {
    for (const float side : {around.max[axis] + 1, around.min[axis] - 1}) {
      Vec3 outside = position;
      outside[axis] = side;
      const Vec3 spot = view.sweep_mover(mover, hull, outside, position, mask).end;
      const float way = std::abs(spot[axis] - position[axis]);
      if (way >= least || view.without(mover.id).sweep(hull, position, spot, mask).hit()) continue;
      least = way;
      nearest = spot;
    }
  }
  return nearest;
}

}  // namespace

std::optional<Vec3> push(const WorldView& view, const PlacedMover& mover, Vec3 motion,
                         const Box& hull, Vec3 position, Contents mask) {
  constexpr int max_slides = 3;
  const WorldView others = view.without(mover.id);
  bool hindered = false;
  for (int bump = 0; bump < max_slides && motion != Vec3{}; ++bump) {
    const Trace trace = others.sweep(hull, position, position + motion, mask);
    // Another mover has reached the hull too, and its turn will come.
    if (trace.started_solid && trace.mover != no_mover &&
        !view.world().sweep(hull, position, position + motion, mask).hit()) {
      position += motion;
      break;
    }
    position = trace.end;
    if (!trace.hit()) break;
    hindered = true;
    motion *= 1 - trace.fraction;
    motion += trace.normal * (skin / 2 - dot(motion, trace.normal));
  }
  if (!view.is_in_mover(mover, hull, position, mask)) return position;
  return hindered ? std::nullopt : way_out(view, mover, hull, position, mask);
}

std::optional<Carried> carry(const WorldView& view, std::span<const PlacedMover> earlier,
                             const Box& hull, Vec3 position, float gap, Contents mask) {
  assert(earlier.size() == view.movers().size());
  std::optional<Carried> carried;
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    const PlacedMover& mover = view.movers()[i];
    if (mover.offset == earlier[i].offset ||
        !mover.bounds.merged(earlier[i].bounds).grown(gap).overlaps(hull.moved(position))) {
      continue;
    }
    const Vec3 below = position - up * gap;
    const Trace support = view.sweep_mover(earlier[i], hull, position, below, mask);
    const bool rides = support.normal.z > 0 &&
                       support.fraction <= view.world().sweep(hull, position, below, mask).fraction;
    if (!rides && !view.is_in_mover(mover, hull, position, mask)) continue;
    const auto moved = push(view, mover, mover.offset - earlier[i].offset, hull, position, mask);
    position = moved.value_or(position);
    carried = {position, !moved || (carried && carried->crushed)};
  }
  return carried;
}

}  // namespace tallyho
