// Plays an input script through a client.
#pragma once

#include "client-stub/library/client.hpp"

namespace tallyho::client {

/// Feeds a client a script of inputs, and then nothing until the server has run them all.
class Replay {
 public:
  explicit Replay(std::vector<Input> script) : script_(std::move(script)) {}

  /// One frame of the client.
  void update(Client& client, Seconds now);

  bool finished() const { return finished_; }
  std::size_t ticks_played() const { return next_; }

  /// How often each ability fired, as predicted.
  const std::array<int, max_abilities>& uses() const { return uses_; }

 private:
  void advance(Client& client);

  std::vector<Input> script_;
  std::size_t next_ = 0;
  std::array<int, max_abilities> uses_{};
  std::optional<protocol::InputNumber> last_input_;
  bool finished_ = false;
};

}  // namespace tallyho::client
