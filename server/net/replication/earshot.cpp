#include "server/net/replication/earshot.hpp"

#include <algorithm>
#include <cassert>

#include "server/game/event_table.hpp"

namespace tallyho::net {

void Earshot::add(const Event& event, const game::MatchView& match) {
  const game::EventRow& row = game::row_of(event.type);
  const game::Player* actor = match.player(event.actor);
  assert(row.audience == game::Audience::within_earshot && actor != nullptr);
  const float range = distance_ * row.loudness;
  sounds_.push_back({actor->state.position, event.position, range * range, event.actor});
  events_.push_back(event);
}

void Earshot::clear() {
  events_.clear();
  sounds_.clear();
}

std::span<const Event* const> Earshot::heard_at(Vec3 position, Slot listener, std::size_t most) {
  candidates_.clear();
  for (std::size_t i = 0; i < sounds_.size(); ++i) {
    const Sound& sound = sounds_[i];
    const float gap =
        std::min(length_squared(sound.source - position), length_squared(sound.impact - position));
    if (gap < sound.range_squared && sound.actor != listener)
      candidates_.emplace_back(gap, &events_[i]);
  }
  const bool too_many = candidates_.size() > most;
  if (too_many) {
    std::nth_element(candidates_.begin(), candidates_.begin() + static_cast<std::ptrdiff_t>(most),
                     candidates_.end());
    candidates_.resize(most);
  }
  heard_.clear();
  for (const auto& [gap, event] : candidates_) heard_.push_back(event);
  if (too_many) std::ranges::sort(heard_);
  return heard_;
}

}  // namespace tallyho::net
