#include <algorithm>
#include <cassert>
#include <utility>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

void emit_contact(MatchState& match, EventType type, Slot slot, const Object& object) {
  match.emit({.type = type, .actor = slot, .target = object.id});
}

void update_contacts(MatchState& match, Object& object) {
  const bool is_zone = object.role == Object::Role::zone;
  const std::span<const int> near = match.player_boxes.touching(object.box());
  std::erase_if(object.contacts, [&](Slot slot) {
    if (std::ranges::binary_search(near, slot) && match.players[slot].is_alive()) return false;
    if (is_zone) emit_contact(match, EventType::exited, slot, object);
    return true;
  });
  for (const int number : near) {
    const auto slot = static_cast<Slot>(number);
    const auto place = std::ranges::lower_bound(object.contacts, slot);
    if (!match.players[slot].is_alive() || (place != object.contacts.end() && *place == slot))
      continue;
    object.contacts.insert(place, slot);
    emit_contact(match, is_zone ? EventType::entered : EventType::touched, slot, object);
  }
}

}  // namespace

std::optional<Vec3> safe_floor_under(const MatchState& match, Vec3 point) {
  const World& world = match.arena->world;
  const Box foot{{-8, -8, 0}, {8, 8, 8}};
  const Vec3 bottom{point.x, point.y, std::min(point.z, match.arena->level.bounds.min.z) - 1};
  Trace drop = match.world().sweep(foot, point + up, bottom);
  if (drop.started_solid) drop = match.world().ray(point + up, bottom);
  if (!drop.hit()) return std::nullopt;
  const Medium liquid = world.liquid_at(drop.end + up);
  const bool is_harmful =
      std::ranges::any_of(world.geometry().hurt_volumes, [&](const HurtVolume& hurt) {
        return hurt.damage >= lethal_damage && reaches(hurt.volume, foot, point, drop.end);
      });
  if (is_harmful || liquid == Medium::lava || liquid == Medium::slime) return std::nullopt;
  return drop.end;
}

void touch_objects(MatchState& match) {
  for (Object& object : match.objects.all()) {
    if (object.carrier != no_entity) {
      object.position = match.players[object.carrier].state.position;
    } else if (object.role != Object::Role::item) {
      update_contacts(match, object);
    } else if (match.tick >= object.item.back_at) {
      for (const int slot : match.player_boxes.touching(object.box()))
        offer_item(match, object, match.players[slot]);
    }
  }
}

void give_object(MatchState& match, Object& object, const Player& carrier) {
  assert(object.role == Object::Role::object && carrier.is_alive());
  move_object(object, carrier.state.position);
  object.carrier = carrier.slot();
  emit_contact(match, EventType::picked_up, carrier.slot(), object);
}

void drop_object(MatchState& match, Object& object) {
  const Player& carrier = match.players[object.carrier];
  const std::optional<Vec3> floor = safe_floor_under(match, carrier.state.position);
  move_object(object, floor.value_or(carrier.state.position));
  // Whoever puts it down must step away before they touch it again.
  object.contacts = {carrier.slot()};
  match.emit({.type = EventType::put_down,
              .actor = carrier.slot(),
              .target = object.id,
              .value = floor ? 0 : 1,
              .position = object.position});
}

void move_object(Object& object, Vec3 position) {
  object.position = position;
  object.carrier = no_entity;
  ++object.warps;
  if (object.role != Object::Role::zone) object.contacts.clear();
}

void remove_object(MatchState& match, EntityId id) {
  match.objects.remove(id);
  match.hud.forget(id);
}

void leave_zones(MatchState& match, const Player& player) {
  for (Object& object : match.objects.all()) {
    if (std::erase(object.contacts, player.slot()) > 0 && object.role == Object::Role::zone)
      emit_contact(match, EventType::exited, player.slot(), object);
  }
}

}  // namespace tallyho::game
