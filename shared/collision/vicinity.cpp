#include "shared/collision/vicinity.hpp"

#include <algorithm>

#include "shared/collision/clip.hpp"

namespace tallyho {

Vicinity::Vicinity(const World& world, const Box& region)
    : world_(world), region_(region), count_(world.gather(region, brushes_)) {}

Trace Vicinity::sweep(const Box& hull, Vec3 from, Vec3 to) const {
  Sweep sweep(hull, from, to);
  const auto brushes = brushes_for(sweep.bounds());
  if (!brushes) return world_.sweep(hull, from, to);
  for (const Brush* brush : *brushes) {
    if (brush->bounds.overlaps(sweep.bounds())) sweep.offer(*brush);
  }
  return sweep.trace();
}

bool Vicinity::is_solid(const Box& hull, Vec3 position) const {
  const Box box = hull.moved(position);
  const auto brushes = brushes_for(box);
  if (!brushes) return world_.is_solid(hull, position);
  return std::ranges::any_of(*brushes, [&](const Brush* brush) {
    return brush->bounds.overlaps(box) && penetrates(*brush, hull, position);
  });
}

std::optional<std::span<const Brush* const>> Vicinity::brushes_for(const Box& box) const {
  if (!count_ || !region_.contains(box.min) || !region_.contains(box.max)) return std::nullopt;
  return std::span(brushes_).first(*count_);
}

}  // namespace tallyho
