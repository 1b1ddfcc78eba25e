#include "client-stub/library/input_clock.hpp"

#include <algorithm>
#include <cmath>

namespace tallyho::client {
namespace {

constexpr double min_lead_ticks = 1;
constexpr double lead_smoothing = 0.05;
/// Small enough not to overshoot, although each report is a round trip old.
constexpr double steering_gain = 0.01;
constexpr double max_speed_change = 0.05;

/// An error this large would take seconds to steer away, so the clock jumps.
constexpr int jump_error_ms = 100;
/// One wild report means only that the server was late for a tick.
constexpr int reports_before_jump = 6;
constexpr Seconds max_owed_time = 4;

}  // namespace

void InputClock::run_to(Seconds now) {
  owed_ = std::min(owed_ + std::max(now - time_, 0.0) * tick_rate_ * speed_,
                   max_owed_time * tick_rate_);
  time_ = now;
}

void InputClock::skip(int ticks) { owed_ = std::max(owed_ - ticks, 0.0); }

void InputClock::steer(int lead, protocol::InputNumber acknowledged, protocol::InputNumber newest) {
  if (settling_until_ && protocol::inputs_between(*settling_until_, acknowledged) < 0) return;
  settling_until_.reset();

  const double target = min_lead_ticks + 2 * lead_spread_;
  if (std::abs(lead - target) > to_ticks(jump_error_ms, tick_rate_) + 1) {
    if (++reports_far_out_ < reports_before_jump) return;
    const double ahead =
        std::clamp(lead - target, -max_owed_time * tick_rate_, max_owed_time * tick_rate_);
    owed_ -= ahead;
    settling_until_ = newest + 1 + static_cast<int>(std::max(-ahead, 0.0));
    mean_lead_ = target;
  } else {
    lead_spread_ += (std::abs(lead - mean_lead_) - lead_spread_) * lead_smoothing;
    mean_lead_ += (lead - mean_lead_) * lead_smoothing;
  }
  reports_far_out_ = 0;
  speed_ =
      1 + std::clamp((target - mean_lead_) * steering_gain, -max_speed_change, max_speed_change);
}

double InputClock::fraction() const { return std::clamp(owed_, 0.0, 1.0); }

}  // namespace tallyho::client
