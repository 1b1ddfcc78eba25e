// The input of one simulated player. It always runs forward, and every 0.3 to 1.2 s it draws a new
// turn rate, strafe, jump and trigger, so that the server has movement and shots to work on.
#pragma once

#include <cstdint>

#include "shared/sim/math/random.hpp"
#include "tests/bench/ioquake3/messages.hpp"

namespace tallyho::ioquake3 {

class WanderBot {
 public:
  WanderBot(std::uint64_t seed, int tick_ms);

  /// Call it once each tick, with the player as the newest snapshot shows it.
  UserCommand next_command(int time_ms, const PlayerState& player);

 private:
  void draw_controls();

  Random random_;
  int tick_ms_;
  int until_draw_ms_ = 0;
  double yaw_degrees_;
  double pitch_degrees_ = 0;
  double yaw_degrees_per_s_ = 0;
  double pitch_degrees_per_s_ = 0;
  int strafe_ = 0;
  bool jump_ = false;
  bool fire_ = false;
};

}  // namespace tallyho::ioquake3
