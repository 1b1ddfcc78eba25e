// Turns the buttons of a game's frames into those of the simulation's ticks.
#pragma once

#include "shared/sim/movement/input.hpp"

namespace tallyho::c_api {

/// Carries buttons from frames to ticks, so that a press between two ticks is still a press.
class ButtonLatch {
 public:
  void note_frame(Buttons down) {
    unseen_presses_ |= down & ~down_;
    down_ = down;
  }

  Buttons take_tick() {
    // The last tick had these down as well, so they need a tick up to count as pressed anew.
    const Buttons pressed_again = unseen_presses_ & last_tick_;
    last_tick_ = (down_ | unseen_presses_) & ~pressed_again;
    unseen_presses_ = pressed_again;
    return last_tick_;
  }

 private:
  Buttons down_ = 0;
  Buttons unseen_presses_ = 0;
  Buttons last_tick_ = 0;
};

}  // namespace tallyho::c_api
