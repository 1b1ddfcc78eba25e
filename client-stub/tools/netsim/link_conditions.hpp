// A model of latency, jitter, loss and limited bandwidth.
#pragma once

#include <algorithm>
#include <optional>

#include "shared/sim/math/random.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::client {

struct LinkConditions {
  float latency_ms = 0;    ///< added to the round trip
  float jitter_ms = 0;     ///< the round trip varies by up to this, either way
  float loss_percent = 0;  ///< in each direction
  float burst = 1;         ///< how many datagrams are lost in a row, on average
  float kilobits = 0;      ///< a second, in each direction; 0 for no limit

  bool clean() const {
    return latency_ms == 0 && jitter_ms == 0 && loss_percent == 0 && kilobits == 0;
  }
};

/// The fate of each datagram in one direction of one link.
class LinkModel {
 public:
  explicit LinkModel(std::uint64_t seed) : random_(seed) {}

  /// Empty when the datagram is lost.
  std::optional<Seconds> delay(const LinkConditions& conditions) {
    losing_ = random_.chance(chance_of_loss(conditions));
    if (losing_) return std::nullopt;
    const float round_trip =
        conditions.latency_ms + random_.between(-conditions.jitter_ms, conditions.jitter_ms);
    return std::max(round_trip, 0.0F) / 2000.0;
  }

  /// How long a datagram of that size waits for the link, and then takes on it. Empty when the
  /// queue is full.
  std::optional<Seconds> queue(const LinkConditions& conditions, std::size_t bytes, Seconds now) {
    constexpr std::size_t udp_and_ip_header_bytes = 28;
    constexpr Seconds longest_queue = 1;
    if (conditions.kilobits == 0) return 0;
    if (busy_until_ > now + longest_queue) return std::nullopt;
    const auto bits = static_cast<double>(8 * (bytes + udp_and_ip_header_bytes));
    busy_until_ = std::max(busy_until_, now) + bits / (1000 * conditions.kilobits);
    return busy_until_ - now;
  }

 private:
  /// Gilbert's two states, weighted so that bursts leave the overall loss as it was asked for.
  float chance_of_loss(const LinkConditions& conditions) const {
    const float loss = conditions.loss_percent / 100;
    if (conditions.burst <= 1 || loss >= 1) return loss;
    // Bursts are at least one datagram apart, so heavy loss needs long ones.
    const float lost_for_each_kept = loss / (1 - loss);
    const float burst = std::max(conditions.burst, lost_for_each_kept);
    return losing_ ? 1 - 1 / burst : lost_for_each_kept / burst;
  }

  Random random_;
  bool losing_ = false;
  Seconds busy_until_ = 0;
};

}  // namespace tallyho::client
