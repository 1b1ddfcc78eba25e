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
  Versions& versions = events_.emplace_back(Versions{event, std::nullopt, event});
  versions.without_target.target = no_entity;
  if (event.type != EventType::shot) return;
  versions.without_target.position = rough_position(event.position);
  versions.without_actor = {.type = event.type,
                            .position = rough_position(actor->state.position),
                            .tick = event.tick,
                            .weapon = event.weapon};
}

void Earshot::clear() {
  events_.clear();
  sounds_.clear();
}

std::span<const Event* const> Earshot::heard_by(const Listener& listener, const Replicas& replicas,
                                                std::size_t most) {
  const Vec3 position = listener.position;
  candidates_.clear();
  for (std::size_t i = 0; i < sounds_.size(); ++i) {
    const Sound& sound = sounds_[i];
    const float gap =
        std::min(length_squared(sound.source - position), length_squared(sound.impact - position));
    if (gap >= sound.range_squared || sound.actor == listener.slot) continue;
    const Versions& versions = events_[i];
    if (!listener.fog.withholds(sound.actor, replicas)) {
      const bool hides_target = listener.fog.withholds(versions.exact.target, replicas);
      candidates_.emplace_back(gap, hides_target ? &versions.without_target : &versions.exact);
    } else if (versions.without_actor) {
      candidates_.emplace_back(gap, &*versions.without_actor);
    }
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
