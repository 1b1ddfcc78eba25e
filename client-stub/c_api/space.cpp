#include "client-stub/c_api/space.hpp"

#include <algorithm>

namespace tallyho::c_api {

Result<Space> Space::of(std::uint32_t kind, double units_per_metre) {
  constexpr double usual_units_per_metre = 32;
  if (units_per_metre == 0) units_per_metre = usual_units_per_metre;
  if (!(units_per_metre >= 0.001 && units_per_metre <= 1e6))
    return input_failure("units_per_metre must be 0, or from 0.001 to 1000000");
  const auto scale = static_cast<float>(units_per_metre);
  switch (kind) {
    case TALLYHO_SPACE_NATIVE: return Space({}, scale);
    case TALLYHO_SPACE_Y_UP_RIGHT_HANDED:
      return Space({.y_up = true, .zero_yaw = quarter_turn, .pitch_sign = -1}, scale);
    // Unity's importers turn glTF left-handed by mirroring X.
    case TALLYHO_SPACE_Y_UP_LEFT_HANDED:
      return Space({.y_up = true, .x_sign = -1, .zero_yaw = -quarter_turn, .yaw_sign = -1}, scale);
    default: return input_failure("space is not one of TALLYHO_SPACE_*");
  }
}

tallyho_vec3 Space::vector_out(Vec3 v) const {
  return direction_out(axes_.y_up ? v / units_per_metre_ : v);
}

tallyho_vec3 Space::direction_out(Vec3 v) const {
  return axes_.y_up ? tallyho_vec3{v.x * axes_.x_sign, v.z, -v.y} : tallyho_vec3{v.x, v.y, v.z};
}

std::pair<tallyho_vec3, tallyho_vec3> Space::box_out(const Box& box) const {
  const tallyho_vec3 a = vector_out(box.min);
  const tallyho_vec3 b = vector_out(box.max);
  return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
}

Vec3 Space::vector_in(tallyho_vec3 v) const {
  return axes_.y_up ? Vec3{v.x * axes_.x_sign, -v.z, v.y} * units_per_metre_ : Vec3{v.x, v.y, v.z};
}

float Space::yaw_out(Angle yaw) const {
  return to_degrees(wrap_angle(std::int64_t{yaw - axes_.zero_yaw} * axes_.yaw_sign));
}

float Space::pitch_out(Angle pitch) const {
  return to_degrees(wrap_angle(std::int64_t{pitch} * axes_.pitch_sign));
}

Angle Space::yaw_in(float degrees) const {
  return wrap_angle(std::int64_t{from_degrees(degrees)} * axes_.yaw_sign + axes_.zero_yaw);
}

// It wraps before it is clamped, as engines report a view just above level as 359.
Angle Space::pitch_in(float degrees) const {
  const int pitch = std::clamp<int>(from_degrees(degrees), -quarter_turn, quarter_turn);
  return wrap_angle(std::int64_t{pitch} * axes_.pitch_sign);
}

}  // namespace tallyho::c_api
