// Dead reckoning: an entity's pose with its rates of change, which a client carries on until it is
// sent another.
#pragma once

#include "protocol/codec/packed_pose.hpp"

namespace tallyho::protocol {

/// What both sides need to carry a trajectory on.
struct Kinematics {
  int tick_rate = 1;
  float gravity = 0;
};

/// Each step halves the resolution, from that of a Trajectory's own fields at 0.
using Precision = std::uint8_t;

constexpr Precision coarsest_precision = 7;

/// Of a position, in units.
constexpr float resolution_of(Precision precision) {
  return static_cast<float>(1 << precision) / PackedPose::steps_per_unit;
}

struct Trajectory {
  PackedPosition position{};
  std::array<std::int16_t, 3> velocity{};
  Angle yaw = 0;
  std::int16_t yaw_rate = 0;
  Angle pitch = 0;
  std::uint8_t flags = 0;   ///< those of a PackedPose, and `falling_flag`
  Precision precision = 0;  ///< to which it has been rounded

  bool falls() const { return (flags & falling_flag) != 0; }
  bool is_still() const {
    return (velocity[0] | velocity[1] | velocity[2] | yaw_rate) == 0 && !falls();
  }

  /// In units, and units a second.
  Vec3 position_after(float seconds, float gravity) const {
    const Vec3 start{static_cast<float>(position[0]), static_cast<float>(position[1]),
                     static_cast<float>(position[2])};
    return start / PackedPose::steps_per_unit + velocity_after(seconds / 2, gravity) * seconds;
  }
  Vec3 velocity_after(float seconds, float gravity) const {
    const Vec3 start{static_cast<float>(velocity[0]), static_cast<float>(velocity[1]),
                     static_cast<float>(velocity[2])};
    return start / steps_per_speed - up * (falls() ? gravity * seconds : 0);
  }
  Angle yaw_after(float seconds) const {
    return wrap_angle(yaw + static_cast<std::int64_t>(static_cast<float>(yaw_rate) *
                                                      angle_per_rate_step * seconds));
  }
  Pose pose_after(float seconds, float gravity) const;

  friend bool operator==(const Trajectory&, const Trajectory&) = default;

  static constexpr float steps_per_speed = 2;
  static constexpr int angle_per_rate_step = 128;
  static constexpr std::uint8_t falling_flag = 1U << 5;
  static constexpr int flag_bits = 6;
};

/// `velocity` and `yaw_rate` are for each second. Either is cut short at what its field can hold.
Trajectory trajectory_of(const Pose& pose, Vec3 velocity, float yaw_rate, bool falls);

/// A trajectory's numbers as they are sent, in multiples of a precision's steps.
using Components = std::array<std::int32_t, 9>;

Components components_of(const Trajectory& trajectory, Precision precision);
/// What the receiver makes of them. They may be any numbers at all.
Trajectory from_components(const Components& components, Precision precision, std::uint8_t flags);

/// As the receiver will have it.
inline Trajectory rounded(const Trajectory& trajectory, Precision precision) {
  return from_components(components_of(trajectory, precision), precision, trajectory.flags);
}

/// In integers, so that both sides get the same bits.
Trajectory predict(const Trajectory& baseline, int ticks, const Kinematics& kinematics);

/// These are each other's inverses, for components of one precision. Angles go the short way round.
Components residuals_of(const Components& actual, const Components& predicted, Precision precision);
Components add_residuals(const Components& predicted, const Components& residuals);

}  // namespace tallyho::protocol
