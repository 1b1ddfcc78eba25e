// The state of a level's doors, lifts, buttons, trains and triggers, which both sides predict.
#pragma once

#include <span>
#include <vector>

#include "shared/sim/collision/brush_cache.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho {

/// A trajectory: with its actuator, it says where movers are at any tick, their return included.
/// Ticks count from the start of the level.
struct ActuatorState {
  Tick since = 0;      ///< when it was set off, or last changed its way
  Tick return_at = 0;  ///< when it starts back
  int progress = 0;    ///< at `since`, in ticks of travel from rest
  /// -1, 0 or 1: how progress changed with each tick before `since`. A late input then meets the
  /// mover where its client saw it.
  std::int8_t earlier_pace = 0;
  bool active = false;  ///< until it is first activated it is at rest, whatever the rest says

  friend bool operator==(const ActuatorState&, const ActuatorState&) = default;
};

/// The `return_at` of an actuator that stays. No level lasts so long.
constexpr Tick never_returns = Tick{1} << 48;

/// It changes only through the calls below, so the same calls give the same bits on both sides.
class Movers {
 public:
  /// As at the start of the level. The world must outlive it.
  Movers(const World& world, int tick_rate);

  /// By actuator.
  std::span<const ActuatorState> states() const { return states_; }
  /// For a client, with the server's word.
  void set_state(ActuatorId id, const ActuatorState& state);

  /// Goes up with each change to a state, and wraps.
  std::uint32_t changes() const { return changes_; }

  Vec3 offset_at(MoverId id, Tick tick) const;
  /// Between two ticks, for showing it.
  Vec3 offset_between(MoverId id, double time) const;
  PlacedMover place(MoverId id, Tick tick) const { return world_->place(id, offset_at(id, tick)); }
  /// Writes over `placed` with every mover, in order.
  void place_all(Tick tick, std::vector<PlacedMover>& placed) const;

  /// Whether it has yet to be activated, or has come all the way back.
  bool is_at_rest(ActuatorId id, Tick tick) const;

  /// Sets it off, holds it open or does nothing, as its kind and its state have it. Its movers stay
  /// where they are until the next tick.
  void activate(ActuatorId id, Tick tick);

  /// Activates each whose trigger a living player has reached. The cache counts the effort.
  void touch(const Box& hull, Vec3 from, Vec3 to, Tick tick, const BrushCache& cache);

  /// Undoes its movers' move into this tick, and turns them back unless they press on.
  void block(ActuatorId id, Tick tick);

 private:
  const Actuator& actuator(ActuatorId id) const { return world_->geometry().actuators[id]; }
  int ticks(int milliseconds) const { return to_ticks(milliseconds, tick_rate_); }
  int progress_at(ActuatorId id, Tick tick) const;
  /// Heading for the far end from `progress`.
  ActuatorState outward(ActuatorId id, Tick since, int progress, std::int8_t earlier_pace) const;
  /// Returns whether it has set off.
  bool activate_alone(ActuatorId id, Tick tick, int delay_ticks);
  void change(ActuatorId id, const ActuatorState& state);

  const World* world_;
  int tick_rate_;
  std::vector<ActuatorState> states_;
  std::uint32_t changes_ = 0;
};

}  // namespace tallyho
