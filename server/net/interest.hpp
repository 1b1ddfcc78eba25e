#pragma once

#include "server/net/replicas.hpp"

namespace tallyho::net {

struct Viewer {
  Slot slot = 0;
  Team team = Team::spectator;
  Vec3 eye;
  std::uint8_t warps = 0;
};

/// How often a client hears of each entity.
class Interest {
 public:
  Interest(int snapshot_rate, float near_distance);

  /// In snapshots, and a power of two.
  unsigned interval(const Viewer& viewer, const Replica& replica) const;

  /// How far behind the newest snapshot a client must show others, to have near players between
  /// two known poses.
  int interpolation_ms() const { return interpolation_ms_; }

 private:
  unsigned near_interval_;
  int interpolation_ms_;
  float near_distance_;
};

}  // namespace tallyho::net
