#include "shared/sim/movers/seen_movers.hpp"

#include <algorithm>

namespace tallyho {
namespace {

/// From everywhere that a mover can be. The first is beyond the reach of a door's trigger.
constexpr float near_distance = 256;
constexpr float far_distance = 768;

/// The shift fades up to this height over a mover, so that a rider who jumps does not snap.
constexpr float riding_height = 96;
/// How far interpolation may have sunk a rider.
constexpr float sinking = 16;

}  // namespace

void SeenMovers::update(const World& world, const Movers& movers, Vec3 viewer, double own_time,
                        double view_time) {
  world_ = &world;
  seen_.clear();
  ahead_.clear();
  for (const Box& range : world.mover_ranges()) {
    const auto id = static_cast<MoverId>(seen_.size());
    const float away = distance(viewer, range.closest_point(viewer));
    const float share =
        std::clamp((far_distance - away) / (far_distance - near_distance), 0.F, 1.F);
    const Vec3 past = movers.offset_between(id, view_time);
    const Vec3 seen =
        share > 0 ? movers.offset_between(id, view_time + (own_time - view_time) * share) : past;
    seen_.push_back(world.place(id, seen));
    if (seen != past) ahead_.push_back(world.place(id, past));
  }
}

Vec3 SeenMovers::shift_of(const Box& box) const {
  if (ahead_.empty()) return {};
  const Vec3 from = up * sinking;
  const Vec3 to = up * -riding_height;
  const Trace support = WorldView(*world_, ahead_).sweep_movers({}, box, from, to, stops_movement);
  if (support.normal.z <= 0 || world_->sweep(box, from, to).end.z > support.end.z + 1) return {};
  const Vec3 past = std::ranges::find(ahead_, support.mover, &PlacedMover::id)->offset;
  return (seen_[support.mover].offset - past) * std::min(1.0F, 1 + support.end.z / riding_height);
}

}  // namespace tallyho
