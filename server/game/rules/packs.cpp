#include "server/game/rules/packs.hpp"

#include "server/game/rules/health.hpp"
#include "server/game/rules/score.hpp"

namespace tallyho::game {
namespace {

bool may_take(const MatchState& match, const Player& player, const Body& pack) {
  const MatchSettings& settings = match.settings;
  if (!player.is_alive() || player.health >= health_cap(player.state.player_class, settings)) {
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
  award_score(match, thrower, score);
  award_xp(match, thrower, medic.pack_xp);
}

void take_pack(MatchState& match, Player& receiver, Body& pack) {
  Player* thrower = match.players.find(pack.thrower);
  const bool earns_credit = thrower != nullptr && thrower != &receiver &&
                            thrower->team() == receiver.team() && !receiver.is_medic() &&
                            is_worth_credit(match, receiver);
  const int gain = heal(receiver, match.settings.medic.pack_health,
                        health_cap(receiver.state.player_class, match.settings));
  pack.spent = true;
  match.emit(
      {.type = EventType::pack_taken, .actor = receiver.slot(), .target = pack.id, .value = gain});
  if (earns_credit) credit_pack(match, *thrower, receiver);
}

}  // namespace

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

}  // namespace tallyho::game
