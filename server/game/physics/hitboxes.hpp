// The history of hitboxes that lag compensation rewinds through.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "server/game/match_settings.hpp"
#include "shared/sim/movers/seen_movers.hpp"

struct btDbvtNode;

namespace tallyho::game {

/// Where each of some numbered targets has been in the last ticks, indexed so that a query costs
/// little however many there are.
class Hitboxes {
 public:
  struct Hit {
    int target = 0;
    float fraction = 0;  ///< of the way along the ray
  };

  /// Remembers this many ticks before the latest.
  explicit Hitboxes(int past_ticks);
  Hitboxes& operator=(Hitboxes&&) noexcept;
  ~Hitboxes();

  /// Call once a tick for each target.
  void record(int target, const Box& box);

  /// Drops a target until it is next recorded, and its past for good.
  void forget(int target);

  bool has(int target) const {
    return target < std::ssize(histories_) && histories_[target].length > 0;
  }

  /// Where a recorded target was, or the earliest that is known of it.
  Box at(int target, float ticks_ago) const;
  /// The same, shifted with any mover that it rode.
  Box as_seen(int target, float ticks_ago, const SeenMovers& movers) const;

  // What these two return lasts until the next call of either.

  /// The targets that now overlap `box`, by number.
  std::span<const int> touching(const Box& box);

  /// The targets that a ray would have passed through, nearest first.
  std::span<const Hit> along(Vec3 from, Vec3 to, float ticks_ago, const SeenMovers& movers);

 private:
  struct History {
    std::array<Box, to_ticks(rewind_limit_ms, max_tick_rate) + 1> ring;
    int latest = 0;
    int length = 0;
    Box bounds;  ///< of all that is remembered, with room to move
    btDbvtNode* leaf = nullptr;

    const Box& ago(int ticks) const;
  };
  struct Tree;

  int past_ticks_;
  std::vector<History> histories_;
  std::unique_ptr<Tree> tree_;
  std::vector<int> touching_;
  std::vector<Hit> hits_;
};

}  // namespace tallyho::game
