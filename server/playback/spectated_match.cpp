#include "server/playback/spectated_match.hpp"

#include <algorithm>
#include <cassert>

#include "server/game/event_table.hpp"

namespace tallyho::playback {

SpectatedMatch::SpectatedMatch(const Playhead& playhead, const game::Match& viewers)
    : replay_(playhead.replay()), frame_(playhead.frame()), viewers_(viewers) {
  refresh();
}

void SpectatedMatch::refresh() {
  players_.assign(frame_.players.begin(), frame_.players.end());
  players_.insert(players_.end(), viewers_.players().begin(), viewers_.players().end());
  assert(std::ranges::is_sorted(players_, {}, &game::Player::slot));

  events_ = viewers_.events();
  for (const Event& event : frame_.events) {
    // A sound comes from where its actor is, and at speed one may have left within the frame.
    const bool is_sound = game::row_of(event.type).audience == game::Audience::within_earshot;
    if (!is_sound || player(event.actor) != nullptr) events_.emplace_back(event).tick = tick();
  }
}

std::optional<Tick> SpectatedMatch::phase_end() const {
  return frame_.ticks_left ? std::optional(tick() + *frame_.ticks_left) : std::nullopt;
}

const game::Player* SpectatedMatch::player(Slot slot) const {
  const auto found = std::ranges::lower_bound(players_, slot, {}, &game::Player::slot);
  return found != players_.end() && found->slot() == slot ? &*found : nullptr;
}

}  // namespace tallyho::playback
