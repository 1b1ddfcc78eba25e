// Turns the buttons of a game's frames into those of the simulation's ticks.
#pragma once

#include <utility>

#include "client-stub/library/aim.hpp"

namespace tallyho::c_api {

/// Carries buttons from frames to ticks, so that a press between two ticks is still a press, and is
/// aimed as it was on its own frame.
class ButtonLatch {
 public:
  struct TickButtons {
    Buttons down = 0;
    Buttons pressed = 0;  ///< of those, the ones that bring a press from some frame
  };

  void note_frame(Buttons down, const client::Sight& sight) {
    const auto fresh = static_cast<Buttons>(down & ~down_ & ~unseen_presses_);
    for (std::size_t button = 0; button < sights_.size(); ++button) {
      if ((fresh >> button & 1) != 0) sights_[button] = sight;
    }
    unseen_presses_ |= fresh;
    down_ = down;
  }

  TickButtons take_tick() {
    // The last tick had these down as well, so they need a tick up to count as pressed anew.
    const Buttons pressed_again = unseen_presses_ & last_tick_;
    last_tick_ = (down_ | unseen_presses_) & ~pressed_again;
    return {last_tick_,
            static_cast<Buttons>(std::exchange(unseen_presses_, pressed_again) & ~pressed_again)};
  }

  /// Of the button's latest press.
  const client::Sight& sight_of(Button button) const { return sights_[index_of(button)]; }

 private:
  Buttons down_ = 0;
  Buttons unseen_presses_ = 0;
  Buttons last_tick_ = 0;
  std::array<client::Sight, count_of<Button>> sights_{};
};

}  // namespace tallyho::c_api
