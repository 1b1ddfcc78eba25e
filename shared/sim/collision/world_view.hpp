// Collision queries against a level with its movers in place.
#pragma once

#include "shared/sim/collision/world.hpp"

namespace tallyho {

/// A level at one moment. It is cheap to copy, and what it is made of must outlive it. Its queries
/// are World's, and where a mover and a fixed solid are met at once, they name the fixed one.
class WorldView {
 public:
  /// Queries add to `effort`, if there is one.
  explicit WorldView(const World& world, std::span<const PlacedMover> movers = {},
                     Effort* effort = nullptr)
      : world_(&world), movers_(movers), effort_(effort) {}

  const World& world() const { return *world_; }
  std::span<const PlacedMover> movers() const { return movers_; }

  /// The same view, less one mover.
  WorldView without(MoverId id) const {
    WorldView view = *this;
    view.left_out_ = id;
    return view;
  }

  Trace sweep(const Box& hull, Vec3 from, Vec3 to, Contents mask = stops_movement) const;
  Trace ray(Vec3 from, Vec3 to, Contents mask = stops_movement) const {
    return sweep({}, from, to, mask);
  }
  bool in_sight(Vec3 from, Vec3 to, Contents mask = stops_sight) const;
  bool is_solid(const Box& hull, Vec3 position, Contents mask = stops_movement) const;

  // Against the movers alone.

  /// `trace`, of the same sweep against something else, unless a mover is met sooner.
  Trace sweep_movers(Trace trace, const Box& hull, Vec3 from, Vec3 to, Contents mask) const;
  bool is_in_any_mover(const Box& hull, Vec3 position, Contents mask) const;

  // Against one.

  Trace sweep_mover(const PlacedMover& mover, const Box& hull, Vec3 from, Vec3 to,
                    Contents mask) const;
  bool is_in_mover(const PlacedMover& mover, const Box& hull, Vec3 position, Contents mask) const;

 private:
  void add(Effort effort) const {
    if (effort_ != nullptr) *effort_ += effort;
  }

  const World* world_;
  std::span<const PlacedMover> movers_;
  Effort* effort_;
  MoverId left_out_ = no_mover;
};

}  // namespace tallyho
