// Fits entities to a level's solids, for the hull and the gravity in use.
#pragma once

#include "server/level/source.hpp"
#include "shared/sim/collision/world.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::level {

/// How far above the soles Quake's editors put a player's origin.
constexpr float origin_height = 24;

/// Other games and careless authors put it elsewhere. Within this much, the floor is found.
constexpr float floor_reach = 48;

class Placer {
 public:
  /// Movers count as solids, where they start.
  Placer(const Source& source, const MovementSettings& movement, const Geometry& geometry);

  const World& world() const { return world_; }
  const Box& hull() const { return hull_; }
  float gravity() const { return gravity_; }

  /// The soles of a player at the entity, whose origin is `height` above them: lifted clear if
  /// sunk, and set down if the floor is near.
  std::optional<Vec3> room_to_stand(const SourceEntity& entity, float height) const;

  /// The floor under the entity if that is within `reach`, or else its origin.
  Vec3 floor_under(const SourceEntity& entity, float reach) const;

 private:
  const Source& source_;
  float gravity_;
  Box hull_;
  World world_;
};

}  // namespace tallyho::level
