#include <algorithm>

#include "server/game/rules/rules.hpp"
#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::game {
namespace {

/// The rest of the room for objects is the scripts'.
constexpr std::size_t max_level_items = max_objects / 2;

struct HealthClass {
  std::string_view name;
  int amount = 0;
};

constexpr auto health_classes = std::to_array<HealthClass>({{"item_health", 25},
                                                            {"item_health_small", 5},
                                                            {"item_health_large", 50},
                                                            {"item_health_mega", 100},
                                                            {"item_healthkit", 15}});

bool is_named(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(
      names, [&](const std::string& one) { return equal_ignoring_case(one, name); });
}

std::optional<Item> usual_item(std::string_view name, const MatchSettings& settings) {
  const ItemSettings& items = settings.items;
  const auto* health = std::ranges::find(health_classes, name, &HealthClass::name);
  if (health != health_classes.end())
    return Item{.amount = health->amount, .respawn_ms = items.health_respawn_ms};
  // A config's own weapons come last, and may take a class over from a built-in one.
  std::optional<Item> item;
  for (const Weapon weapon : settings.sim.weapons.ids()) {
    const WeaponSettings& row = settings.sim.weapons[weapon];
    if (weapon == Weapon::none) continue;
    if (name == "weapon_" + row.name || is_named(row.weapon_items, name))
      item = Item{weapon, false, row.item_ammo, items.weapon_respawn_ms};
    if (name == "ammo_" + row.name || is_named(row.ammo_items, name))
      item = Item{weapon, true, row.item_ammo, items.ammo_respawn_ms};
  }
  return item;
}

/// How much the player has gained; nothing when they have no use for it.
std::optional<int> use_item(const MatchState& match, const Item& item, Player& player) {
  const SimSettings& sim = match.settings.sim;
  PlayerState& state = player.state;
  int gain = 0;
  if (item.weapon == Weapon::none) {
    gain = heal(player, item.amount, health_cap(state, match.settings));
  } else if (!item.is_ammunition && !carries(state, item.weapon, sim)) {
    give_weapon(state, item.weapon, sim);
    return 0;
  } else if (carries(state, item.weapon, sim) ||
             (item.weapon == Weapon::grenade && has_ability(state, Ability::grenade, sim))) {
    gain = give_ammunition(state, item.weapon, item.amount, sim);
  }
  return gain > 0 ? std::optional(gain) : std::nullopt;
}

}  // namespace

std::optional<Item> item_of(const level::LevelEntity& entity, const MatchSettings& settings) {
  std::optional<Item> item = usual_item(entity.class_name, settings);
  if (!item) return item;
  if (const double amount = parse_number(entity.text("amount")).value_or(0); amount >= 1)
    item->amount = static_cast<int>(std::min<double>(amount, max_rounds));
  if (const double wait = parse_number(entity.text("wait")).value_or(0); wait > 0)
    item->respawn_ms = static_cast<int>(std::min(wait, 3600.0) * 1000);
  return item;
}

std::size_t count_items(const Arena& arena) {
  const MatchSettings settings{.sim = arena.sim};
  return std::ranges::count_if(arena.level.entities, [&](const level::LevelEntity& entity) {
    return usual_item(entity.class_name, settings).has_value();
  });
}

void add_level_items(MatchState& match) {
  // One that is further up was hung there, for a jump pad to reach.
  constexpr float floor_reach = 96;
  for (const level::LevelEntity& entity : match.arena->level.entities) {
    const std::optional<Item> item = item_of(entity, match.settings);
    if (!item || match.objects.all().size() >= max_level_items) continue;
    const Vec3 origin = entity.position;
    const Trace drop = match.arena->world.ray(origin + up, origin - up * floor_reach);
    match.objects.add({.role = Object::Role::item,
                       .position = drop.hit() && !drop.started_solid ? drop.end : origin,
                       .item = *item});
  }
}

void offer_item(MatchState& match, Object& object, Player& player) {
  Item& item = object.item;
  if (!player.is_alive() || match.tick < item.back_at) return;
  const std::optional<int> gain = use_item(match, item, player);
  if (!gain) return;
  if (item.weapon != Weapon::none) player.count(Intervention::inventory);
  item.back_at = std::max(match.after(item.respawn_ms), match.tick + 1);
  match.emit({.type = EventType::item_taken,
              .actor = player.slot(),
              .target = object.id,
              .value = *gain,
              .position = object.position,
              .weapon = item.weapon});
}

}  // namespace tallyho::game
