#include <algorithm>
#include <cassert>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

bool is_enemy(const Player* other, const Player& player) {
  return other != nullptr && other->team() != player.team() && other->team() != Team::spectator;
}

}  // namespace

int full_health(const PlayerState& state, const MatchSettings& settings) {
  // With a medic's cap on top, it must fit the byte that it is sent in.
  constexpr int most = 200;
  const int own = settings.sim.class_of(state).max_health;
  const auto usual = static_cast<float>(own > 0 ? own : settings.combat.max_health);
  const float factor = skill_factor(state, Stat::health, settings.sim);
  return std::clamp(static_cast<int>(usual * factor + 0.01F), 1, most);
}

int health_cap(const PlayerState& state, const MatchSettings& settings) {
  const bool is_medic = state.player_class == PlayerClass::medic;
  return full_health(state, settings) * (is_medic ? settings.medic.health_cap_percent : 100) / 100;
}

bool can_hurt(const MatchState& match, const Player& attacker, const Player& victim) {
  return victim.is_alive() && (attacker.team() != victim.team() || &attacker == &victim ||
                               match.settings.combat.friendly_fire);
}

void hurt(MatchState& match, Player& victim, int damage, Player* attacker, Weapon weapon,
          Hazard hazard) {
  assert(victim.is_alive() && damage >= 0);
  Damage dealt{victim, attacker, damage, weapon, hazard};
  if (damage == 0 || !match.modes_allow(&Mode::allow_damage, dealt) || !victim.is_alive()) return;
  const int lost = std::min(dealt.amount, victim.health);
  if (lost == 0) return;
  if (is_enemy(attacker, victim)) {
    victim.last_enemy = attacker->ref();
    victim.wounds += lost;
  }
  victim.health -= lost;
  victim.free_change_until = 0;
  match.emit({.type = EventType::damaged,
              .actor = attacker != nullptr ? attacker->slot() : no_entity,
              .target = victim.slot(),
              .value = lost,
              .weapon = weapon});
  if (victim.health == 0) kill(match, victim, attacker, weapon, hazard);
}

void kill(MatchState& match, Player& victim, Player* killer, Weapon weapon, Hazard hazard) {
  assert(victim.is_alive());
  knock_down(victim.state);
  victim.count(Intervention::death);
  victim.health = 0;
  victim.last_enemy = {};
  victim.free_change_until = 0;
  victim.respawn_at = match.after(match.settings.combat.respawn_ms);
  match.emit({.type = EventType::killed,
              .actor = killer != nullptr ? killer->slot() : no_entity,
              .target = victim.slot(),
              .value = static_cast<int>(hazard),
              .position = victim.state.position,
              .weapon = weapon});
  drop_everything(match, victim);

  if (match.phase != Phase::play) return;
  ++victim.standing.deaths;
  match.credit(victim, {.deaths = 1});
  if (is_enemy(killer, victim)) {
    ++killer->standing.kills;
    match.credit(*killer, {.kills = 1});
    award_score(match, *killer, match.settings.combat.kill_score);
    const SkillTable& skills = match.settings.sim.skills;
    for (const Skill skill : skills.ids()) award_xp(match, *killer, skill, skills[skill].kill_xp);
  }
}

int heal(Player& player, int amount, int limit) {
  assert(amount >= 0);
  const int gain = std::max(0, std::min(amount, limit - player.health));
  player.health += gain;
  // Wounds heal first, or one scratch from an enemy would make any self-harm worth treating.
  player.wounds = std::max(0, player.wounds - gain);
  return gain;
}

bool is_worth_credit(const MatchState& match, const Player& patient) {
  return patient.wounds > 0 || match.settings.medic.credit_self_inflicted;
}

void regenerate_medics(MatchState& match) {
  const MedicSettings& medic = match.settings.medic;
  for (Player& player : match.players.all()) {
    if (!player.is_medic() || !player.is_alive() || match.tick < player.regenerate_at) continue;
    player.regenerate_at = match.after(medic.regeneration_ms);
    const int max_health = full_health(player.state, match.settings);
    if (player.health < max_health) {
      heal(player, medic.regeneration, max_health);
    } else {
      heal(player, medic.regeneration_over_max, health_cap(player.state, match.settings));
    }
  }
}

}  // namespace tallyho::game
