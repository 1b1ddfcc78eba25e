#include "client-stub/tools/bots/bot.hpp"

namespace tallyho::client {

void Bot::update(Seconds now, Counters& counters, Peaks& peaks) {
  client_->receive(now);
  if (client_->playing()) play();
  client_->send();

  if (client_->playing()) {
    if (played_at_) measure(now, counters, peaks);
    has_played_ = true;
    played_at_ = now;
  } else {
    played_at_.reset();
    teleport_.reset();
    trail_.clear();
  }
  if (client_->stats().snapshots != snapshots_) snapshot_at_ = now;
  snapshots_ = client_->stats().snapshots;
  traffic_ = client_->connection().traffic();
}

void Bot::play() {
  for (const auto& [tick, comparison] : client_->comparisons())
    trail_.add(tick, comparison.actual, client_->settings());
  const Predictor& predictor = client_->world().predictor();
  if (teleport_ && protocol::inputs_between(*teleport_, predictor.acknowledged()) >= 0)
    teleport_.reset();
  while (client_->wants_input()) {
    if (client_->advance(behaviour_->next_input(*client_)).teleported)
      teleport_ = predictor.newest();
  }
}

void Bot::measure(Seconds now, Counters& counters, Peaks& peaks) {
  const Seconds frame = now - played_at_.value_or(now);
  const Connection& connection = client_->connection();
  counters.client_seconds += frame;
  counters.round_trip_ms_seconds += connection.round_trip_ms() * frame;
  counters.snapshots += client_->stats().snapshots - snapshots_;
  counters.bytes_down += connection.traffic().bytes_received - traffic_.bytes_received;
  counters.bytes_up += connection.traffic().bytes_sent - traffic_.bytes_sent;
  if (client_->state().life == Life::alive) {
    counters.alive_seconds += frame;
    counters.distance += length(horizontal(client_->state().velocity)) * frame;
  }
  peaks.snapshot_gap = std::max(peaks.snapshot_gap, now - snapshot_at_);
  peaks.round_trip_ms = std::max(peaks.round_trip_ms, connection.round_trip_ms());
}

std::optional<Sighting> Bot::look_at(const Bot& other) const {
  if (!client_->playing() || !other.client_->playing() || teleport_ ||
      client_->level().epoch != other.client_->level().epoch ||
      !trail_.unbroken(client_->world().view_time(), client_->world().tick())) {
    return std::nullopt;
  }
  return sighting_of(*client_, other.client_->slot(), other.trail_);
}

}  // namespace tallyho::client
