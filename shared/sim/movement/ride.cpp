#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/slide_move.hpp"
#include "shared/sim/movers/push.hpp"

namespace tallyho {
namespace {

/// Beyond the player's own travel: for being carried, for a vault, and for a look at a bank.
constexpr float mover_reach = 256;

/// Working out where a mover is takes about as long as this many tests of a plane.
constexpr Effort placing_effort = 32;

/// The movers' part of one step.
class Ride {
 public:
  Ride(MoveContext& move, BrushCache& cache, const Movers& movers, Tick tick)
      : move_(move), cache_(cache), movers_(movers), tick_(tick) {}

  BlockedActuators run(const Box& reach) {
    const Vec3 start = move_.state.position;
    do {
      move_.state.position = start;
      place_movers(reach.grown(mover_reach));
    } while (!push_by_each());
    if (pushed_) abort_vault(move_.state, move_.settings);
    // Rounding would otherwise wear away the gap under a rider's soles, or widen it.
    if (move_.state.position != start && move_.state.on_ground) {
      const Vec3 above = move_.sweep(move_.state.position, move_.state.position + up * skin).end;
      if (const auto footing = find_footing(move_, above, ground_reach))
        move_.state.position = footing->position;
    }
    return blocked_;
  }

 private:
  ActuatorId actuator_of(MoverId id) const { return cache_.geometry().movers[id].actuator; }
  Tick tick_of(MoverId id) const { return blocked_.contains(actuator_of(id)) ? tick_ - 1 : tick_; }

  void place_movers(const Box& region) {
    const std::span<const Box> ranges = cache_.world().mover_ranges();
    cache_.movers().clear();
    for (MoverId id = 0; id < static_cast<MoverId>(ranges.size()); ++id) {
      if (ranges[id].overlaps(region)) cache_.movers().push_back(movers_.place(id, tick_of(id)));
    }
    cache_.add_effort(ranges.size() + placing_effort * cache_.movers().size());
  }

  /// False when one more actuator is blocked, and all must be done again.
  bool push_by_each() {
    std::vector<PlacedMover>& near = cache_.movers();
    PlayerState& state = move_.state;
    const Box hull = move_.hull();
    for (std::size_t i = 0; i < near.size() && !cache_.is_over_limit(); ++i) {
      const PlacedMover mover = near[i];
      const bool is_met = cache_.view().is_in_mover(mover, hull, state.position, stops_movement);
      if (!is_met && state.ground_mover != mover.id) continue;
      const Vec3 motion = mover.offset - movers_.offset_at(mover.id, tick_ - 1);
      if (const auto moved = push(cache_.view(), mover, motion, hull, state.position)) {
        state.position = *moved;
        pushed_ = pushed_ || is_met;
      } else if (motion != Vec3{} && !blocked_.is_full()) {
        blocked_.add(actuator_of(mover.id));
        return false;
      } else {
        // A player who is in it for good may walk out.
        near.erase(near.begin() + static_cast<std::ptrdiff_t>(i--));
      }
    }
    // One mover may have pushed the player into another that has had its turn.
    for (const PlacedMover& mover : near) {
      const ActuatorId actuator = actuator_of(mover.id);
      if (!pushed_ || blocked_.is_full() || blocked_.contains(actuator) || cache_.is_over_limit() ||
          mover.offset == movers_.offset_at(mover.id, tick_ - 1) ||
          !cache_.view().is_in_mover(mover, hull, state.position, stops_movement)) {
        continue;
      }
      blocked_.add(actuator);
      return false;
    }
    return true;
  }

  MoveContext& move_;
  BrushCache& cache_;
  const Movers& movers_;
  Tick tick_;
  BlockedActuators blocked_;
  bool pushed_ = false;
};

}  // namespace

BlockedActuators ride_movers(MoveContext& move, BrushCache& cache, const Box& reach,
                             const Movers& movers, Tick tick) {
  return Ride(move, cache, movers, tick).run(reach);
}

}  // namespace tallyho
