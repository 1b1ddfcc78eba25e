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

  Vec3 motion_of(const PlacedMover& mover) const {
    return mover.offset - movers_.offset_at(mover.id, tick_ - 1);
  }

  bool is_in(const PlacedMover& mover) const {
    return cache_.view().is_in_mover(mover, move_.hull(), move_.state.position, stops_movement);
  }

  /// For a player who is left in `mover`: blocks it or, if it stands still, the one that has put
  /// them there. False when there is none to block.
  bool block_for(const PlacedMover& mover, MoverId last_pusher) {
    const MoverId cause = motion_of(mover) != Vec3{} ? mover.id : last_pusher;
    if (cause == no_mover || blocked_.is_full()) return false;
    blocked_.add(actuator_of(cause));
    return true;
  }

  /// False when one more actuator is blocked, and all must be done again.
  bool push_by_each() {
    std::vector<PlacedMover>& near = cache_.movers();
    PlayerState& state = move_.state;
    MoverId last_pusher = no_mover;
    for (std::size_t i = 0; i < near.size() && !cache_.is_over_limit(); ++i) {
      const PlacedMover mover = near[i];
      const bool is_met = is_in(mover);
      if (!is_met && state.ground_mover != mover.id) continue;
      const Vec3 motion = motion_of(mover);
      if (const auto moved = push(cache_.view(), mover, motion, move_.hull(), state.position)) {
        state.position = *moved;
        pushed_ = pushed_ || is_met;
        if (motion != Vec3{}) last_pusher = mover.id;
      } else if (block_for(mover, last_pusher)) {
        return false;
      } else {
        // A player who is in it for good may walk out.
        near.erase(near.begin() + static_cast<std::ptrdiff_t>(i--));
      }
    }
    // One mover may have pushed the player into another that has had its turn.
    return last_pusher == no_mover || cache_.is_over_limit() ||
           std::ranges::none_of(near, [&](const PlacedMover& mover) {
             return is_in(mover) && block_for(mover, last_pusher);
           });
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
