// The seeded random generator.
#pragma once

#include <cassert>
#include <cstdint>

namespace tallyho {

/// SplitMix64. Unlike the standard distributions it gives the same numbers on every platform.
/// Not for secrets.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  /// From 0 to `count` - 1. `count` must be positive.
  template <typename Integer>
  constexpr Integer below(Integer count) {
    assert(count > 0);
    return static_cast<Integer>(next() % static_cast<std::uint64_t>(count));
  }

  constexpr float between(float low, float high) {
    return low + (high - low) * (static_cast<float>(next() >> 40) / (1 << 24));
  }

  constexpr bool chance(float probability) { return between(0, 1) < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace tallyho
