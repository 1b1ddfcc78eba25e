#include "client-stub/library/predictor.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>
#include <utility>

#include "shared/util/prefetch.hpp"

namespace tallyho::client {
namespace {

/// Prediction goes on through an outage at least this long.
constexpr int history_ms = 3000;

/// A step takes about a thousand on a large level, and this many take about a tenth of a second.
constexpr Effort max_frame_effort = 30'000'000;

}  // namespace

std::uint64_t PredictionStats::corrections() const {
  return std::accumulate(corrections_by_cause.begin(), corrections_by_cause.end(),
                         std::uint64_t{0});
}

PredictionStats& PredictionStats::operator+=(const PredictionStats& more) {
  snapshots_compared += more.snapshots_compared;
  ticks_compared += more.ticks_compared;
  mispredictions += more.mispredictions;
  for (std::size_t cause = 0; cause < corrections_by_cause.size(); ++cause) {
    corrections_by_cause[cause] += more.corrections_by_cause[cause];
  }
  max_error = std::max(max_error, more.max_error);
  if (!first_mismatch) first_mismatch = more.first_mismatch;
  return *this;
}

Predictor::Predictor(const protocol::Snapshot& first, Tick level_tick, const SimSettings& settings,
                     const World& world, PredictionStats& stats)
    : settings_(settings),
      solids_(world),
      stats_(stats),
      // A power of two, so that the ring stays in step when the numbers wrap.
      history_(std::bit_ceil(static_cast<std::size_t>(settings.ticks(history_ms)))),
      newest_(first.input),
      acknowledged_(first.input),
      simulated_(first.input),
      interventions_(first.interventions.count),
      acknowledged_tick_(level_tick - first.input_age),
      confirmed_movers_(world, settings.tick_rate),
      movers_(confirmed_movers_) {
  confirm_actuators(first);
  rewind();
  at(newest_).after = first.own;
  begin_frame();
}

void Predictor::begin_frame() { solids_.limit_effort(max_frame_effort); }

bool Predictor::has_room() const {
  return pending() < static_cast<int>(history_.size()) - 1 &&
         solids_.effort() < max_frame_effort / 2;
}

void Predictor::keep_settings() {
  if (earlier_settings_.empty() || earlier_settings_.back().last_input != newest_)
    earlier_settings_.push_back({newest_, settings_});
}

const SimSettings& Predictor::settings_for(protocol::InputNumber number) const {
  for (const EarlierSettings& earlier : earlier_settings_) {
    if (protocol::inputs_between(number, earlier.last_input) >= 0) return earlier.settings;
  }
  return settings_;
}

std::optional<Comparison> Predictor::reconcile(const protocol::Snapshot& snapshot,
                                               Tick level_tick) {
  const int progress = protocol::inputs_between(acknowledged_, snapshot.input);
  if (progress < 0) return std::nullopt;
  // The ticks of inputs are a guess until the server has run the first.
  const Tick input_tick = level_tick - snapshot.input_age;
  const bool has_actuators = !movers_.states().empty();
  if (has_actuators && tick_of(snapshot.input) != input_tick) {
    acknowledged_tick_ = input_tick - progress;
    rewind();
  }
  // The server has gone on without inputs that this client, stalled, has yet to make.
  const bool overtaken = progress > pending();
  const PlayerState& actual = snapshot.has_own ? snapshot.own : at(snapshot.input).claimed;
  replay_to(overtaken ? newest_ : snapshot.input);
  Comparison comparison{.input = snapshot.input,
                        .predicted = overtaken ? state() : at(snapshot.input).after,
                        .actual = actual};
  acknowledged_ = snapshot.input;
  acknowledged_tick_ = input_tick;
  if (overtaken) simulated_ = newest_ = acknowledged_;
  std::erase_if(earlier_settings_, [this](const EarlierSettings& earlier) {
    return protocol::inputs_between(earlier.last_input, acknowledged_) >= 0;
  });
  const bool intervened =
      snapshot.has_own &&
      std::exchange(interventions_, snapshot.interventions.count) != snapshot.interventions.count;

  ++stats_.snapshots_compared;
  if (progress > 0) ++stats_.ticks_compared;
  const auto difference = first_difference(comparison.predicted, comparison.actual);
  at(acknowledged_).after = actual;
  // After an intervention, the player may not have activated what was predicted.
  if (confirm_actuators(snapshot) || difference || (has_actuators && intervened)) rewind();
  if (!difference) {
    if (intervened && snapshot.interventions.latest == Intervention::mover && !before_mover_)
      before_mover_ = state();
    return comparison;
  }

  before_mover_.reset();
  if (intervened) {
    comparison.result = Comparison::Result::corrected;
    count_correction(snapshot.interventions.latest);
  } else {
    comparison.result = Comparison::Result::mispredicted;
    count_misprediction(comparison, *difference);
  }
  return comparison;
}

void Predictor::replay() {
  replay_to(newest_);
  if (before_mover_ && first_difference(*before_mover_, state()))
    count_correction(Intervention::mover);
  before_mover_.reset();
}

bool Predictor::confirm_actuators(const protocol::Snapshot& snapshot) {
  const std::uint32_t earlier_changes = confirmed_movers_.changes();
  for (const auto& [id, state] : snapshot.actuators) {
    if (id < confirmed_movers_.states().size()) confirmed_movers_.set_state(id, state);
  }
  return confirmed_movers_.changes() != earlier_changes;
}

void Predictor::rewind() {
  simulated_ = acknowledged_;
  movers_ = confirmed_movers_;
}

// No further than is needed, so that a frame runs no input twice, however many corrections come.
void Predictor::replay_to(protocol::InputNumber number) {
  for (; protocol::inputs_between(simulated_, number) > 0; ++simulated_) {
    Entry& next = at(simulated_ + 1);
    next.after =
        step_among_movers(at(simulated_).after, next.timed.input, settings_for(simulated_ + 1),
                          solids_, movers_, tick_of(simulated_ + 1))
            .state;
  }
}

void Predictor::count_correction(Intervention cause) {
  // A cause that only a newer server knows counts as a respawn.
  ++stats_.corrections_by_cause[is_known(cause) ? index_of(cause) : 0];
}

void Predictor::count_misprediction(const Comparison& comparison,
                                    const StateDifference& difference) {
  ++stats_.mispredictions;
  stats_.max_error = std::max<double>(
      stats_.max_error, distance(comparison.predicted.position, comparison.actual.position));
  if (stats_.first_mismatch) return;
  stats_.first_mismatch = {comparison.input, difference.field, difference.first, difference.second};
}

void Predictor::prefetch() const {
  for (const protocol::InputNumber number : {acknowledged_ + 1, newest_, newest_ + 1})
    tallyho::prefetch(at(number));
  solids_.prefetch();
}

void Predictor::fill(protocol::InputPacket& packet, std::size_t unsent) const {
  assert(pending() >= 0);
  const int count = std::min(pending(), static_cast<int>(protocol::max_inputs_per_packet));
  packet.first = newest_ - count + 1;
  packet.inputs.clear();
  for (int i = 0; i < count; ++i) {
    const Entry& entry = at(packet.first + i);
    protocol::TimedInput& timed = packet.inputs.emplace_back(entry.timed);
    if (std::cmp_less_equal(count - i, unsent)) timed.hash = protocol::hash_of(entry.claimed);
  }
}

}  // namespace tallyho::client
