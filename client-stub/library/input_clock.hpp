// Paces a client's inputs against the server's ticks.
#pragma once

#include "protocol/codec/inputs.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::client {

/// Says when the next input is due. It runs a little fast or slow so that inputs reach the server
/// just ahead of their tick: early enough to ride out jitter, and no earlier.
class InputClock {
 public:
  InputClock(int tick_rate, Seconds now) : tick_rate_(tick_rate), time_(now) {}

  void run_to(Seconds now);
  bool due() const { return owed_ >= 1; }
  void take() { owed_ -= 1; }

  /// For inputs whose numbers the server has used up.
  void skip(int ticks);

  /// `lead` is how early the server says that inputs arrive, in a snapshot that acknowledges
  /// `acknowledged`. `newest` is the last input made.
  void steer(int lead, protocol::InputNumber acknowledged, protocol::InputNumber newest);

  /// How far the present lies between the last input and the next, from 0 to 1.
  double fraction() const;

 private:
  int tick_rate_;
  Seconds time_;
  double owed_ = 1;
  double speed_ = 1;
  double mean_lead_ = 0;
  double lead_spread_ = 0;
  int reports_far_out_ = 0;
  /// After a jump, reports are out of date until this input is acknowledged.
  std::optional<protocol::InputNumber> settling_until_;
};

}  // namespace tallyho::client
