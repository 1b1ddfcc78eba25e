#include <algorithm>
#include <cassert>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// How far towards `spot` there is room for a pack, if anywhere in the thrower's sight.
std::optional<Vec3> room_towards(const MatchState& match, const PlayerState& thrower, Vec3 spot) {
  const TossSettings& toss = match.settings.medic.toss;
  const Box box = cube(toss.box_size).moved(up * (toss.box_size / 2));
  const Vec3 base = thrower.position + up * toss.box_base;
  Trace trace = match.world().sweep(box, base, spot);
  if (trace.started_solid) {
    trace = match.world().sweep(box, base - direction_of(thrower.yaw) * toss.retry_distance, spot);
  }
  if (trace.started_solid) return std::nullopt;
  if (!match.world().in_sight(eye_of(thrower, match.settings.sim), trace.end)) return std::nullopt;

  // The box stood on the spot but the pack is centred there, so its lower half may need lifting.
  const Box pack = cube(match.settings.medic.pack.size);
  const Trace lowered = match.world().sweep(pack, trace.end + up * box.centre().z, trace.end);
  return lowered.started_solid ? std::nullopt : std::optional(lowered.end);
}

bool may_take(const MatchState& match, const Player& player, const Body& pack) {
  const MatchSettings& settings = match.settings;
  if (!player.is_alive() || player.health >= health_cap(player.state, settings)) {
    return false;
  }
  if (player.serial == pack.thrower.serial &&
      match.tick - pack.thrown_at < settings.sim.ticks(settings.medic.pack_thrower_wait_ms)) {
    return false;
  }
  // A little inside the hull, whose faces may touch a wall.
  const Vec3 hand = match.box_of(player.state).grown(-1).closest_point(pack.motion.position);
  return match.world().in_sight(pack.motion.position, hand);
}

Player* find_receiver(MatchState& match, const Body& pack) {
  const MedicSettings& medic = match.settings.medic;
  const Vec3 centre = pack.motion.position;
  const auto gap = [&](const Player& player) { return distance(player.state.position, centre); };
  Player* nearest = nullptr;
  for (const int slot :
       match.player_boxes.touching(cube(medic.pack.size).grown(medic.pack_reach).moved(centre))) {
    Player& player = match.players[slot];
    if ((nearest == nullptr || gap(player) < gap(*nearest)) && may_take(match, player, pack)) {
      nearest = &player;
    }
  }
  return nearest;
}

void credit_pack(MatchState& match, Player& thrower, const Player& receiver) {
  const MedicSettings& medic = match.settings.medic;
  const int score = thrower.credited_packs++ % medic.packs_per_score == 0 ? medic.pack_score : 0;
  match.emit({.type = EventType::pack_credited,
              .actor = thrower.slot(),
              .target = receiver.slot(),
              .value = score});
  match.credit(thrower, {.packs_credited = 1});
  award_score(match, thrower, score);
  award_xp(match, thrower, Skill::first_aid, medic.pack_xp);
}

void take_pack(MatchState& match, Player& receiver, Body& pack) {
  assert(receiver.is_alive() && !pack.spent);
  Player* thrower = match.players.find(pack.thrower);
  const bool earns_credit = thrower != nullptr && thrower != &receiver &&
                            thrower->team() == receiver.team() && !receiver.is_medic() &&
                            is_worth_credit(match, receiver);
  const int gain =
      heal(receiver, match.settings.medic.pack_health, health_cap(receiver.state, match.settings));
  pack.spent = true;
  match.emit(
      {.type = EventType::pack_taken, .actor = receiver.slot(), .target = pack.id, .value = gain});
  if (earns_credit) credit_pack(match, *thrower, receiver);
}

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

void toss_pack(MatchState& match, const AbilityUse& use) {
  const TossSettings& toss = match.settings.medic.toss;
  const PlayerState& thrower = use.state;
  const Angle max_pitch = from_degrees(toss.max_pitch);
  const Vec3 aim =
      direction_of(use.aim.yaw, std::clamp(use.aim.pitch, wrap_angle(-max_pitch), max_pitch));
  const Vec3 velocity = aim * toss.speed + up * match.random.between(toss.min_lift, toss.max_lift);
  const Vec3 spot = eye_of(thrower, match.settings.sim) + aim * toss.distance;
  const Vec3 start = room_towards(match, thrower, spot).value_or(match.box_of(thrower).centre());

  const Body& pack =
      match.bodies.add(Weapon::none, match.players[use.slot], {start, velocity}, match.tick);
  match.emit({.type = EventType::pack_thrown,
              .actor = use.slot,
              .target = pack.id,
              .position = start,
              .velocity = velocity});
}

void age_packs(MatchState& match) {
  const MatchSettings& settings = match.settings;
  const int life_ticks = settings.sim.ticks(settings.medic.pack_life_ms);
  const int sink_ticks = settings.sim.ticks(settings.medic.pack_sink_ms);
  for (Body& body : match.bodies.all()) {
    const Tick age = match.tick - body.thrown_at;
    if (body.kind != EntityKind::pack || age < life_ticks) continue;
    if (age >= life_ticks + sink_ticks) {
      body.spent = true;
    } else if (body.sinking) {
      body.motion.position.z -= settings.medic.pack.size / static_cast<float>(sink_ticks);
    } else {
      match.bodies.freeze(body);
      body.sinking = true;
    }
  }
}

void pick_up_packs(MatchState& match) {
  for (Body& body : match.bodies.all()) {
    if (body.kind != EntityKind::pack || body.sinking || body.spent) continue;
    if (Player* receiver = find_receiver(match, body)) take_pack(match, *receiver, body);
  }
}

void revive_teammate(MatchState& match, const AbilityUse& use) {
  const MedicSettings& settings = match.settings.medic;
  Player& medic = match.players[use.slot];
  Player* patient = medic.is_alive() ? find_patient(match, use.state, medic.team()) : nullptr;
  if (patient == nullptr) return;

  const bool earns_credit = is_worth_credit(match, *patient);
  const bool is_expert = medic.state.level_in(Skill::first_aid) >= settings.full_revive_level;
  const int max_health = full_health(patient->state, match.settings);
  const int percent = is_expert ? 100 : settings.revive_health_percent;
  heal(*patient, std::max(1, max_health * percent / 100), max_health);
  patient->state.life = Life::alive;
  patient->count(Intervention::revive);
  patient->respawn_at = 0;
  patient->regenerate_at = match.after(settings.regeneration_ms);
  match.player_boxes.forget(patient->slot());
  match.emit({.type = EventType::revived, .actor = medic.slot(), .target = patient->slot()});

  match.credit(medic, {.revives = 1});
  if (!earns_credit) return;
  award_score(match, medic, settings.revive_score);
  award_xp(match, medic, Skill::first_aid, settings.revive_xp);
}

}  // namespace tallyho::game
