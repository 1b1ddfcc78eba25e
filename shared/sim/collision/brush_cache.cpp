#include "shared/sim/collision/brush_cache.hpp"

#include <algorithm>

#include "shared/sim/collision/clip.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho {

void BrushCache::cover(const Box& region) {
  if (brushes_for(region) || is_over_limit()) return;
  region_ = region.grown(spare_);
  count_ = world_.gather(region_, brushes_, effort_);
}

void BrushCache::prefetch() const {
  for (const Brush* brush : std::span(brushes_).first(count_.value_or(0)))
    tallyho::prefetch(*brush);
}

Trace BrushCache::sweep(const Box& hull, Vec3 from, Vec3 to) const {
  if (is_over_limit()) return {.fraction = 0, .end = from, .started_solid = true};
  Sweep sweep(hull, from, to);
  if (const auto brushes = brushes_for(sweep.bounds())) {
    for (const Brush* brush : *brushes) {
      if (brush->bounds.overlaps(sweep.bounds())) sweep.offer(*brush);
    }
    effort_ += brushes->size();
  } else {
    world_.offer_solids(sweep);
  }
  effort_ += sweep.effort();
  return sweep.trace();
}

bool BrushCache::is_solid(const Box& hull, Vec3 position) const {
  if (is_over_limit()) return true;
  const Box box = hull.moved(position);
  const auto brushes = brushes_for(box);
  if (!brushes) return world_.is_solid(hull, position, effort_);
  effort_ += brushes->size();
  return std::ranges::any_of(*brushes, [&](const Brush* brush) {
    if (!brush->bounds.overlaps(box)) return false;
    effort_ += effort_of(*brush);
    return penetrates(*brush, hull, position);
  });
}

bool BrushCache::overlaps(const Brush& volume, const Box& box) const {
  ++effort_;
  if (!volume.bounds.overlaps(box) || is_over_limit()) return false;
  effort_ += effort_of(volume);
  return penetrates(volume, box, {});
}

void BrushCache::limit_effort(Effort limit) {
  effort_ = 0;
  effort_limit_ = limit;
}

std::optional<std::span<const Brush* const>> BrushCache::brushes_for(const Box& box) const {
  if (!count_ || !region_.contains(box.min) || !region_.contains(box.max)) return std::nullopt;
  return std::span(brushes_).first(*count_);
}

}  // namespace tallyho
