// The quantised pose in which others see an entity.
#pragma once

#include <array>
#include <cstdint>

#include "protocol/codec/enums.hpp"
#include "shared/sim/match/entity.hpp"

namespace tallyho::protocol {

/// Eighths of a unit.
using PackedPosition = std::array<std::int32_t, 3>;

/// A pose as precisely as others are told it.
struct PackedPose {
  PackedPosition position{};
  Angle yaw = 0;
  std::int8_t pitch = 0;
  std::uint8_t flags = 0;

  /// Whether the pose is the same as a snapshot ago, and so holds until the next update.
  bool resting() const { return (flags & resting_flag) != 0; }
  void set_resting(bool resting) {
    flags = static_cast<std::uint8_t>(resting ? flags | resting_flag : flags & ~resting_flag);
  }

  friend bool operator==(const PackedPose&, const PackedPose&) = default;

  static constexpr float steps_per_unit = 8;
  static constexpr std::uint8_t resting_flag = 1U << index_of(PoseFlags::resting);
};

inline Vec3 position_of(const PackedPose& packed) {
  const auto [x, y, z] = packed.position;
  return Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)} /
         PackedPose::steps_per_unit;
}

PackedPose pack(const Pose& pose);
Pose unpack(const PackedPose& packed);

}  // namespace tallyho::protocol
