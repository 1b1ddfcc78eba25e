// Sets up small matches for tests of the rules.
#pragma once

#include <functional>
#include <map>
#include <ostream>

#include <gtest/gtest.h>

#include "server/game/match.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho {

inline void PrintTo(Vec3 v, std::ostream* out) { *out << v.x << ' ' << v.y << ' ' << v.z; }

}  // namespace tallyho

namespace tallyho::game {

/// Ticks, at the default rate.
constexpr int second = 64;

/// A match on a flat yard, whose floor is at height 0 and reaches 768 each way. A test changes
/// `settings`, `yard` and `spawns`; the match starts when the first player is added.
class Scene {
 public:
  Scene();

  MatchSettings settings;
  level::Level yard;
  AnimalSpawns spawns;
  Ruleset ruleset;
  std::uint64_t seed = 1;
  Tick first_tick = 0;

  /// Each is "key=value", as with --set.
  void set(std::initializer_list<std::string_view> assignments);

  void add_solid(const Box& box) { yard.geometry.solids.push_back({box}); }

  /// A tall wall across the yard, from `x` on.
  void add_wall(float x, float thickness = 1);

  /// Plays on this arena instead of baking the yard.
  void use_arena(std::shared_ptr<const Arena> arena) { arena_ = std::move(arena); }
  std::shared_ptr<const Arena> arena();
  Match& match();

  /// Joins at a spawn point.
  Slot join(const JoinInfo& join_info);
  void leave(Slot slot);

  // These stand at `position` and face +X.
  Slot soldier(Team team, Vec3 position, int health = 100);
  Slot medic(Team team, Vec3 position, int health = 100, int xp = 0);
  void put(Slot slot, Vec3 position, int health) { match().place(slot, position, {}, health); }

  /// What the player does on every tick from now on.
  UserCommand& command(Slot slot) { return commands_.at(slot); }
  void look(Slot slot, double yaw, double pitch = 0);
  void aim_at(Slot slot, Vec3 target);

  void run(int ticks);

  /// Runs one tick with the button down.
  void press(Slot slot, Button button);

  /// The ticks that it took; fails the test after `limit`.
  int run_until(const std::function<bool()>& done, int limit = 60 * second);
  int run_until(EventType type);

  const Player& player(Slot slot) { return *match().player(slot); }
  int health(Slot slot) { return player(slot).health; }
  int score(Slot slot) { return player(slot).standing.score; }
  int xp(Slot slot) { return player(slot).standing.skills[0].xp; }
  Vec3 position(Slot slot) { return player(slot).state.position; }
  const Entity* entity(EntityId id);

  /// Every event of the type so far.
  Events events(EventType type);
  /// What scripts have printed, and their failures, a line each.
  std::string log();
  int count(EventType type) { return static_cast<int>(events(type).size()); }
  Event last(EventType type) { return events(type).at(count(type) - 1); }

 private:
  std::shared_ptr<const Arena> arena_;
  std::optional<Match> match_;
  std::map<Slot, UserCommand> commands_;
};

class SceneTest : public testing::Test, public Scene {
 protected:
  static constexpr Team red = Team::red;
  static constexpr Team blue = Team::blue;
};

}  // namespace tallyho::game
