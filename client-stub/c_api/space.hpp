// The coordinate systems that the C API can speak.
#pragma once

#include "client-stub/c_api/tallyho.h"
#include "shared/sim/math/angle.hpp"
#include "shared/sim/math/box.hpp"
#include "shared/util/result.hpp"

namespace tallyho::c_api {

/// Converts between the server's axes, units and angles and those of the caller's engine.
class Space {
 public:
  /// Fails unless `kind` is a TALLYHO_SPACE_* and the scale is 0 or sensible.
  static Result<Space> of(std::uint32_t kind, double units_per_metre);

  tallyho_vec3 vector_out(Vec3 v) const;
  tallyho_vec3 direction_out(Vec3 v) const;
  float length_out(float units) const { return axes_.y_up ? units / units_per_metre_ : units; }
  /// Its least corner and its greatest.
  std::pair<tallyho_vec3, tallyho_vec3> box_out(const Box& box) const;
  /// Whether it turns anticlockwise corners clockwise.
  bool mirrors() const { return axes_.x_sign < 0; }
  float yaw_out(Angle yaw) const;
  float pitch_out(Angle pitch) const;

  Vec3 vector_in(tallyho_vec3 v) const;
  /// `degrees` must be finite.
  Angle yaw_in(float degrees) const;
  Angle pitch_in(float degrees) const;

 private:
  struct Axes {
    bool y_up = false;
    float x_sign = 1;
    Angle zero_yaw = 0;
    int yaw_sign = 1;
    int pitch_sign = 1;
  };

  Space(Axes axes, float units_per_metre) : axes_(axes), units_per_metre_(units_per_metre) {}

  Axes axes_;
  float units_per_metre_;
};

}  // namespace tallyho::c_api
