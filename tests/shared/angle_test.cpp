#include "shared/sim/math/angle.hpp"

#include <numbers>

#include <gtest/gtest.h>

namespace tallyho {
namespace {

TEST(Angle, SineAndCosineAreRightToAFloatsPrecision) {
  for (int steps = -32768; steps < 32768; ++steps) {
    const double radians = steps * std::numbers::pi / 32768;
    ASSERT_NEAR(sine(wrap_angle(steps)), std::sin(radians), 6e-8) << steps;
    ASSERT_NEAR(cosine(wrap_angle(steps)), std::cos(radians), 6e-8) << steps;
  }
}

TEST(Angle, TheAxesAreExact) {
  EXPECT_EQ(direction_of(from_degrees(0)), (Vec3{1, 0, 0}));
  EXPECT_EQ(direction_of(from_degrees(90)), (Vec3{0, 1, 0}));
  EXPECT_EQ(direction_of(from_degrees(-540)), (Vec3{-1, 0, 0}));
  EXPECT_EQ(direction_of(0, from_degrees(90)), (Vec3{0, 0, -1}));
}

TEST(Angle, ADirectionGivesBackItsView) {
  for (int steps = -32768; steps < 32768; steps += 7) {
    const Vec3 direction = direction_of(wrap_angle(steps), wrap_angle(steps / 3));
    ASSERT_EQ(yaw_of(direction), steps);
    ASSERT_EQ(pitch_of(direction), steps / 3);
  }
}

}  // namespace
}  // namespace tallyho
