// Steers a bot along routes through the navigation graph.
#pragma once

#include "shared/bot_ai/perception.hpp"
#include "shared/nav/router.hpp"
#include "shared/nav/traversal.hpp"

namespace tallyho::bot_ai {

/// Gets a bot to a goal that may move. It walks from link to link, goes to press the switch of a
/// door that is in the way, and for a while avoids whatever has failed it.
class PathFollower {
 public:
  explicit PathFollower(std::uint64_t seed) : random_(seed) {}

  /// Once a tick, while the bot is alive.
  nav::Steering towards(Vec3 goal, const Perception& perception, nav::Router& router);

  /// Whether the last search found no way to the goal.
  bool is_cut_off() const { return !route_.complete; }
  /// A switch in sight that a shot would work, to open the way.
  std::optional<Vec3> switch_to_shoot(const Perception& perception) const;

  /// Drops the route, as after a death or a change of goal.
  void forget_route();
  void forget_traversal() { traversal_.reset(); }

 private:
  /// Going to a switch, to open a barrier.
  struct Detour {
    std::size_t barrier = 0;
    nav::Switch opener;
    Tick until = 0;
  };

  std::optional<nav::Steering> traverse(const nav::Agent& agent, nav::Router& router);
  void begin(const nav::Link& link, const nav::Agent& agent);
  nav::Steering walk(Vec3 goal, const nav::Agent& agent, nav::Router& router);
  void plan(Vec3 goal, const nav::Agent& agent, nav::Router& router);
  std::optional<nav::NavPoint> own_place(const PlayerState& self, const nav::Router& router);
  // Each of these two says whether it has set the path.
  bool goes_straight(const nav::NavPoint& from, const nav::NavPoint& to, const nav::Agent& agent,
                     const nav::NavQuery& query);
  bool backs_off_from_door(const nav::NavPoint& from, const nav::Agent& agent,
                           const nav::NavGraph& graph);
  void keep_to_route(const nav::NavPoint& from, const nav::NavPoint& to, const nav::Agent& agent,
                     nav::Router& router);
  void search(const nav::NavPoint& from, const nav::NavPoint& to, const nav::Agent& agent,
              nav::Router& router);
  /// Whether the route must now lead to a switch instead.
  bool seek_switch(const nav::NavPoint& from, const nav::Agent& agent, nav::Router& router);
  void choose_switch(std::size_t barrier, const nav::NavPoint& from, const nav::Agent& agent,
                     nav::Router& router);
  void review_detour(const nav::Agent& agent, const nav::Router& router);
  void check_progress(const nav::Agent& agent, const nav::Router& router);
  void blame_way_ahead(const nav::Agent& agent, const nav::NavGraph& graph);
  void avoid(nav::EdgeId edge);
  void pass_corners(Vec3 position);

  Random random_;
  Tick now_ = 0;
  nav::Route route_{.complete = true};
  nav::NavPoint searched_goal_;
  nav::Path path_;                        ///< as far as the next link
  std::optional<nav::EdgeId> next_link_;  ///< or the one under way
  std::optional<nav::Traversal> traversal_;
  std::optional<nav::NavPoint> link_end_;  ///< of the last, while it is still near
  std::optional<Detour> detour_;
  std::vector<nav::EdgeId> avoided_;
  std::vector<std::size_t> locked_;
  Tick forgive_at_ = 0;  ///< the oldest of those
  Tick traversal_ends_ = 0;
  Tick plan_at_ = 0;
  Tick search_at_ = 0;
  Tick stale_at_ = 0;
  Tick check_at_ = 0;
  Vec3 before_door_;  ///< the last place that was no part of a barrier
  Vec3 checked_position_;
  Tick blunder_until_ = 0;
  Vec3 blunder_direction_;
};

}  // namespace tallyho::bot_ai
