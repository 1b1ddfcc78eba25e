// How a mover carries and pushes a box: a player, a pack, a grenade or an animal.
#pragma once

#include <optional>

#include "shared/sim/collision/world_view.hpp"

namespace tallyho {

/// Where a hull at `position` ends when `mover`, which is one of the view's, has come by `motion`
/// and takes the hull along. Nothing when something else is in the way, so that it is still in the
/// mover.
std::optional<Vec3> push(const WorldView& view, const PlacedMover& mover, Vec3 motion,
                         const Box& hull, Vec3 position, Contents mask = stops_movement);

struct Carried {
  Vec3 position;
  bool crushed = false;  ///< a mover could not push it, and has gone into it
};

/// For what is not predicted, and stops no mover: what all of the view's have done to it since they
/// were as in `earlier`. It rides one that is no more than `gap` below it. Nothing unless one that
/// has moved has touched it.
std::optional<Carried> carry(const WorldView& view, std::span<const PlacedMover> earlier,
                             const Box& hull, Vec3 position, float gap,
                             Contents mask = stops_movement);

}  // namespace tallyho
