#include "tests/bench/ioquake3/wander_bot.hpp"

#include <cmath>

namespace tallyho::ioquake3 {
namespace {

constexpr int full_move = 127;
constexpr int fire_button = 1;
/// The gun that every player spawns with.
constexpr int machine_gun = 2;
/// In units a second. A running player makes 320, so a slower one has met a wall.
constexpr double blocked_speed = 100;

int wire_angle(double degrees) {
  return static_cast<int>(std::lround(degrees * 65536 / 360) & 0xffff);
}

}  // namespace

WanderBot::WanderBot(std::uint64_t seed, int tick_ms)
    : random_(seed), tick_ms_(tick_ms), yaw_degrees_(random_.between(0, 360)) {}

void WanderBot::draw_controls() {
  until_draw_ms_ = 300 + random_.below(900);
  yaw_degrees_per_s_ = random_.between(-120, 120);
  // Less the present pitch, so that the view stays near level.
  pitch_degrees_per_s_ = random_.between(-10, 10) - pitch_degrees_;
  strafe_ = random_.below(3) - 1;
  jump_ = random_.chance(0.25F);
  fire_ = random_.chance(0.15F);
}

UserCommand WanderBot::next_command(int time_ms, const PlayerState& player) {
  until_draw_ms_ -= tick_ms_;
  if (until_draw_ms_ <= 0) draw_controls();

  const double tick_s = tick_ms_ / 1000.0;
  const bool blocked = std::hypot(player.velocity_x(), player.velocity_y()) < blocked_speed;
  yaw_degrees_ += (blocked ? std::copysign(360, yaw_degrees_per_s_) : yaw_degrees_per_s_) * tick_s;
  pitch_degrees_ += pitch_degrees_per_s_ * tick_s;

  return {.time_ms = time_ms,
          .pitch = wire_angle(pitch_degrees_),
          .yaw = wire_angle(yaw_degrees_),
          .forward = full_move,
          .right = strafe_ * full_move,
          .up = jump_ ? full_move : 0,
          // A dead player respawns by firing.
          .buttons = fire_ || !player.alive() ? fire_button : 0,
          .weapon = machine_gun};
}

}  // namespace tallyho::ioquake3
