#include "protocol/codec/trajectory.hpp"

#include <algorithm>
#include <cassert>

namespace tallyho::protocol {
namespace {

constexpr std::size_t yaw_component = 6;
constexpr std::size_t pitch_component = 8;

/// Far outside any level, and well within what a code can hold.
constexpr std::int64_t max_coordinate = 1 << 23;
/// So that no rounding takes a rate past its type.
constexpr float max_rate = 32000;

int angle_shift(Precision precision) { return precision == 0 ? 0 : precision + 5; }

std::int32_t to_steps(std::int32_t value, int shift) {
  return (value + (1 << shift >> 1)) >> shift;
}

std::int32_t to_coordinate(std::int64_t value) {
  return static_cast<std::int32_t>(std::clamp(value, -max_coordinate, max_coordinate));
}

std::int16_t to_rate(float value) {
  return static_cast<std::int16_t>(std::lrint(std::clamp(value, -max_rate, max_rate)));
}

}  // namespace

Pose Trajectory::pose_after(float seconds, float gravity) const {
  Pose pose = unpack({.flags = flags});
  pose.position = position_after(seconds, gravity);
  pose.yaw = yaw_after(seconds);
  pose.pitch = pitch;
  return pose;
}

Trajectory trajectory_of(const Pose& pose, Vec3 velocity, float yaw_rate, bool falls) {
  const PackedPose packed = pack(pose);
  const auto [x, y, z] = packed.position;
  const Vec3 rates = velocity * Trajectory::steps_per_speed;
  return {{to_coordinate(x), to_coordinate(y), to_coordinate(z)},
          {to_rate(rates.x), to_rate(rates.y), to_rate(rates.z)},
          pose.yaw,
          to_rate(yaw_rate / Trajectory::angle_per_rate_step),
          pose.pitch,
          static_cast<std::uint8_t>(packed.flags | (falls ? Trajectory::falling_flag : 0))};
}

Components components_of(const Trajectory& trajectory, Precision precision) {
  assert(precision <= coarsest_precision);
  const auto steps = [precision](std::int32_t value) { return to_steps(value, precision); };
  const auto [x, y, z] = trajectory.position;
  const auto [x_rate, y_rate, z_rate] = trajectory.velocity;
  return {steps(x),
          steps(y),
          steps(z),
          steps(x_rate),
          steps(y_rate),
          steps(z_rate),
          to_steps(trajectory.yaw, angle_shift(precision)),
          steps(trajectory.yaw_rate),
          to_steps(trajectory.pitch, angle_shift(precision))};
}

Trajectory from_components(const Components& components, Precision precision, std::uint8_t flags) {
  assert(precision <= coarsest_precision);
  const auto coordinate = [&](std::size_t i) {
    return to_coordinate(std::int64_t{components[i]} << precision);
  };
  const auto narrow = [&](std::size_t i, int shift) {
    return static_cast<std::int16_t>(components[i] << shift);
  };
  return {{coordinate(0), coordinate(1), coordinate(2)},
          {narrow(3, precision), narrow(4, precision), narrow(5, precision)},
          narrow(yaw_component, angle_shift(precision)),
          narrow(7, precision),
          narrow(pitch_component, angle_shift(precision)),
          flags,
          precision};
}

Trajectory predict(const Trajectory& baseline, int ticks, const Kinematics& kinematics) {
  assert(ticks >= 0 && ticks <= UINT16_MAX);
  constexpr int fraction_bits = 16;
  constexpr auto to_position =
      static_cast<std::int64_t>(PackedPose::steps_per_unit / Trajectory::steps_per_speed);
  const std::int64_t time = (static_cast<std::uint32_t>(ticks) << fraction_bits) /
                            static_cast<std::uint32_t>(kinematics.tick_rate);
  // A rate is in half units, so this is half of the speed that the fall adds.
  const std::int64_t half_fall =
      baseline.falls() ? static_cast<std::int64_t>(kinematics.gravity) * time >> fraction_bits : 0;
  Trajectory next = baseline;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t rate = baseline.velocity[axis] - (axis == 2 ? half_fall : 0);
    next.position[axis] =
        to_coordinate(baseline.position[axis] + (rate * to_position * time >> fraction_bits));
  }
  next.velocity[2] = static_cast<std::int16_t>(baseline.velocity[2] - 2 * half_fall);
  next.yaw = wrap_angle(
      baseline.yaw + (time * baseline.yaw_rate * Trajectory::angle_per_rate_step >> fraction_bits));
  return next;
}

Components residuals_of(const Components& actual, const Components& predicted,
                        Precision precision) {
  Components residuals;
  for (std::size_t i = 0; i < residuals.size(); ++i) residuals[i] = actual[i] - predicted[i];
  const int shift = angle_shift(precision);
  for (const std::size_t angle : {yaw_component, pitch_component})
    residuals[angle] = wrap_angle(residuals[angle] << shift) >> shift;
  return residuals;
}

Components add_residuals(const Components& predicted, const Components& residuals) {
  Components actual;
  for (std::size_t i = 0; i < actual.size(); ++i) actual[i] = predicted[i] + residuals[i];
  return actual;
}

}  // namespace tallyho::protocol
