#include "shared/sim/movement/slide.hpp"

#include <array>
#include <span>

namespace tallyho {
namespace {

/// A tick's travel ends where it is after this many surfaces.
constexpr std::size_t max_bumps = 8;

/// In units a second: what rounding may leave of a velocity into a plane that it was clipped to.
constexpr float clip_tolerance = 0.01F;

/// The planes that a slide has run into, each of which forbids any velocity into it.
class Obstacles {
 public:
  /// Adds a plane, and returns the velocity nearest to `velocity` that all of them allow: along
  /// the new plane, or along its crease with another, or none.
  Vec3 deflect(Vec3 velocity, Vec3 normal) {
    const auto earlier = std::span(normals_).first(count_);
    normals_[count_++] = normal;
    const auto allowed = [earlier](Vec3 candidate) {
      return std::ranges::all_of(
          earlier, [candidate](Vec3 other) { return dot(candidate, other) >= -clip_tolerance; });
    };
    const Vec3 glancing = clipped(velocity, normal);
    if (allowed(glancing)) return glancing;
    for (const Vec3 other : earlier) {
      if (dot(glancing, other) >= -clip_tolerance) continue;
      const Vec3 crease = normalized(cross(normal, other));
      const Vec3 funnelled = crease * dot(velocity, crease);
      if (allowed(funnelled)) return funnelled;
    }
    return {};
  }

 private:
  std::array<Vec3, max_bumps> normals_;
  std::size_t count_ = 0;
};

/// The level velocity, tilted to follow the ground.
Vec3 over_ground(Vec3 velocity, Vec3 ground) {
  return {velocity.x, velocity.y, -dot(velocity, ground) / ground.z};
}

/// The upright wall that stops a walker on `ground` just where the surface with `normal` does.
Vec3 as_upright_wall(Vec3 normal, Vec3 ground) {
  return normalized(horizontal(normal - ground * (normal.z / ground.z)));
}

Slide slide(const Mover& mover, Vec3 from, Vec3 velocity, std::optional<Vec3> ground) {
  Slide result{from, velocity};
  Obstacles obstacles;
  float seconds = mover.settings.tick_seconds();
  Vec3 clearance;
  for (std::size_t bump = 0; bump < max_bumps && result.velocity != Vec3{}; ++bump) {
    const Vec3 heading = ground ? over_ground(result.velocity, *ground) : result.velocity;
    const Trace trace =
        mover.sweep(result.position, result.position + (heading * seconds + clearance));
    if (trace.started_solid) return {result.position, {}};
    result.position = trace.end;
    if (!trace.hit()) break;

    // Meeting a surface while heading along it means that rounding has worn the gap thin. No
    // change of velocity would get past that, so aim a little off the surface.
    if (dot(heading, trace.normal) * seconds > -skin / 2) clearance += trace.normal * (skin / 2);
    seconds *= 1 - trace.fraction;

    const bool walkable = mover.is_walkable(trace.normal);
    (walkable ? result.touched_ground : result.touched_wall) = true;
    if (ground && walkable) {
      ground = trace.normal;
    } else {
      const Vec3 normal = ground ? as_upright_wall(trace.normal, *ground) : trace.normal;
      result.velocity = obstacles.deflect(result.velocity, normal);
    }
  }
  return result;
}

}  // namespace

Slide slide_in_air(const Mover& mover, Vec3 from, Vec3 velocity) {
  return slide(mover, from, velocity, std::nullopt);
}

Slide slide_on_ground(const Mover& mover, Vec3 from, Vec3 velocity, Vec3 ground) {
  return slide(mover, from, velocity, ground);
}

}  // namespace tallyho
