#include "client-stub/library/client_world.hpp"

#include <cassert>
#include <cmath>
#include <utility>

namespace tallyho::client {

ClientWorld::ClientWorld(const protocol::Snapshot& first, const SimSettings& settings,
                         const World& world, int interpolation_ms, PredictionStats& stats,
                         Seconds now)
    : epoch_(first.epoch),
      now_(now),
      tick_(first.tick),
      settled_tick_(tick_),
      acks_{first.sequence},
      predictor_(first, settings, world, stats),
      input_clock_(settings.tick_rate, now),
      view_clock_(settings.tick_rate, interpolation_ms, tick_, now),
      // Near entities come about two thirds of the interpolation delay apart.
      tracks_(std::max(1, settings.ticks(interpolation_ms) * 2 / 3)) {
  tracks_.apply(first, tick_);
}

void ClientWorld::run_to(Seconds now) {
  now_ = now;
  input_clock_.run_to(now);
}

int ClientWorld::snapshots_until(const protocol::Snapshot& snapshot) const {
  return static_cast<std::int16_t>(snapshot.sequence - acks_.newest);
}

std::optional<Comparison> ClientWorld::apply(const protocol::Snapshot& snapshot) {
  assert(snapshot.epoch == epoch_ && snapshots_until(snapshot) > 0);
  const int gap = snapshots_until(snapshot);
  const std::uint64_t applied = std::uint64_t{acks_.earlier} << 1 | 1;
  acks_ = {snapshot.sequence, gap > 32 ? 0 : static_cast<std::uint32_t>(applied << (gap - 1))};
  tick_ += static_cast<std::int32_t>(snapshot.tick - static_cast<std::uint32_t>(tick_));
  tracks_.apply(snapshot, tick_);

  const protocol::InputNumber newest = predictor_.newest();
  auto comparison = predictor_.reconcile(snapshot);
  if (predictor_.newest() != newest)
    input_clock_.skip(protocol::inputs_between(newest, predictor_.newest()));
  if (snapshot.input_lead)
    input_clock_.steer(*snapshot.input_lead, snapshot.input, predictor_.newest());
  return comparison;
}

// Snapshots that waited in the socket behind a newer one say nothing about the link's timing.
void ClientWorld::settle() {
  if (std::exchange(settled_tick_, tick_) != tick_) view_clock_.observe(tick_, now_);
}

StepResult ClientWorld::advance(const Input& input) {
  input_clock_.take();
  // Only the low bits are sent, and a hostile server can run its tick past any integer.
  const auto moment = static_cast<std::int32_t>(std::floor(std::fmod(view_time(), 65536) * 256));
  return predictor_.advance(
      {input, static_cast<std::uint16_t>(moment >> 8), static_cast<std::uint8_t>(moment)});
}

void ClientWorld::fill(protocol::InputPacket& packet) const {
  packet.epoch = epoch_;
  packet.acks = acks_;
  predictor_.fill(packet);
}

}  // namespace tallyho::client
