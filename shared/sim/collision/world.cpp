#include "shared/sim/collision/world.hpp"

#include <cassert>
#include <utility>

#include "shared/sim/collision/brush_tree.hpp"

namespace tallyho {
namespace {

/// Up to this length it is quicker to look in the box around a sweep than to follow its segment.
constexpr float short_sweep = 48;

void offer_from(const BrushTree& tree, Sweep& sweep) {
  if (length_squared(sweep.motion()) >= short_sweep * short_sweep)
    return tree.offer_along(sweep, BrushTree::Until::first_is_known);
  tree.any_about(sweep.bounds(), sweep.effort(), [&](SolidId id) {
    sweep.offer(tree.solids(), id);
    return false;
  });
}

bool is_solid_in(const BrushTree& tree, Vec3 offset, const Box& hull, Vec3 position, Contents mask,
                 Effort& effort) {
  return tree.any_about(hull.moved(position - offset), effort, [&](SolidId id) {
    return (tree.solids().contents(id) & mask) != 0 &&
           penetrates(tree.solids(), id, hull, position, effort, offset);
  });
}

}  // namespace

World::World(Geometry geometry)
    : geometry_(std::move(geometry)),
      prisms_(geometry_.mesh),
      solids_(geometry_, &prisms_),
      tree_(std::make_unique<BrushTree>(solids_)) {
  for (const Liquid& liquid : geometry_.liquids) liquid_volumes_.push_back(liquid.volume);
  liquid_tree_ = std::make_unique<BrushTree>(SolidList(liquid_volumes_));
  for (const Mover& mover : geometry_.movers) {
    assert(mover.actuator < geometry_.actuators.size() && !mover.path.empty());
    mover_trees_.emplace_back(SolidList(mover.solids));
    const Box bounds = mover_bounds_.emplace_back(bounds_of(mover.solids));
    Box& range = mover_ranges_.emplace_back(bounds.moved(mover.path.front().offset));
    for (const Keyframe& keyframe : mover.path) range = range.merged(bounds.moved(keyframe.offset));
  }
}

World::~World() = default;

Trace World::sweep(const Box& hull, Vec3 from, Vec3 to, Contents mask) const {
  assert(is_finite(from) && is_finite(to));
  Sweep sweep(hull, from, to, mask);
  offer_solids(sweep);
  return sweep.trace();
}

void World::offer_solids(Sweep& sweep) const { offer_from(*tree_, sweep); }

void World::offer_solids(const PlacedMover& mover, Sweep& sweep) const {
  sweep.move_solids(mover.offset);
  offer_from(mover_trees_[mover.id], sweep);
}

SolidId World::obstacle(Vec3 from, Vec3 to, SolidId suspect, Contents mask) const {
  // With no margin, a point that lies on a surface can be seen.
  Sweep sweep({}, from, to, mask, 0);
  if (suspect != no_solid) sweep.offer(solids_, suspect);
  if (!sweep.met_any()) tree_->offer_along(sweep, BrushTree::Until::any_is_met);
  return sweep.first_met();
}

bool World::is_solid(const Box& hull, Vec3 position, Contents mask) const {
  Effort effort = 0;
  return is_solid(hull, position, mask, effort);
}

bool World::is_solid(const Box& hull, Vec3 position, Contents mask, Effort& effort) const {
  return is_solid_in(*tree_, {}, hull, position, mask, effort);
}

bool World::is_solid(const PlacedMover& mover, const Box& hull, Vec3 position, Contents mask,
                     Effort& effort) const {
  ++effort;
  return mover.bounds.grown(skin).overlaps(hull.moved(position)) &&
         is_solid_in(mover_trees_[mover.id], mover.offset, hull, position, mask, effort);
}

Medium World::liquid_at(Vec3 point) const {
  Effort effort = 0;
  return liquid_at(point, effort);
}

Medium World::liquid_at(Vec3 point, Effort& effort) const {
  // A point on the seam between two brushes of one pool would be in neither.
  constexpr Box drop = Box{}.grown(skin);
  Medium worst = Medium::air;
  liquid_tree_->any_about(drop.moved(point), effort, [&](SolidId id) {
    if (penetrates(liquid_tree_->solids(), id, drop, point, effort))
      worst = std::max(worst, geometry_.liquids[id].medium);
    return false;
  });
  return worst;
}

bool overlaps(const Brush& brush, const Box& box) {
  return brush.bounds.overlaps(box) && penetrates(brush, box, {});
}

bool reaches(const Brush& volume, const Box& hull, Vec3 from, Vec3 to) {
  if (!volume.bounds.overlaps(hull.moved(from).merged(hull.moved(to)))) return false;
  if (overlaps(volume, hull.moved(to))) return true;
  if (overlaps(volume, hull.moved(from))) return false;
  Sweep sweep(hull, from, to, stops_everything, 0);
  sweep.offer(SolidList({&volume, 1}), 0);
  return sweep.met_any();
}

std::vector<Brush> hazards_of(const Geometry& geometry) {
  std::vector<Brush> hazards;
  for (const HurtVolume& hurt : geometry.hurt_volumes) {
    if (hurt.damage > 0) hazards.push_back(hurt.volume);
  }
  for (const Liquid& liquid : geometry.liquids) {
    if (liquid.medium != Medium::water) hazards.push_back(liquid.volume);
  }
  return hazards;
}

Box bounds_of(std::span<const Brush> brushes) {
  assert(!brushes.empty());
  Box bounds = brushes.front().bounds;
  for (const Brush& brush : brushes) bounds = bounds.merged(brush.bounds);
  return bounds;
}

}  // namespace tallyho
