// Client-side prediction and reconciliation, and the count of how they fare.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "protocol/codec/snapshot.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::client {

struct Mismatch {
  protocol::InputNumber tick = 0;  ///< the number of the input, from 1
  std::string field;
  double predicted = 0;
  double actual = 0;
};

struct PredictionStats {
  std::uint64_t snapshots_compared = 0;
  std::uint64_t ticks_compared = 0;  ///< an input that is acknowledged twice counts once
  std::uint64_t mispredictions = 0;
  std::array<std::uint64_t, count_of<Intervention>> corrections_by_cause{};
  double max_error = 0;  ///< of position in a misprediction, in units
  std::optional<Mismatch> first_mismatch;

  std::uint64_t corrections() const;
  PredictionStats& operator+=(const PredictionStats& more);
};

/// What one snapshot showed.
struct Comparison {
  enum class Result : std::uint8_t { agreed, corrected, mispredicted };

  Result result = Result::agreed;
  protocol::InputNumber input = 0;
  PlayerState predicted;
  PlayerState actual;
};

/// Runs the player ahead of the server, and checks each prediction to the bit when the server's
/// own result arrives.
class Predictor {
 public:
  /// Starts from the first snapshot of an epoch, which is of `level_tick`. The references must
  /// outlive this object.
  Predictor(const protocol::Snapshot& first, Tick level_tick, const SimSettings& settings,
            const World& world, PredictionStats& stats);

  /// Each frame may spend only so much on the level.
  void begin_frame();
  /// Whether a frame has needed more than that. Then the states are of no use.
  bool is_overspent() const { return solids_.is_over_limit(); }

  /// False while so many inputs are unacknowledged that no more can be kept, and once the frame has
  /// used up half of its effort.
  bool has_room() const;
  /// Steps the next input. `annotate` is given the result, and returns the input as it is sent.
  StepResult advance(const Input& input, const auto& annotate) {
    const StepResult result =
        step_among_movers(state(), input, settings_, solids_, movers_, tick_of(newest_ + 1));
    Entry& entry = at(simulated_ = ++newest_);
    entry.timed = annotate(result);
    entry.claimed = entry.after = result.state;
    return result;
  }

  /// Call it just before the settings change. The inputs so far go on being run with the old ones.
  void keep_settings();

  /// Compares, and where they differ takes the server's state. Nothing when the snapshot is for an
  /// input older than one already acknowledged. Follow the last of a frame with `replay`.
  std::optional<Comparison> reconcile(const protocol::Snapshot& snapshot, Tick level_tick);
  /// Runs again the inputs that follow a correction.
  void replay();

  /// The newest unacknowledged inputs that fit a packet. The last `unsent` have their hashes.
  void fill(protocol::InputPacket& packet, std::size_t unsent) const;

  void prefetch() const;

  /// For other queries of the frame, which then count toward its effort.
  const BrushCache& solids() const { return solids_; }

  const PlayerState& state() const { return at(newest_).after; }
  /// As the server last had them, and then as the player's later inputs have changed them.
  const Movers& movers() const { return movers_; }
  /// The level's tick at which an input is stepped.
  Tick tick_of(protocol::InputNumber number) const {
    return acknowledged_tick_ + protocol::inputs_between(acknowledged_, number);
  }
  protocol::InputNumber newest() const { return newest_; }
  protocol::InputNumber acknowledged() const { return acknowledged_; }
  int pending() const { return protocol::inputs_between(acknowledged_, newest_); }

 private:
  struct Entry {
    protocol::TimedInput timed;
    PlayerState after;
    /// As it was first predicted. The server is sent its hash, and leaves out a state that has it.
    PlayerState claimed;
  };

  struct EarlierSettings {
    protocol::InputNumber last_input = 0;
    SimSettings settings;
  };

  const SimSettings& settings_for(protocol::InputNumber number) const;
  Entry& at(protocol::InputNumber number) { return history_[number % history_.size()]; }
  const Entry& at(protocol::InputNumber number) const { return history_[number % history_.size()]; }
  /// Returns whether any has changed.
  bool confirm_actuators(const protocol::Snapshot& snapshot);
  /// Has the inputs after the acknowledged one run again.
  void rewind();
  void replay_to(protocol::InputNumber number);
  void count_correction(Intervention cause);
  void count_misprediction(const Comparison& comparison, const StateDifference& difference);

  const SimSettings& settings_;
  BrushCache solids_;
  PredictionStats& stats_;
  std::vector<Entry> history_;
  protocol::InputNumber newest_;
  protocol::InputNumber acknowledged_;
  protocol::InputNumber simulated_;  ///< the states after this one await `replay`
  std::uint16_t interventions_;
  Tick acknowledged_tick_;
  Movers confirmed_movers_;  ///< after the acknowledged input
  Movers movers_;            ///< after the simulated one
  /// The newest state as it was before word came of a mover that somebody else has started. That
  /// comes before the mover has moved, so only `replay` shows whether it is a correction.
  std::optional<PlayerState> before_mover_;
  std::vector<EarlierSettings> earlier_settings_;  ///< of unacknowledged inputs, in order
};

}  // namespace tallyho::client
