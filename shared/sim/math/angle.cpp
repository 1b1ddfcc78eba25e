#include "shared/sim/math/angle.hpp"

#include <cassert>
#include <initializer_list>
#include <numbers>

namespace tallyho {
namespace {

constexpr double radians_per_step = std::numbers::pi / 32768;

Angle nearest_step(double steps) { return wrap_angle(std::llround(steps)); }

/// Euler's series, which gains at least a bit with each term for slopes from -1 to 1.
double arctangent_of_slope(double slope) {
  const double ratio = slope * slope / (1 + slope * slope);
  double term = slope / (1 + slope * slope);
  double sum = term;
  for (int n = 1; n <= 20; ++n) {
    term *= ratio * (2 * n) / (2 * n + 1);
    sum += term;
  }
  return sum;
}

Angle arctangent(double y, double x) {
  if (x == 0 && y == 0) return 0;
  if (std::abs(y) > std::abs(x)) {
    const int axis = y > 0 ? quarter_turn : -quarter_turn;
    return nearest_step(axis - arctangent_of_slope(x / y) / radians_per_step);
  }
  const int axis = x > 0 ? 0 : 2 * quarter_turn;
  return nearest_step(axis + arctangent_of_slope(y / x) / radians_per_step);
}

}  // namespace

Angle from_degrees(double degrees) {
  assert(std::isfinite(degrees));
  return nearest_step(std::fmod(degrees, 360) * 65536 / 360);
}

float sine(Angle angle) {
  // Folding on the integer keeps the axes exact and the two halves of the turn symmetric.
  int steps = angle;
  if (steps > quarter_turn) steps = 2 * quarter_turn - steps;
  if (steps < -quarter_turn) steps = -2 * quarter_turn - steps;
  const double x = steps * radians_per_step;
  double series = 1;
  for (const double factor : {1.0 / 156, 1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6}) {
    series = 1 - x * x * factor * series;
  }
  return static_cast<float>(x * series);
}

float cosine(Angle angle) { return sine(wrap_angle(angle + quarter_turn)); }

Vec3 direction_of(Angle yaw, Angle pitch) {
  if (pitch == 0) return {cosine(yaw), sine(yaw), 0};
  const float level = cosine(pitch);
  return {cosine(yaw) * level, sine(yaw) * level, sine(wrap_angle(-pitch))};
}

Angle yaw_of(Vec3 direction) { return arctangent(direction.y, direction.x); }

Angle pitch_of(Vec3 direction) {
  return arctangent(-direction.z, length(to_double(horizontal(direction))));
}

}  // namespace tallyho
