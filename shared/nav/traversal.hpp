// Takes a player along one off-mesh link.
#pragma once

#include "shared/nav/link.hpp"
#include "shared/nav/steering.hpp"

namespace tallyho::nav {

/// The same steering tries a link when it is baked, and takes a bot along it afterwards.
class Traversal {
 public:
  /// For an agent that is at the link's start, or near it.
  explicit Traversal(const Link& link) : link_(link), waypoint_(link.via) {}

  /// Once a tick.
  Steering steer(const Agent& agent);

  const Link& link() const { return link_; }
  /// Whether the link's pad, teleporter or mover has done its part. True of a link that has none.
  bool is_past_aid() const;
  bool has_arrived(const PlayerState& state) const;
  /// Whether it is falling, and already too low to land at the end.
  bool falls_short(const Agent& agent) const;

 private:
  enum class Stage : std::uint8_t { approach, boarding, carried, leaving };

  Steering make_for(Vec3 point, bool may_jump, const Agent& agent) const;
  Steering swim(const Agent& agent);
  Steering fly(const Agent& agent);
  Steering climb(const Agent& agent) const;
  Steering use_trigger(const Agent& agent);
  Steering ride(const Agent& agent);
  /// The furthest point of the way up, across and down that is in plain view.
  Vec3 next_waypoint(const Agent& agent);

  Link link_;
  Stage stage_ = Stage::approach;
  int ticks_ = 0;
  Vec3 last_position_;
  Vec3 waypoint_;
};

}  // namespace tallyho::nav
