// How often a plain snapshot has each entity, and the delay that a client needs for that.
#pragma once

#include "server/net/visibility/fog_of_war.hpp"

namespace tallyho::net {

class Interest {
 public:
  Interest(int snapshot_rate, float near_distance);

  /// In snapshots, and a power of two.
  unsigned interval(Vec3 eye, const Replica& replica, bool is_lossy) const;
  unsigned longest_interval() const { return near_interval_ << most_doublings; }

  /// How far behind the newest snapshot a client must show others, to have near players between
  /// two known poses.
  int interpolation_ms() const { return interpolation_ms_; }

 private:
  static constexpr int most_doublings = 2;

  unsigned near_interval_;
  int interpolation_ms_;
  float near_distance_;
};

}  // namespace tallyho::net
