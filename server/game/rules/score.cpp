#include <algorithm>
#include <cassert>
#include <limits>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {

void award_score(MatchState& match, Player& player, int score) {
  assert(score >= 0 && is_known(player.team()));
  if (score == 0) return;
  player.standing.score += score;
  match.team_scores[index_of(player.team())] += score;
  match.credit(player, {.score = score});
  match.emit(
      {.type = EventType::scored, .actor = player.slot(), .team = player.team(), .value = score});
}

void award_xp(MatchState& match, Player& player, int xp) {
  assert(xp >= 0);
  if (xp == 0) return;
  int level = player.standing.first_aid_level;
  add_xp(match, player, xp);
  match.credit(player, {.first_aid_xp = xp});
  match.emit({.type = EventType::xp_gained, .actor = player.slot(), .value = xp});
  while (level < player.standing.first_aid_level) {
    match.emit({.type = EventType::level_up, .actor = player.slot(), .value = ++level});
  }
}

void add_xp(const MatchState& match, Player& player, int xp) {
  Standing& standing = player.standing;
  standing.first_aid_xp +=
      std::clamp(xp, 0, std::numeric_limits<int>::max() - standing.first_aid_xp);
  const auto level = std::ranges::count_if(
      match.settings.medic.level_xp, [&](int needed) { return standing.first_aid_xp >= needed; });
  if (level == standing.first_aid_level) return;
  standing.first_aid_level = static_cast<int>(level);
  player.state.first_aid_level = static_cast<std::uint8_t>(level);
  player.count(Intervention::level_up);
}

}  // namespace tallyho::game
