#include "shared/sim/collision/brush_cache.hpp"

#include <algorithm>

#include "shared/sim/collision/brush_tree.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho {

void BrushCache::cover(const Box& region) {
  if (entries_for(region) || is_over_limit()) return;
  region_ = region.grown(spare_);
  const SolidList& solids = world_.solids();
  std::size_t count = 0;
  const bool overflowed = world_.tree().any_about(region_, effort_, [&](SolidId id) {
    if ((solids.contents(id) & stops_movement) == 0) return false;
    if (count == entries_.size()) return true;
    const ConvexSolid solid = solids.solid(id);
    const auto [min, max] = solid.bounds;
    entries_[count++] = {{min.x, min.y, min.z}, {max.x, max.y, max.z}, id};
    tallyho::prefetch(solid.planes);
    return false;
  });
  count_ = overflowed ? std::nullopt : std::optional(count);
}

void BrushCache::prefetch() const {
  const SolidList& solids = world_.solids();
  for (const Entry& entry : std::span(entries_).first(count_.value_or(0)))
    solids.prefetch(entry.id);
}

Trace BrushCache::sweep(const Box& hull, Vec3 from, Vec3 to) const {
  if (is_over_limit()) return {.fraction = 0, .end = from, .started_solid = true};
  Sweep sweep(hull, from, to);
  if (const auto entries = entries_for(sweep.bounds())) {
    for (const Entry& entry : *entries) {
      if (entry.overlaps(sweep.bounds())) sweep.offer(world_.solids(), entry.id);
    }
    effort_ += entries->size();
  } else {
    world_.offer_solids(sweep);
  }
  effort_ += sweep.effort();
  if (movers_.empty()) return sweep.trace();
  return view().sweep_movers(sweep.trace(), hull, from, to, stops_movement);
}

bool BrushCache::is_solid(const Box& hull, Vec3 position) const {
  if (is_over_limit()) return true;
  if (!movers_.empty() && view().is_in_any_mover(hull, position, stops_movement)) return true;
  const Box box = hull.moved(position);
  const auto entries = entries_for(box);
  if (!entries) return world_.is_solid(hull, position, stops_movement, effort_);
  effort_ += entries->size();
  return std::ranges::any_of(*entries, [&](const Entry& entry) {
    return entry.overlaps(box) && penetrates(world_.solids(), entry.id, hull, position, effort_);
  });
}

Medium BrushCache::liquid_at(Vec3 point) const {
  if (geometry().liquids.empty() || is_over_limit()) return Medium::air;
  return world_.liquid_at(point, effort_);
}

bool BrushCache::reaches(const Brush& volume, const Box& hull, Vec3 from, Vec3 to) const {
  if (is_over_limit()) return false;
  effort_ += 3 * effort_of(volume);
  return tallyho::reaches(volume, hull, from, to);
}

void BrushCache::limit_effort(Effort limit) {
  effort_ = 0;
  effort_limit_ = limit;
}

}  // namespace tallyho
