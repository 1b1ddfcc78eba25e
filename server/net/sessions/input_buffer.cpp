#include "server/net/sessions/input_buffer.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "shared/util/prefetch.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::net {
namespace {

constexpr int max_wait_ms = 250;
constexpr int first_input_grace_ms = 2000;

}  // namespace

InputBuffer::InputBuffer(int tick_rate, Input first_view)
    : max_owed_(to_ticks(max_wait_ms, tick_rate)),
      grace_ticks_(to_ticks(first_input_grace_ms, tick_rate)),
      last_(first_view) {}

void InputBuffer::receive(const protocol::InputPacket& packet) {
  grace_ticks_ = 0;
  protocol::InputNumber number = packet.first;
  for (const protocol::TimedInput& input : packet.inputs) {
    // Unsigned, so a number that has already run counts as far ahead.
    if (number - next_ < capacity) {
      protocol::TimedInput& kept = inputs_[number % capacity];
      if (!present_[number % capacity]) kept = input;
      present_[number % capacity] = true;
      // Only the first packet with an input has its hash, and that may have been overtaken.
      if (!kept.hash) kept.hash = input.hash;
    }
    ++number;
  }
  const int lead = protocol::inputs_between(next_ + owed_, number - 1);
  lead_ = std::max(lead_.value_or(INT16_MIN),
                   static_cast<std::int16_t>(std::clamp(lead, INT16_MIN, INT16_MAX)));
}

void InputBuffer::begin_tick() {
  if (grace_ticks_ > 0) {
    --grace_ticks_;
  } else {
    ++owed_;
  }
}

std::optional<InputBuffer::DueInput> InputBuffer::take() {
  assert(owed_ >= 0);
  const std::size_t index = next_ % capacity;
  const bool present = present_[index];
  if (owed_ <= (present ? 0 : max_owed_)) return std::nullopt;
  --owed_;
  ++next_;
  claimed_hash_ = present ? inputs_[index].hash : std::nullopt;
  if (!present) return DueInput{{last_.released()}, true};
  present_[index] = false;
  last_ = inputs_[index].input;
  return DueInput{inputs_[index]};
}

void InputBuffer::prefetch() const {
  tallyho::prefetch(present_);
  tallyho::prefetch(inputs_[next_ % capacity]);
}

std::optional<std::int16_t> InputBuffer::take_lead() { return std::exchange(lead_, std::nullopt); }

}  // namespace tallyho::net
