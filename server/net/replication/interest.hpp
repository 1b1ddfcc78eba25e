// Interest management: how much each entity matters to a viewer.
#pragma once

#include "server/net/replication/replicas.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::net {

struct Viewer {
  const World& world;
  Slot slot = 0;
  Team team = Team::spectator;
  Vec3 eye;
  Vec3 velocity;
  std::uint8_t warps = 0;
  float loss = 0;                       ///< the share of its snapshots that the client misses
  EntityId id_limit = entity_id_limit;  ///< it is sent no entity from here on
};

/// How often a client hears of each entity. Nothing is ever withheld, only slowed, so nothing can
/// pop in late.
class Interest {
 public:
  Interest(int snapshot_rate, float near_distance);

  /// In snapshots, and a power of two.
  unsigned interval(const Viewer& viewer, const Replica& replica) const;

  /// Whether it is an enemy, and so worth the rays that `is_hidden` casts.
  static bool could_hide(const Viewer& viewer, const Replica& replica);

  /// Whether it is out of sight, and likely to stay so for `hidden_interval`.
  bool is_hidden(const Viewer& viewer, const Replica& replica) const;

  /// About a quarter of a second.
  unsigned hidden_interval() const { return hidden_interval_; }

  /// How far behind the newest snapshot a client must show others, to have near players between
  /// two known poses.
  int interpolation_ms() const { return interpolation_ms_; }

 private:
  unsigned near_interval_;
  unsigned hidden_interval_;
  int interpolation_ms_;
  float near_distance_;
};

}  // namespace tallyho::net
