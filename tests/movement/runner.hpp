// What the movement tests are told in: a few shapes, a few inputs, and a player to run them.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::test {

Brush block(Vec3 min, Vec3 max);

/// Its top is at z = 0.
Brush ground();

/// `ground` and the solids given.
Geometry yard(std::vector<Brush> solids = {});

/// The stretch from x = `from` to `to` of a slope that passes through `origin` and rises towards
/// +X.
Brush slope(double degrees, double from, double to, Vec3d origin = {});

/// A wall with the outward `normal`, whose face passes through `point`.
Brush wall(Vec3d normal, Vec3d point);

/// Squares 48 wide, as pairs of triangles, up to `radius` from `origin`.
Geometry mesh(const std::function<double(double x, double y)>& height, int radius,
              Vec3d origin = {});

constexpr Input idle{};
constexpr Input forward{.forward = full_axis};

Input press(Button button, Input input = {});
Input facing(double yaw_degrees, Input input = {});

/// Keeps most of `last`, as a person would, and now and then changes some of it.
Input next_random_input(Random& random, Input last);

/// Ticks, at the default rate.
constexpr int second = 64;
constexpr std::array tick_rates{20, 32, 64, 125};

class Runner {
 public:
  explicit Runner(Geometry geometry = yard(), Vec3 position = {}, Vec3 velocity = {});

  /// Returns the abilities that fired.
  AbilitySet tick(const Input& input = idle);
  void run(int ticks, const Input& input = idle);

  /// Runs until `done` holds after a tick, and returns how many that took; -1 after a minute.
  int run_until(const std::function<bool()>& done, const Input& input = idle);
  int run_until_landed(const Input& input = idle);

  /// Runs until a press of the ability's button would fire it, and returns how many ticks on from
  /// the last one that press comes; -1 after a minute. The press itself is not made.
  int ticks_until_ready(Ability ability);

  /// Changes a setting as a user would: "key=value".
  void set(std::string_view assignment);

  float speed() const { return length(horizontal(state.velocity)); }
  /// Movers count.
  bool in_solid() const;
  Vec3 offset_of(MoverId mover) const { return movers->offset_at(mover, now); }

  std::shared_ptr<const World> world;
  SimSettings settings;
  PlayerState state;
  /// From the first tick on, by when the tick rate is set.
  std::optional<Movers> movers;
  Tick now = 0;
  StepResult last;
};

/// High above nothing, with no speed.
Runner in_the_sky();

/// The rows of a table in tests/vectors/, with their cells by column name.
struct VectorRow {
  std::map<std::string, std::string> cells;

  float number(const std::string& column) const { return std::stof(cells.at(column)); }
  Vec3 vector(const std::string& prefix) const {
    return {number(prefix + "x"), number(prefix + "y"), number(prefix + "z")};
  }
};
std::vector<VectorRow> read_vectors(const std::string& name);

}  // namespace tallyho::test
