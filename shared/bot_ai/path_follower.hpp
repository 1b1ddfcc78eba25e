// Steers a bot along the navmesh.
#pragma once

#include "shared/bot_ai/perception.hpp"
#include "shared/nav/nav_query.hpp"

namespace tallyho::bot_ai {

/// The navmesh that bots walk by. It leads round pads and teleporters, as round hazards.
nav::NavMesh bake_for_bots(const Geometry& geometry, const nav::BakeHints& hints = {});

/// How a bot wants to move this tick.
struct Steering {
  Vec3 direction;  ///< zero to stand; it is level, except in flight
  Buttons buttons = 0;
};

/// Gets a bot to a goal that may move: by the navmesh as far as that leads, then by jumping and
/// flying, and by blundering about when it is stuck.
class PathFollower {
 public:
  explicit PathFollower(std::uint64_t seed) : random_(seed) {}

  Steering towards(Vec3 goal, const Perception& perception, nav::NavQuery& query);

 private:
  void plan(Vec3 goal, const Perception& perception, nav::NavQuery& query);
  void check_progress(const Perception& perception);
  void pass_corners(Vec3 position);

  Random random_;
  nav::Path path_;
  Tick now_ = 0;  ///< ticks spent under way
  Tick plan_at_ = 0;
  Tick search_at_ = 0;
  Tick check_at_ = 0;
  Vec3 checked_position_;
  Tick blunder_until_ = 0;
  Vec3 blunder_direction_;
};

}  // namespace tallyho::bot_ai
