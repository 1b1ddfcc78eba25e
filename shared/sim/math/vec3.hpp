// Vectors.
#pragma once

#include <cmath>

namespace tallyho {

/// A point or direction in world units (about an inch each), with Z up.
template <typename Scalar>
struct Vector3 {
  Scalar x = 0;
  Scalar y = 0;
  Scalar z = 0;

  constexpr Scalar& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr Scalar operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr Vector3& operator+=(Vector3 v) { return *this = *this + v; }
  constexpr Vector3& operator-=(Vector3 v) { return *this = *this - v; }
  constexpr Vector3& operator*=(Scalar s) { return *this = *this * s; }

  friend constexpr bool operator==(Vector3, Vector3) = default;
  friend constexpr Vector3 operator-(Vector3 v) { return {-v.x, -v.y, -v.z}; }
  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend constexpr Vector3 operator*(Vector3 v, Scalar s) { return {v.x * s, v.y * s, v.z * s}; }
  friend constexpr Vector3 operator/(Vector3 v, Scalar s) { return {v.x / s, v.y / s, v.z / s}; }

  friend constexpr Scalar dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr Vector3 horizontal(Vector3 v) { return {v.x, v.y, 0}; }
  friend constexpr Vector3 lerp(Vector3 a, Vector3 b, Scalar t) { return a + (b - a) * t; }
  friend constexpr Scalar length_squared(Vector3 v) { return dot(v, v); }
  friend Scalar length(Vector3 v) { return std::sqrt(dot(v, v)); }
  friend Scalar distance(Vector3 a, Vector3 b) { return length(b - a); }
  friend bool is_finite(Vector3 v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
  }

  /// The zero vector stays zero.
  friend Vector3 normalized(Vector3 v) {
    const Scalar size = length(v);
    return size > 0 ? v / size : Vector3{};
  }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

constexpr Vec3 up{0, 0, 1};

constexpr Vec3d to_double(Vec3 v) { return {v.x, v.y, v.z}; }
constexpr Vec3 to_float(Vec3d v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

}  // namespace tallyho
