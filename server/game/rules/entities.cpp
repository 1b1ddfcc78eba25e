#include "server/game/rules/rules.hpp"
#include "shared/sim/movement/move_context.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::game {
namespace {

Entity entity_of(const MatchState& match, const Player& player) {
  const PlayerState& state = player.state;
  return {.id = player.slot(),
          .status = {.kind = EntityKind::player,
                     .generation = player.generation,
                     .warps = player.warps,
                     .team = player.team(),
                     .health = static_cast<std::uint8_t>(player.health),
                     .state = static_cast<std::uint8_t>(state.player_class),
                     .link = match.animals.held_by(player.slot()),
                     .weapon = weapon_in_hand(state, match.settings.sim)},
          .pose = {.position = state.position,
                   .yaw = state.yaw,
                   .pitch = state.pitch,
                   .on_ground = state.on_ground,
                   .crouched = is_crouched(state.duck),
                   .flying = state.timers(Ability::fly).running_ticks > 0,
                   .vaulting = state.timers(Ability::vault).running_ticks > 0,
                   .firing = state.timers(Ability::rifle).cooldown_ticks > 0}};
}

Entity entity_of(const Body& body) {
  const bool is_projectile = body.kind == EntityKind::projectile;
  const Vec3 heading = body.motion.velocity;
  return {.id = body.id,
          .status = {.kind = body.kind,
                     .generation = body.generation,
                     .team = body.team,
                     .state = static_cast<std::uint8_t>(is_projectile ? index_of(body.weapon)
                                                                      : body.sinking)},
          .pose = {.position = body.motion.position,
                   .yaw = body.is_rigid ? Angle{} : yaw_of(heading),
                   .pitch = body.is_rigid ? Angle{} : pitch_of(heading),
                   .on_ground = body.motion.at_rest}};
}

Status status_of(const Object& object) {
  Status status{
      .kind = EntityKind::object,
      .generation = static_cast<std::uint8_t>(object.serial / max_objects + object.serial),
      .warps = object.warps,
      .team = object.team,
      .state = static_cast<std::uint8_t>(object.shape),
      .link = object.carrier};
  if (object.role != Object::Role::item) return status;
  const Item& item = object.item;
  if (item.weapon == Weapon::none) {
    status.kind = EntityKind::health_item;
    status.state = static_cast<std::uint8_t>(std::min(item.amount, 255));
  } else {
    status.kind = item.is_ammunition ? EntityKind::ammo_item : EntityKind::weapon_item;
    status.state = static_cast<std::uint8_t>(item.weapon);
  }
  return status;
}

void list_object(MatchState& match, const Object& object) {
  if (object.role == Object::Role::zone || match.tick < object.item.back_at) return;
  Pose pose{.position = object.position, .on_ground = true};
  if (object.carrier != no_entity) {
    Entity& carrier = *std::ranges::lower_bound(match.entities, object.carrier, {}, &Entity::id);
    if (carrier.status.link == no_entity) carrier.status.link = object.id;
    pose = {.position = carrier.pose.position, .yaw = carrier.pose.yaw};
  }
  match.entities.push_back({object.id, status_of(object), pose});
}

}  // namespace

void list_entities(MatchState& match) {
  match.entities.clear();
  for (const Player& player : match.players.all()) {
    if (player.is_in_world()) match.entities.push_back(entity_of(match, player));
  }
  for (const Body& body : match.bodies.all()) match.entities.push_back(entity_of(body));
  match.animals.append_entities(match.entities);
  for (const Object& object : match.objects.all()) list_object(match, object);
}

}  // namespace tallyho::game
