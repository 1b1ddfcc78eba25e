// Two ways for the tick to give a value to another thread without ever waiting for it. Both assign
// over old values, so strings and vectors keep their memory.
#pragma once

#include <atomic>
#include <mutex>
#include <utility>

#include "shared/util/io/clock.hpp"

namespace tallyho::ops {

/// The last value that was offered while nobody was reading.
template <typename Value>
class Latest {
 public:
  void offer(const Value& value) {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) value_ = value;
  }

  /// For a value that is seldom given, and must not be missed. It may wait for one `get`.
  void set(Value value) {
    const std::lock_guard lock(mutex_);
    value_ = std::move(value);
  }

  Value get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  Value value_;
};

/// A value that is made only when its one reading thread has asked, and once for all who wait.
template <typename Value>
class OnRequest {
 public:
  struct Made {
    Value value;
    Nanoseconds at = 0;
  };

  /// On the tick thread.
  template <typename Fill>
  void serve(Fill fill) {
    if (state_ != State::wanted) return;
    next_.at = clock_now();
    fill(next_.value);
    state_ = State::filled;
  }

  /// A value made no earlier than `time`, good until the next call; or null, to be called again.
  const Made* since(Nanoseconds time) {
    if (state_ == State::filled) {
      std::swap(current_, next_);
      state_ = State::idle;
    }
    if (current_.at >= time) return &current_;
    if (state_ == State::idle) state_ = State::wanted;
    return nullptr;
  }

 private:
  /// `next_` belongs to the tick while it is wanted, and otherwise to the reader.
  enum class State : std::uint8_t { idle, wanted, filled };

  std::atomic<State> state_ = State::idle;
  Made current_;
  Made next_;
};

}  // namespace tallyho::ops
