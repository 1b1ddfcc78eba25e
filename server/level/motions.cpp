#include "server/level/motions.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include <fmt/core.h>

#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// The length of a box along a direction.
float extent_along(const Box& box, Vec3 direction) {
  return dot(box.size(), {std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)});
}

class MotionReader {
 public:
  MotionReader(Source& source, const Chains& chains, const SourceEntity& mover, const Box& bounds)
      : source_(source),
        dialect_(source.dialect()),
        chains_(chains),
        mover_(mover),
        bounds_(bounds) {}

  Motion door() {
    const double speed = nonzero("speed", dialect_.door_speed) * dialect_.door_speed_scale;
    const Vec3 open = slide(dialect_.door_lip);
    const bool starts_open = mover_.has_flag(door_starts_open_flag);
    Motion motion = between(starts_open ? open : Vec3{}, starts_open ? Vec3{} : open, speed);
    Actuator& door = motion.actuator;
    set_wait(door, dialect_.door_wait);
    if (mover_.has_flag(dialect_.door_toggle_flag)) {
      door.cycle = Cycle::toggles;
      door.wait_ms = least_toggle_ms;
    }
    door.crushes = mover_.has_flag(dialect_.door_crusher_flag);
    door.shootable = number("health", 0) > 0;
    door.damage = damage(dialect_.door_damage);
    return motion;
  }

  /// It steps back out of its wall, pauses, and slides aside.
  Motion secret_door() {
    constexpr double speed = 50;
    constexpr int pause_ms = 1000;
    const bool is_quake_2 = dialect_.game == Game::quake_2;
    const Vec3 ahead = direction_of(source_.yaw(mover_));
    const Vec3 right{ahead.y, -ahead.x, 0};
    const Vec3 back = mover_.has_flag(4) ? -up : (mover_.has_flag(2) ? -right : right);
    const Vec3 first = offset(back, nonzero("t_width", extent_along(bounds_, back)));
    const Vec3 second = first + offset(ahead, nonzero("t_length", extent_along(bounds_, ahead)));

    Motion motion = between({}, first, speed);
    const int resumes_ms = motion.actuator.travel_ms + pause_ms;
    motion.path.push_back({resumes_ms, first});
    motion.path.push_back({resumes_ms + travel_ms(first, second, speed), second});
    for (Keyframe& keyframe : motion.path) keyframe.ms = std::min(keyframe.ms, max_mover_ms);
    Actuator& door = motion.actuator;
    door.travel_ms = motion.path.back().ms;
    set_wait(door, 5);
    if (!is_quake_2 && mover_.has_flag(1)) door.cycle = Cycle::stays;
    door.shootable = mover_.text("targetname").empty() || mover_.has_flag(is_quake_2 ? 1 : 16);
    door.crushes = true;
    door.damage = damage(2);
    return motion;
  }

  /// It is drawn at the top of its travel.
  Motion lift() {
    constexpr double usual_lip = 8;
    const double height = nonzero("height", bounds_.size().z - number("lip", usual_lip));
    Motion motion = between(offset(-up, height), {}, nonzero("speed", dialect_.lift_speed));
    motion.actuator.kind = ActuatorKind::lift;
    motion.actuator.damage = damage(2);
    // Quake III's editors offer a `wait`, which its game does not use.
    if (dialect_.is_quake_3_family()) {
      motion.actuator.wait_ms = 1000;
    } else {
      set_wait(motion.actuator, 3);
    }
    return motion;
  }

  Motion button() {
    constexpr double usual_lip = 4;
    const bool is_fixed = dialect_.game == Game::half_life && mover_.has_flag(1);
    Motion motion = between({}, is_fixed ? Vec3{} : slide(usual_lip), nonzero("speed", 40));
    motion.actuator.kind = ActuatorKind::button;
    motion.actuator.shootable = number("health", 0) > 0;
    set_wait(motion.actuator, dialect_.button_wait);
    return motion;
  }

  /// Straight between this many points on a sine, it strays by under 0.2% of its height.
  Motion bobbing() {
    constexpr int steps = 64;
    constexpr int least_period_ms = 100;
    const Vec3 axis = mover_.has_flag(1) ? Vec3{1, 0, 0} : mover_.has_flag(2) ? Vec3{0, 1, 0} : up;
    const Vec3 swing = offset(axis, number("height", 32));
    const double phase = std::fmod(number("phase", 0), 1);
    const int period_ms =
        std::max(source_.milliseconds(mover_, nonzero("speed", 4)), least_period_ms);
    // In Quake III it kills whoever is in its way, and never stops.
    Motion motion{{.kind = ActuatorKind::bobbing,
                   .cycle = Cycle::loops,
                   .travel_ms = period_ms,
                   .starts_active = true,
                   .crushes = true,
                   .damage = damage(lethal_damage)}};
    for (int step = 0; step <= steps; ++step) {
      const int ms = period_ms * step / steps;
      const double turns = static_cast<double>(ms % period_ms) / period_ms - phase;
      motion.path.push_back({ms, swing * direction_of(from_degrees(360 * turns)).y});
    }
    return motion;
  }

  Motion train() {
    const auto [corners, loops] = route();
    if (corners.size() < 2) {
      source_.warn(mover_, "has no path of two or more path_corner, and stands still");
      return {.path = {{0, corners.empty() ? Vec3{} : offset_at(*corners.front())}}};
    }
    constexpr double doses_in_half_a_second = 10;
    Motion motion{{.kind = ActuatorKind::train,
                   .cycle = loops ? Cycle::loops : Cycle::stays,
                   .damage = damage(dialect_.train_damage, doses_in_half_a_second)},
                  {{0, offset_at(*corners.front())}}};
    const auto add = [&](int ms, Vec3 offset) {
      motion.path.push_back({motion.path.back().ms + ms, offset});
      source_.require_at_most(mover_, motion.path.size(), max_keyframes,
                              "corners and stops on a path");
      source_.require_at_most(mover_, static_cast<std::size_t>(motion.path.back().ms + 999) / 1000,
                              max_mover_ms / 1000, "seconds along a path");
    };
    for (std::size_t i = 0; i < corners.size() - (loops ? 0 : 1); ++i) {
      const Vec3 here = offset_at(*corners[i]);
      const Vec3 next = offset_at(*corners[(i + 1) % corners.size()]);
      if (const int stop_ms = stop_at(*corners[i]); stop_ms > 0) add(stop_ms, here);
      add(travel_ms(here, next, source_.nonzero(*corners[i], "speed", nonzero("speed", 100))),
          next);
    }
    motion.actuator.travel_ms = motion.path.back().ms;
    return motion;
  }

 private:
  /// So that one touch does not both open and close it.
  static constexpr int least_toggle_ms = 1000;

  struct Route {
    std::vector<const SourceEntity*> corners;
    bool loops = false;
  };

  /// Corners that only lead into a loop are passed over.
  Route route() {
    Route route;
    for (const SourceEntity* at = corner_after(mover_); at != nullptr; at = corner_after(*at)) {
      if (const auto again = std::ranges::find(route.corners, at); again != route.corners.end()) {
        route.corners.erase(route.corners.begin(), again);
        route.loops = true;
        break;
      }
      route.corners.push_back(at);
      source_.require_at_most(mover_, route.corners.size(), max_keyframes,
                              "corners and stops on a path");
    }
    return route;
  }

  const SourceEntity* corner_after(const SourceEntity& entity) {
    const std::string_view name = entity.text("target");
    for (const SourceEntity* target : chains_.named(name)) {
      if (target->role == Role::path_corner) return target;
    }
    if (&entity != &mover_ && !name.empty())
      source_.warn(entity, "ends its path: no path_corner has the targetname " + quote(name));
    return nullptr;
  }

  /// A negative wait lasts until a trigger in its game. Here it is a pause, to step on or off.
  int stop_at(const SourceEntity& corner) {
    constexpr double pause_seconds = 3;
    const double seconds = source_.number(corner, "wait", 0);
    return source_.milliseconds(corner, seconds < 0 ? pause_seconds : seconds);
  }

  Vec3 offset_at(const SourceEntity& corner) const { return source_.origin(corner) - anchor(); }

  Vec3 anchor() const {
    if (dialect_.train_anchor == TrainAnchor::centre) return bounds_.centre();
    if (dialect_.train_anchor == TrainAnchor::low_corner) return bounds_.min;
    return mover_.text("origin").empty() ? bounds_.min : source_.origin(mover_);
  }

  /// Its own length in its direction, less the lip.
  Vec3 slide(double usual_lip) const {
    const Vec3 direction = source_.direction(mover_);
    // Only Quake III tells a lip of 0 from none.
    const double lip =
        dialect_.is_quake_3_family() ? number("lip", usual_lip) : nonzero("lip", usual_lip);
    return offset(direction, extent_along(bounds_, direction) - lip);
  }

  Vec3 offset(Vec3 direction, double length) const {
    source_.require_in_world(to_double(direction) * length, mover_.line);
    return direction * static_cast<float>(length);
  }

  Motion between(Vec3 rest, Vec3 far_end, double speed) {
    const int ms = travel_ms(rest, far_end, speed);
    return {{.travel_ms = ms}, {{0, rest}, {ms, far_end}}};
  }

  int travel_ms(Vec3 from, Vec3 to, double speed) {
    return std::max(source_.milliseconds(mover_, distance(from, to) / std::abs(speed)), 1);
  }

  void set_wait(Actuator& actuator, double usual) {
    const double seconds = nonzero("wait", usual);
    if (seconds < 0) actuator.cycle = Cycle::stays;
    actuator.wait_ms = source_.milliseconds(mover_, seconds);
  }

  int damage(double usual, double doses = 1) const {
    const double dose = std::ceil(number("dmg", usual) / doses);
    return static_cast<int>(std::clamp<double>(dose, 0, lethal_damage));
  }

  double number(std::string_view key, double absent) const {
    return source_.number(mover_, key, absent);
  }
  double nonzero(std::string_view key, double usual) const {
    return source_.nonzero(mover_, key, usual);
  }

  Source& source_;
  const Dialect& dialect_;
  const Chains& chains_;
  const SourceEntity& mover_;
  Box bounds_;
};

}  // namespace

Motion motion_of(Source& source, const Chains& chains, const SourceEntity& mover,
                 const Box& bounds) {
  assert(is_mover(mover.role));
  MotionReader reader(source, chains, mover, bounds);
  switch (mover.role) {
    case Role::secret_door: return reader.secret_door();
    case Role::lift: return reader.lift();
    case Role::button: return reader.button();
    case Role::train: return reader.train();
    case Role::bobbing: return reader.bobbing();
    default: return reader.door();
  }
}

}  // namespace tallyho::level
