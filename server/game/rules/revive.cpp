#include "server/game/rules/revive.hpp"

#include <algorithm>

#include "server/game/rules/health.hpp"
#include "server/game/rules/score.hpp"

namespace tallyho::game {
namespace {

bool can_revive(const MatchState& match, const PlayerState& medic, const Player& patient) {
  return patient.state.life == Life::down &&
         match.world().in_sight(eye_of(medic, match.settings.sim),
                                match.box_of(patient.state).centre());
}

Player* find_patient(MatchState& match, const PlayerState& medic, Team team) {
  float nearest_gap = match.settings.medic.revive_reach;
  Player* nearest = nullptr;
  for (const int slot :
       match.player_boxes.touching(Box{medic.position, medic.position}.grown(nearest_gap))) {
    Player& player = match.players[slot];
    const float gap = distance(medic.position, player.state.position);
    if (gap <= nearest_gap && player.team() == team && can_revive(match, medic, player)) {
      nearest = &player;
      nearest_gap = gap;
    }
  }
  return nearest;
}

}  // namespace

void revive_teammate(MatchState& match, const Action& action) {
  const MedicSettings& settings = match.settings.medic;
  Player& medic = match.players[action.slot];
  Player* patient = medic.is_alive() ? find_patient(match, action.state, medic.team()) : nullptr;
  if (patient == nullptr) return;

  const bool earns_credit = is_worth_credit(match, *patient);
  const bool is_expert = medic.standing.first_aid_level >= settings.full_revive_level;
  const int max_health = match.settings.combat.max_health;
  const int percent = is_expert ? 100 : settings.revive_health_percent;
  heal(*patient, std::max(1, max_health * percent / 100), max_health);
  patient->state.life = Life::alive;
  patient->count(Intervention::revive);
  patient->respawn_at = 0;
  patient->regenerate_at = match.after(settings.regeneration_ms);
  match.player_boxes.forget(patient->slot());
  match.emit({.type = EventType::revived, .actor = medic.slot(), .target = patient->slot()});

  if (!earns_credit) return;
  award_score(match, medic, settings.revive_score);
  award_xp(match, medic, settings.revive_xp);
}

}  // namespace tallyho::game
