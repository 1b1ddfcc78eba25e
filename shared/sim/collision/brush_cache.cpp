#include "shared/sim/collision/brush_cache.hpp"

#include <algorithm>

#include "shared/sim/collision/clip.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho {

void BrushCache::cover(const Box& region) {
  if (brushes_for(region)) return;
  region_ = region.grown(spare_);
  count_ = world_.gather(region_, brushes_);
}

void BrushCache::prefetch() const {
  for (const Brush* brush : std::span(brushes_).first(count_.value_or(0)))
    tallyho::prefetch(*brush);
}

Trace BrushCache::sweep(const Box& hull, Vec3 from, Vec3 to) const {
  Sweep sweep(hull, from, to);
  const auto brushes = brushes_for(sweep.bounds());
  if (!brushes) return world_.sweep(hull, from, to);
  for (const Brush* brush : *brushes) {
    if (brush->bounds.overlaps(sweep.bounds())) sweep.offer(*brush);
  }
  return sweep.trace();
}

bool BrushCache::is_solid(const Box& hull, Vec3 position) const {
  const Box box = hull.moved(position);
  const auto brushes = brushes_for(box);
  if (!brushes) return world_.is_solid(hull, position);
  return std::ranges::any_of(*brushes, [&](const Brush* brush) {
    return brush->bounds.overlaps(box) && penetrates(*brush, hull, position);
  });
}

std::optional<std::span<const Brush* const>> BrushCache::brushes_for(const Box& box) const {
  if (!count_ || !region_.contains(box.min) || !region_.contains(box.max)) return std::nullopt;
  return std::span(brushes_).first(*count_);
}

}  // namespace tallyho
