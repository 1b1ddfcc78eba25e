// The AI of a bot that plays the game.
#pragma once

#include "shared/bot_ai/goal.hpp"
#include "shared/bot_ai/path_follower.hpp"
#include "shared/bot_ai/skill.hpp"

namespace tallyho::bot_ai {

/// Decides a playing bot's input. It looks round a few times a second, and in between only follows
/// what it chose, so a tick costs little however many entities there are.
class BotController {
 public:
  BotController(std::uint64_t seed, bool herder, const Skill& skill = {});

  /// Whether the next `decide` needs every entity. If not, it needs only those that are `watched`.
  bool looks_round() const { return now_ >= think_at_; }
  std::array<EntityId, 2> watched() const { return {goal_.subject, target_}; }
  /// What it is shooting at, or no_entity.
  EntityId target() const { return target_; }

  /// Called once a tick. `router` is on the graph of `perception.world`.
  Input decide(const Perception& perception, nav::Router& router);

 private:
  void think(const Perception& perception, const nav::Router& router);
  void choose_roam(const Perception& perception, const nav::Router& router);
  /// Gives up a goal that has kept it in one spot for too long, or to which there is no way.
  void check_headway(const Perception& perception);
  Vec3 goal(const Perception& perception) const;
  /// True when the goal needs the bot's view too.
  bool use_hands(const Perception& perception, Input& input);
  void attack(const Perception& perception, const Entity& target, Input& input);
  /// Turns the view as far towards `direction` as one tick allows. True when that is far enough to
  /// shoot or throw.
  bool look_along(Vec3 direction, const Perception& perception, Input& input) const;

  Random random_;
  bool herder_;
  Skill skill_;
  PathFollower follower_;
  Tick now_ = 0;
  Tick think_at_ = 0;
  Tick hands_free_at_ = 0;
  Tick herds_at_ = 0;
  Goal goal_;
  std::optional<Vec3> roam_to_;
  Vec3 lingers_at_;
  Tick lingers_since_ = 0;
  Tick roams_until_ = 0;
  std::vector<EntityId> given_up_;  ///< subjects of goals, the oldest first
  Tick retries_at_ = 0;             ///< the oldest of those
  EntityId target_ = no_entity;
  Weapon weapon_ = Weapon::none;  ///< that it wants in hand
  Tick reacts_at_ = 0;
  Vec3 tracked_;    ///< where it takes the target to be
  Vec3 aim_error_;  ///< for each unit of range
  bool firing_ = false;
  bool lobbing_ = false;
};

}  // namespace tallyho::bot_ai
