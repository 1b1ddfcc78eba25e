// The match that a playback's viewers are sent: the recorded one, with themselves as spectators.
#pragma once

#include "server/playback/playhead.hpp"

namespace tallyho::playback {

/// Joins two matches that know nothing of each other. `viewers` has only spectators, in slots after
/// the recording's, and runs in real time. Its tick is the one that clients see, which therefore
/// goes steadily on through any pause or seek.
class SpectatedMatch final : public game::MatchView {
 public:
  SpectatedMatch(const Playhead& playhead, const game::Match& viewers);

  /// After any change to either.
  void refresh();

  Tick tick() const override { return viewers_.tick(); }
  Phase phase() const override { return frame_.phase; }
  std::optional<Tick> phase_end() const override;
  int team_score(Team team) const override { return frame_.team_scores[index_of(team)]; }
  const game::MatchSettings& settings() const override { return viewers_.settings(); }
  const std::shared_ptr<const game::Arena>& arena() const override { return viewers_.arena(); }
  const game::Ruleset& ruleset() const override { return replay_.start().ruleset; }
  std::span<const game::HudEntry> hud() const override { return frame_.hud; }
  std::span<const game::Player> players() const override { return players_; }
  const game::Player* player(Slot slot) const override;
  int max_health(const game::Player& player) const override { return viewers_.max_health(player); }
  std::span<const Entity> entities() const override { return frame_.entities; }
  const game::Animals& animals() const override { return replay_.match().animals(); }
  Tick level_tick() const override { return frame_.level_tick; }
  const Movers& movers() const override {
    return frame_.movers ? *frame_.movers : viewers_.movers();
  }
  WorldView world() const override { return WorldView(arena()->world, frame_.placed_movers); }
  const Events& events() const override { return events_; }

 private:
  const record::Replay& replay_;
  const Frame& frame_;
  const game::Match& viewers_;
  std::vector<game::Player> players_;
  Events events_;
};

}  // namespace tallyho::playback
