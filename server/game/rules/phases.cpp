#include <algorithm>
#include <cassert>
#include <utility>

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
  const int top_score =
      std::max(match.team_scores[index_of(Team::red)], match.team_scores[index_of(Team::blue)]);
  if (match.phase == Phase::play &&
      (match.tick >= match.phase_end || top_score >= settings.score_limit)) {
    end_play(match, leading_team(match));
  }
}

Team leading_team(const MatchState& match) {
  const int lead = match.team_scores[index_of(Team::red)] - match.team_scores[index_of(Team::blue)];
  if (lead == 0) return Team::spectator;
  return lead > 0 ? Team::red : Team::blue;
}

void end_play(MatchState& match, Team winner) {
  assert(match.phase == Phase::play);
  enter_phase(match, Phase::scoreboard, match.settings.match.scoreboard_ms, winner);
  for (const Player& player : match.players.all()) {
    if (player.team() != Team::spectator) match.credit(player, {.matches = 1});
  }
}

void set_up_level(MatchState& match, const std::optional<AnimalSpawns>& spawns) {
  const std::uint64_t animal_seed = match.random.next();
  reset_movers(match);
  match.modes = make_modes(match);
  match.options = {};
  for (const auto& mode : match.modes) {
    const ModeOptions asked = mode->options();
    match.options = {match.options.animals || asked.animals, match.options.items || asked.items,
                     match.options.team_score && asked.team_score};
  }
  match.animals = Animals(match.settings.animals, match.settings.sim, match.arena->animal_world(),
                          animal_seed, spawns || match.options.animals ? spawns : AnimalSpawns{});
  if (match.options.items) add_level_items(match);
  for (const auto& mode : match.modes) mode->start();
}

void tell_modes(MatchState& match) {
  for (; match.events_heard < match.events.size(); ++match.events_heard) {
    for (const auto& mode : match.modes) {
      // A copy, as the mode may add more.
      if (mode->hears(match.events[match.events_heard].type))
        mode->on_event(Event(match.events[match.events_heard]));
    }
  }
}

void restart(MatchState& match, std::shared_ptr<const Arena> arena, const Ruleset& ruleset) {
  const int rewind_ticks = match.settings.sim.ticks(match.settings.combat.max_rewind_ms);
  match.player_boxes = Hitboxes(rewind_ticks);
  match.fox_boxes = Hitboxes(rewind_ticks);
  match.modes.clear();
  match.objects.clear();
  match.hud = {};
  match.bodies.reset(*arena);
  match.brush_caches.clear();
  // The animals that are about to be replaced live in it.
  const auto last_arena = std::exchange(match.arena, std::move(arena));
  match.ruleset = ruleset;
  match.team_scores = {};
  enter_phase(match, Phase::warm_up, 0);

  for (Player& player : match.players.all()) {
    update_levels(match, player);
    player.standing.score = player.standing.kills = player.standing.deaths = 0;
    player.credited_packs = 0;
    if (!player.is_loading()) player.respawn_at = 0;
    player.state.charge_spent_ticks = 0;
    player.state.life = Life::spectating;
    player.goal.reset();
  }
  set_up_level(match, std::nullopt);
  for (Player& player : match.players.all()) spawn(match, player, Intervention::map_change);
  advance_phase(match);
}

}  // namespace tallyho::game
