// Tells when a player has been away from the controls for too long.
#pragma once

#include <algorithm>

#include "shared/sim/movement/input.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::net {

class IdleTimer {
 public:
  enum class Due : std::uint8_t { nothing, warning, kick };

  void reset() {
    idle_ticks_ = 0;
    warned_ = false;
  }

  void note(const Input& input) {
    if (input != last_.released()) reset();
    last_ = input;
  }

  /// Once a tick. The warning comes once, `notice` ticks before the limit or else halfway to it.
  Due advance(Tick limit, Tick notice) {
    if (++idle_ticks_ >= limit && warned_) return Due::kick;
    if (warned_ || limit - idle_ticks_ > std::min(notice, limit / 2)) return Due::nothing;
    warned_ = true;
    return Due::warning;
  }

 private:
  Input last_;
  Tick idle_ticks_ = 0;
  bool warned_ = false;
};

}  // namespace tallyho::net
