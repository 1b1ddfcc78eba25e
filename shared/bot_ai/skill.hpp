// How well a bot plays.
#pragma once

#include <optional>

namespace tallyho::bot_ai {

/// The defaults are the load tool's, whose figures depend on them.
struct Skill {
  int reaction_ms = 0;  ///< from noticing a target to turning on it
  int aim_lag_ms = 0;   ///< how far its aim trails a target that moves
  /// For each unit of range, along each axis.
  float max_aim_error = 0.12F;
  /// In degrees a second. Without one, it turns at once.
  std::optional<float> turn_rate;
  float shooting_range = 500;
  // Of each decision. A perfect shot would leave nobody standing to herd.
  float fire_chance = 0.28F;
  float grenade_chance = 0.06F;
  /// For how long a herder that has carried a chicken fights instead of fetching the next.
  int herding_pause_ms = 0;
  /// How far from a patient a medic stands. From much nearer, a pack lands beyond one who is still.
  float toss_stand_off = 0;
};

}  // namespace tallyho::bot_ai
