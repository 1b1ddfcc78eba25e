#include "shared/sim/collision/world.hpp"

#include <cassert>
#include <utility>

#include "shared/sim/collision/brush_tree.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho {
namespace {

/// Up to this length it is quicker to look in the box around a sweep than to follow its segment.
constexpr float short_sweep = 48;

}  // namespace

World::World(Geometry geometry)
    : geometry_(std::move(geometry)), tree_(std::make_unique<BrushTree>(geometry_.solids)) {}

World::~World() = default;

Trace World::sweep(const Box& hull, Vec3 from, Vec3 to) const {
  assert(is_finite(from) && is_finite(to));
  Sweep sweep(hull, from, to);
  offer_solids(sweep);
  return sweep.trace();
}

void World::offer_solids(Sweep& sweep) const {
  if (length_squared(sweep.motion()) >= short_sweep * short_sweep)
    return tree_->offer_along(sweep, BrushTree::Until::first_is_known);
  tree_->any_about(sweep.bounds(), sweep.effort(), [&sweep](const Brush& brush) {
    sweep.offer(brush);
    return false;
  });
}

const Brush* World::obstacle(Vec3 from, Vec3 to, const Brush* suspect) const {
  // With no margin, a point that lies on a surface can be seen.
  Sweep sweep({}, from, to, 0);
  if (suspect != nullptr) sweep.offer(*suspect);
  if (!sweep.met_any()) tree_->offer_along(sweep, BrushTree::Until::any_is_met);
  return sweep.first_met();
}

bool World::is_solid(const Box& hull, Vec3 position) const {
  Effort effort = 0;
  return is_solid(hull, position, effort);
}

bool World::is_solid(const Box& hull, Vec3 position, Effort& effort) const {
  return tree_->any_about(hull.moved(position), effort, [&](const Brush& brush) {
    effort += effort_of(brush);
    return penetrates(brush, hull, position);
  });
}

std::optional<std::size_t> World::gather(const Box& region, std::span<const Brush*> found,
                                         Effort& effort) const {
  std::size_t count = 0;
  const bool overflowed = tree_->any_about(region, effort, [&](const Brush& brush) {
    if (count == found.size()) return true;
    found[count++] = &brush;
    prefetch(std::span(brush.planes));
    return false;
  });
  return overflowed ? std::nullopt : std::optional(count);
}

bool overlaps(const Brush& brush, const Box& box) {
  return brush.bounds.overlaps(box) && penetrates(brush, box, {});
}

}  // namespace tallyho
