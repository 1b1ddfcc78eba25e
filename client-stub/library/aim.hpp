// Aim between ticks: from what a frame showed, to the angles that make the server hit it.
#pragma once

#include "client-stub/library/entity_tracks.hpp"
#include "shared/sim/collision/brush_cache.hpp"
#include "shared/sim/movement/sim_settings.hpp"
#include "shared/sim/movers/seen_movers.hpp"

namespace tallyho::client {

/// What the player was looking at when they pressed a button.
struct Sight {
  Vec3 eye;  ///< as it was drawn
  Aim aim;
  double view_time = 0;  ///< at which others were drawn
};

/// The server's rules for a shot that are not among the predicted settings.
struct ShotRules {
  bool friendly_fire = false;
};

/// What lies under the crosshair.
struct CrosshairHit {
  Vec3 impact;
  /// Halfway through the target, which is the point that is hardest to miss. Else it is beside one
  /// that is nearly hit, so that a miss stays a miss. Else it is the impact.
  Vec3 aim_point;
  EntityId target = no_entity;
};

/// All but players are taken to be as large as a fox.
Box hitbox_of(const Entity& entity, const SimSettings& settings);

/// Judges the middle of a shot as the server will, but from the sight's own eye.
CrosshairHit trace_crosshair(const Sight& sight, float range, Slot shooter,
                             const BrushCache& solids, const SeenMovers& movers,
                             const EntityTracks& tracks, const SimSettings& settings,
                             const ShotRules& rules);

/// The server fires from the eye of the tick, as one that a client chose could be round a corner.
/// The eye that was drawn trails that one, so the two lines are made to meet at `aim_point`.
Aim converge(const Sight& sight, Vec3 aim_point, Vec3 tick_eye);

}  // namespace tallyho::client
