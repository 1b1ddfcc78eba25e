// The jitter buffer for a client's inputs.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "protocol/codec/inputs.hpp"

namespace tallyho::net {

/// Decides which of a client's inputs run in which tick.
///
/// Each tick earns the player one step, so a fast clock gains nothing. A step whose input is late
/// stays owed, and is caught up when the input comes. After a quarter of a second its number goes
/// to a filler that presses nothing, so that nobody can hang in the air by going silent.
class InputBuffer {
 public:
  struct DueInput {
    protocol::TimedInput timed;
    bool filler = false;
  };

  explicit InputBuffer(int tick_rate, Input first_view = {});

  void receive(const protocol::InputPacket& packet);

  /// Once a tick, after `receive`. Then `take` steps until it gives none.
  void begin_tick();
  std::optional<DueInput> take();

  /// The number of the last step that was taken.
  protocol::InputNumber acknowledged() const { return next_ - 1; }

  /// Of the state that the client predicted after that step, if it has said.
  const std::optional<protocol::StateHash>& claimed_hash() const { return claimed_hash_; }

  /// How many ticks ago that step was due.
  std::uint8_t age() const { return static_cast<std::uint8_t>(owed_); }

  /// How many ticks early the newest input came, if any has come since the last call.
  std::optional<std::int16_t> take_lead();

  void prefetch() const;

 private:
  /// Two seconds at the highest rate: what a client sends while the server stalls that long.
  static constexpr std::uint32_t capacity = 256;

  int max_owed_;
  int grace_ticks_;  ///< steps are not owed until the first input has had time to arrive
  int owed_ = 0;
  protocol::InputNumber next_ = 1;
  std::optional<std::int16_t> lead_;
  Input last_;
  std::optional<protocol::StateHash> claimed_hash_;
  std::bitset<capacity> present_;
  std::array<protocol::TimedInput, capacity> inputs_{};
};

}  // namespace tallyho::net
