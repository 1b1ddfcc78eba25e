#include <algorithm>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

void enter_phase(MatchState& match, Phase phase, int milliseconds, Team winner = Team::spectator) {
  match.phase = phase;
  match.phase_end = match.after(milliseconds);
  match.emit({.type = EventType::phase_changed, .team = winner, .value = static_cast<int>(phase)});
}

bool is_anyone_playing(const MatchState& match) {
  return std::ranges::any_of(match.players.all(), [](const Player& player) {
    return player.team() != Team::spectator && !player.is_loading();
  });
}

}  // namespace

void advance_phase(MatchState& match) {
  const PlaySettings& settings = match.settings.match;
  if (match.phase == Phase::warm_up && is_anyone_playing(match)) {
    enter_phase(match, Phase::play, settings.time_limit_ms);
  }
  const int red = match.team_scores[index_of(Team::red)];
  const int blue = match.team_scores[index_of(Team::blue)];
  if (match.phase == Phase::play &&
      (match.tick >= match.phase_end || std::max(red, blue) >= settings.score_limit)) {
    const Team leader = red > blue ? Team::red : Team::blue;
    enter_phase(match, Phase::scoreboard, settings.scoreboard_ms,
                red == blue ? Team::spectator : leader);
    for (const Player& player : match.players.all()) {
      if (player.team() != Team::spectator) match.credit(player, {.matches = 1});
    }
  }
}

void restart(MatchState& match, std::shared_ptr<const Arena> arena) {
  for (int i = 0; i < match.animals.fox_count(); ++i) match.fox_boxes.forget(i);
  match.animals = Animals(match.settings.animals, match.settings.sim, arena->animal_world(),
                          match.random.next());
  match.bodies.reset(*arena);
  match.brush_caches.clear();
  match.arena = std::move(arena);
  reset_movers(match);
  match.team_scores = {};
  enter_phase(match, Phase::warm_up, 0);

  for (const Player& player : match.players.all()) match.player_boxes.forget(player.slot());
  for (Player& player : match.players.all()) {
    player.standing.score = player.standing.kills = player.standing.deaths = 0;
    player.credited_packs = 0;
    if (!player.is_loading()) player.respawn_at = 0;
    player.state.charge_spent_ticks = 0;
    spawn(match, player, Intervention::map_change);
  }
  advance_phase(match);
}

}  // namespace tallyho::game
