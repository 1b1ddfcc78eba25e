#include "shared/sim/collision/world_view.hpp"

#include <algorithm>
#include <cassert>

#include "shared/sim/collision/clip.hpp"

namespace tallyho {

Trace WorldView::sweep(const Box& hull, Vec3 from, Vec3 to, Contents mask) const {
  assert(is_finite(from) && is_finite(to));
  Sweep sweep(hull, from, to, mask);
  world_->offer_solids(sweep);
  add(sweep.effort());
  return sweep_movers(sweep.trace(), hull, from, to, mask);
}

bool WorldView::in_sight(Vec3 from, Vec3 to, Contents mask) const {
  const auto hides = [&](const PlacedMover& mover) {
    if (mover.id == left_out_ || !ray_span(from, to, mover.bounds.grown(skin))) return false;
    Sweep sweep({}, from, to, mask, 0);
    world_->offer_solids(mover, sweep);
    return sweep.met_any();
  };
  return world_->in_sight(from, to, mask) && std::ranges::none_of(movers_, hides);
}

bool WorldView::is_solid(const Box& hull, Vec3 position, Contents mask) const {
  Effort effort = 0;
  const bool solid = world_->is_solid(hull, position, mask, effort);
  add(effort);
  return solid || is_in_any_mover(hull, position, mask);
}

Trace WorldView::sweep_movers(Trace trace, const Box& hull, Vec3 from, Vec3 to,
                              Contents mask) const {
  add(movers_.size());
  const Box bounds = hull.moved(from).merged(hull.moved(to)).grown(2 * skin);
  for (const PlacedMover& mover : movers_) {
    if (trace.started_solid) break;
    if (mover.id == left_out_ || !mover.bounds.overlaps(bounds)) continue;
    const Trace own = sweep_mover(mover, hull, from, to, mask);
    if (own.started_solid || own.fraction < trace.fraction) trace = own;
  }
  return trace;
}

bool WorldView::is_in_any_mover(const Box& hull, Vec3 position, Contents mask) const {
  return std::ranges::any_of(movers_, [&](const PlacedMover& mover) {
    return mover.id != left_out_ && is_in_mover(mover, hull, position, mask);
  });
}

Trace WorldView::sweep_mover(const PlacedMover& mover, const Box& hull, Vec3 from, Vec3 to,
                             Contents mask) const {
  Sweep sweep(hull, from, to, mask);
  world_->offer_solids(mover, sweep);
  add(sweep.effort());
  Trace trace = sweep.trace();
  if (trace.hit()) trace.mover = mover.id;
  return trace;
}

bool WorldView::is_in_mover(const PlacedMover& mover, const Box& hull, Vec3 position,
                            Contents mask) const {
  Effort effort = 0;
  const bool solid = world_->is_solid(mover, hull, position, mask, effort);
  add(effort);
  return solid;
}

}  // namespace tallyho
