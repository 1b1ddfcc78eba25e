// How well one bot sees another. Both run in this process, and the server tells each exactly where
// it was, so what the one shows can be held against what the other knows.
#pragma once

#include "client-stub/library/client.hpp"

namespace tallyho::client {

/// Players further apart than this are not measured.
constexpr float watched_distance = 1500;
/// A hidden enemy who is nearer than this may be heard, and so is not expected to be withheld.
constexpr float least_withheld_distance = 512;

/// Where the server says that one player has lately been.
class PositionHistory {
 public:
  struct Sample {
    Tick tick = 0;
    Vec3 position;
    float height = 0;
    Life life = Life::spectating;
  };

  void add(Tick tick, const PlayerState& state, const SimSettings& settings);
  void clear() { count_ = 0; }

  /// Whether it is known that the player neither teleported nor spawned between the two moments.
  bool unbroken(double from, Tick to) const;

  /// Nothing when a snapshot on either side of `time` was lost.
  std::optional<Sample> at(double time) const;

 private:
  const Sample& back(std::size_t age) const { return steps_[(count_ - 1 - age) % steps_.size()]; }

  std::array<Sample, 64> steps_;
  std::size_t count_ = 0;
  Tick warped_at_ = 0;
  Tick shortest_gap_ = max_tick_rate;
};

/// What one client shows of another's player, beside the truth.
struct Sighting {
  float distance = 0;
  bool is_enemy = false;
  bool is_in_sight = false;
  std::optional<float> error;  ///< in units; empty when the player is not shown at all
};

/// Nothing when the player in `slot` is out of the world, or the truth is not known.
std::optional<Sighting> sighting_of(const Client& observer, Slot slot,
                                    const PositionHistory& truth);

}  // namespace tallyho::client
