#include <algorithm>
#include <cassert>
#include <limits>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// Adds what leaves the score within its range, and returns that.
int add_within_range(int& score, int more) {
  const int added = std::clamp(more, -score, max_score - score);
  score += added;
  return added;
}

void add_xp(const MatchState& match, Player& player, Skill skill, int xp) {
  SkillProgress& progress = player.standing.skills[index_of(skill)];
  progress.xp += std::clamp(xp, 0, std::numeric_limits<int>::max() - progress.xp);
  const int level = match.settings.sim.skills[skill].level_at(progress.xp);
  if (level == progress.level) return;
  progress.level = level;
  player.state.level_in(skill) = static_cast<std::uint8_t>(level);
  player.count(Intervention::level_up);
}

}  // namespace

void award_score(MatchState& match, Player& player, int score) {
  assert(is_known(player.team()));
  score = add_within_range(player.standing.score, score);
  if (score == 0) return;
  if (match.options.team_score) award_team_score(match, player.team(), score);
  match.credit(player, {.score = score});
  match.emit(
      {.type = EventType::scored, .actor = player.slot(), .team = player.team(), .value = score});
}

void award_team_score(MatchState& match, Team team, int score) {
  add_within_range(match.team_scores[index_of(team)], score);
}

void award_xp(MatchState& match, Player& player, Skill skill, int xp) {
  assert(xp >= 0);
  if (xp == 0) return;
  const SkillProgress& progress = player.standing.skills[index_of(skill)];
  Event event{.type = EventType::xp_gained, .actor = player.slot(), .value = xp, .skill = skill};
  int level = progress.level;
  add_xp(match, player, skill, xp);
  Totals earned;
  earned.xp_in(match.settings.sim.skills[skill].name) = xp;
  match.credit(player, std::move(earned));
  match.emit(event);
  event.type = EventType::level_up;
  while (level < progress.level) {
    event.value = ++level;
    match.emit(event);
  }
}

void update_levels(const MatchState& match, Player& player) {
  for (const Skill skill : match.settings.sim.skills.ids()) add_xp(match, player, skill, 0);
}

void add_progress(const MatchState& match, Player& player, const Progress& progress) {
  const SkillTable& skills = match.settings.sim.skills;
  player.standing.skills.resize(skills.size());
  for (const Skill skill : skills.ids()) {
    if (index_of(skill) < progress.xp.size())
      add_xp(match, player, skill, progress.xp[index_of(skill)]);
  }
  player.values.insert(progress.values.begin(), progress.values.end());
  player.lacks_values = progress.is_partial;
}

}  // namespace tallyho::game
