#include "protocol/codec/packed_pose.hpp"

namespace tallyho::protocol {
namespace {

/// The first of PoseFlags, in order.
constexpr std::array pose_flags{&Pose::on_ground, &Pose::crouched, &Pose::flying, &Pose::vaulting,
                                &Pose::firing};

}  // namespace

PackedPose pack(const Pose& pose) {
  PackedPose packed{.yaw = pose.yaw, .pitch = static_cast<std::int8_t>((pose.pitch + 128) >> 8)};
  for (int axis = 0; axis < 3; ++axis) {
    packed.position[axis] =
        static_cast<std::int32_t>(std::lrint(pose.position[axis] * PackedPose::steps_per_unit));
  }
  for (std::size_t bit = 0; bit < pose_flags.size(); ++bit) {
    if (pose.*pose_flags[bit]) packed.flags |= static_cast<std::uint8_t>(1U << bit);
  }
  return packed;
}

Pose unpack(const PackedPose& packed) {
  Pose pose{position_of(packed), packed.yaw, wrap_angle(std::int64_t{packed.pitch} * 256)};
  for (std::size_t bit = 0; bit < pose_flags.size(); ++bit) {
    pose.*pose_flags[bit] = (packed.flags >> bit & 1) != 0;
  }
  return pose;
}

}  // namespace tallyho::protocol
