#include "shared/sim/movement/tables.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho {
namespace {

/// The whole arc is swept, a tick at a time, before a vault starts.
constexpr Range<int> vault_time{100, 5000};
constexpr Range<int> damages{0, 1000};
constexpr Range<float> launch_speeds{0, 3500};
constexpr Range<float> distances{0, 131072};
constexpr Range<float> speed_factors{0.1F, 4};

// ---- Settings that name rows ----

template <typename Id, typename Row>
Result<std::vector<Id>> parse_rows(const Table<Id, Row>& rows, std::string_view text) {
  std::vector<Id> ids;
  for (const std::string_view name : split(text, ",")) {
    const Result<Id> id = rows.find(name);
    if (!id) return Failure(id.error());
    if (std::ranges::count(ids, *id) == 0) ids.push_back(*id);
  }
  return ids;
}

template <typename Id, typename Row>
std::string print_rows(const Table<Id, Row>& rows, const auto& ids, const auto& is_wanted) {
  std::string text;
  for (const Id id : ids) {
    if (is_wanted(id)) text.append(text.empty() ? "" : ",").append(rows.name_of(id));
  }
  return text;
}

Result<AbilitySet> parse_ability_set(const AbilityTable& rows, std::string_view text) {
  const auto is_all = [](std::string_view name) { return equal_ignoring_case(name, "all"); };
  if (std::ranges::any_of(split(text, ","), is_all)) return AbilitySet::all();
  return parse_rows(rows, text).map([](const std::vector<Ability>& abilities) {
    AbilitySet set;
    for (const Ability ability : abilities) set.insert(ability);
    return set;
  });
}

void add_ability_set(SettingTable& table, std::string key, AbilitySet& set,
                     const AbilityTable& rows, std::string help) {
  table.add({std::move(key), std::move(help), "names of abilities, or all", SettingType::list,
             [&](std::string_view text) { return assign_to(set, parse_ability_set(rows, text)); },
             [&]() -> std::string {
               if (set == AbilitySet::all()) return "all";
               return print_rows(rows, rows.ids(), [&](Ability id) { return set.contains(id); });
             }});
}

// ---- The rows ----

void describe_effect(SettingTable& table, const std::string& key, AbilityEffect& effect,
                     const SkillTable& skills) {
  table.add_choice(key + "when", effect.when, "Where the player must be to fire it.");
  table.add(key + "push", effect.push, any_speed,
            "The level speed that it sets, along the move axes or else the view, in units a "
            "second. There is no speed limit while it runs.");
  table.add(key + "lift", effect.lift, any_speed, "The upward speed that it sets.");
  table.add(key + "speed_factor", effect.speed_factor, speed_factors,
            "Scales running speed and the speed limit while it runs.");
  table.add(key + "while_held", effect.while_held, "Whether letting go of its button ends it.");
  table.add({key + "skill", "The skill that `skill_level` is of.", "", SettingType::text,
             [&](std::string_view text) { return assign_to(effect.skill, skills.find(text)); },
             [&] { return skills[effect.skill].name; }});
  table.add(key + "skill_level", effect.skill_level, {0, max_skill_levels},
            "The level from which a player has it.");
}

void describe_row(SettingTable& table, SimSettings& settings, Ability ability) {
  // Walking never fires, so it has no row: it can only be blocked, or left out of a class.
  if (ability == Ability::walk) return;
  AbilitySettings& row = settings.abilities[ability];
  WeaponSettings* weapon = nullptr;
  if (ability == Ability::rifle) weapon = &settings.weapons[Weapon::rifle];
  if (ability == Ability::grenade) weapon = &settings.weapons[Weapon::grenade];

  const std::string key = "abilities." + row.name + ".";
  table.add_choice(key + "button", row.button, "The button that fires it.");
  table.add(key + "uses", row.uses, {unlimited_uses, 255},
            "How often it fires before it needs a refill; -1 for no limit.");
  table.add(key + "duration_ms", row.duration_ms, ability == Ability::vault ? vault_time : any_time,
            "How long it runs.");
  table.add(key + "cooldown_ms", weapon != nullptr ? weapon->cooldown_ms : row.cooldown_ms,
            any_time, "How long it rests after it has run.");
  table.add(key + "wait_ms", row.wait_ms, any_time,
            "How long those that it blocks must wait, or for its duration if that is longer.");
  add_ability_set(table, key + "blocks", row.blocks, settings.abilities,
                  "The abilities that must wait after it fires.");
  table.add(key + "refill_on_landing", row.refill_on_landing,
            "Whether touching the ground restores its uses and clears its wait and cooldown.");
  table.add(key + "repeat", weapon != nullptr ? weapon->repeat : row.repeat,
            "Whether it keeps firing while its button is held.");
  if (!is_known(ability)) describe_effect(table, key, row.effect, settings.skills);
}

void describe_harm(SettingTable& table, const std::string& key, WeaponSettings& row) {
  table.add_choice(key + "kind", row.kind, "Whether it hits at once, or launches something.");
  table.add(key + "damage", row.damage, damages, "The health that each pellet takes as it hits.");
  table.add(key + "pellets", row.pellets, {1, max_pellets}, "The rays or projectiles of one shot.");
  table.add(key + "spread", row.spread, {0, 45}, "The most that a pellet strays, in degrees.");
  table.add(key + "range", row.range, {1, distances.max}, "How far a ray goes, in units.");
  table.add(key + "falloff_start", row.falloff_start, distances,
            "The distance from which `damage` falls, in units.");
  table.add(key + "falloff_end", row.falloff_end, distances, "Where it stops falling.");
  table.add(key + "falloff_factor", row.falloff_factor, {0, 1}, "The share that is left there.");
  table.add(key + "splash_damage", row.splash_damage, damages,
            "The health that its blast takes at the centre.");
  table.add(key + "splash_radius", row.splash_radius, {1, 4096},
            "The distance in units at which the blast has faded to nothing.");
  table.add(key + "knockback", row.knockback, launch_speeds,
            "The speed that a blast gives at its centre; with no blast, that a whole shot gives.");
}

void describe_projectile(SettingTable& table, const std::string& key, ProjectileSettings& row) {
  table.add(key + "speed", row.speed, launch_speeds, "A projectile's, in units a second.");
  table.add(key + "lift", row.lift, launch_speeds, "The upward speed added to that.");
  table.add(key + "fuse_ms", row.fuse_ms, {0, 3600000}, "How long until it goes off by itself.");
  table.add(key + "bounces", row.bounces,
            "Whether it is a rigid body that waits for its fuse, or goes off at a touch.");
  table.add(key + "gravity_factor", row.gravity_factor, {0, 4},
            "The share of gravity that acts on one that does not bounce.");
  describe_body(table, key, row.body);
}

void describe_row(SettingTable& table, SimSettings& settings, Weapon weapon) {
  if (weapon == Weapon::none) return;
  WeaponSettings& row = settings.weapons[weapon];
  const std::string key = "weapons." + row.name + ".";
  describe_harm(table, key, row);
  describe_projectile(table, key, row.projectile);
  table.add(key + "cooldown_ms", row.cooldown_ms, any_time, "The time from one shot to the next.");
  table.add(key + "repeat", row.repeat, "Whether it keeps firing while its button is held.");
  table.add(key + "switch_ms", row.switch_ms, any_time, "How long it takes to draw.");
  table.add(key + "magazine", row.magazine, {0, 255}, "Shots between reloads; 0 never reloads.");
  table.add(key + "reload_ms", row.reload_ms, any_time, "How long a reload takes.");
  table.add(key + "spare_ammo", row.spare_ammo, {unlimited_ammo, max_rounds},
            "The shots that it comes with, besides its magazine; -1 for no limit.");
  table.add(key + "max_spare_ammo", row.max_spare_ammo, {0, max_rounds},
            "The most that items can raise those to.");
  table.add(key + "item_ammo", row.item_ammo, {0, max_rounds}, "The shots that an item gives.");
  table.add(key + "weapon_items", row.weapon_items,
            "The classes of a level's entities that give it, besides weapon_NAME.");
  table.add(key + "ammo_items", row.ammo_items, "Those that give ammunition, besides ammo_NAME.");
  if (weapon != Weapon::rifle && weapon != Weapon::grenade) return;
  for (const char* field : {"cooldown_ms", "repeat"})
    table.mark_alias(key + field, "abilities." + row.name + "." + field);
}

void describe_row(SettingTable& table, SimSettings& settings, PlayerClass player_class) {
  ClassSettings& row = settings.classes[player_class];
  const WeaponTable& weapons = settings.weapons;
  const std::string key = "classes." + row.name + ".";
  add_ability_set(table, key + "abilities", row.abilities, settings.abilities,
                  "The abilities that the class has.");
  if (settings.version < 2) return;
  const auto parse = [&](std::string_view text) {
    Result<> parsed = assign_to(row.weapons, parse_rows(weapons, text));
    std::erase(row.weapons, Weapon::none);
    return parsed;
  };
  table.add({key + "weapons",
             "What it carries, with the first in hand. With none, it has the rifle if its "
             "abilities name that.",
             "names of weapons", SettingType::list, parse,
             [&] { return print_rows(weapons, row.weapons, [](Weapon) { return true; }); }});
  table.add(key + "speed_factor", row.speed_factor, speed_factors,
            "Scales running speed and the speed limit.");
  table.add(key + "max_health", row.max_health, {0, 200},
            "The health that it spawns with; 0 for `combat.max_health`.");
}

void describe_row(SettingTable& table, SimSettings& settings, Skill skill) {
  SkillSettings& row = settings.skills[skill];
  const std::string key = "skills." + row.name + ".";
  table.add({key + "title", "What players see it called.", "up to 32 bytes", SettingType::text,
             [&row](std::string_view text) {
               return assign_to<std::string>(row.title, plain_line(text, 32));
             },
             [&row] { return row.title; }});
  table.add(key + "level_xp", row.level_xp, {1, 1000000}, max_skill_levels,
            "The XP that each level takes.");
  table.add(key + "kill_xp", row.kill_xp, {0, 1000}, "The XP for a kill.");
  constexpr std::array<std::string_view, count_of<Stat>> scaled{
      "running speed",      "the health of a spawn", "the damage that weapons do",
      "weapons' cooldowns", "the time of a reload",  "weapons' spread"};
  for (std::size_t stat = 0; stat < count_of<Stat>; ++stat) {
    table.add(fmt::format("{}{}_factors", key, names_of(Stat{})[stat]), row.factors[stat],
              speed_factors, max_skill_levels,
              fmt::format("What each level scales {} by. The last holds on.", scaled[stat]));
  }
}

// ---- The tables ----

bool is_row_name(std::string_view name) {
  return !name.empty() && name.size() <= max_row_name_bytes && name != "all" && name[0] >= 'a' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

template <typename Id, typename Row>
void describe_table(SettingTable& table, SimSettings& settings, const char* section,
                    Table<Id, Row>& rows, std::size_t most) {
  for (const Id id : rows.ids()) describe_row(table, settings, id);
  if (settings.version < 2) return;
  table.add_open_section(section, [&, most](SettingTable& to, std::string_view key) -> Result<> {
    const std::string_view name = key.substr(0, key.find('.'));
    if (name == key || rows.find(name)) return {};
    if (!is_row_name(name)) {
      return input_failure(
          fmt::format("a name is up to {} letters, digits and underscores, starts with a letter, "
                      "and is not all",
                      max_row_name_bytes));
    }
    if (rows.size() == most)
      return input_failure(fmt::format("a config may add only {}", most - count_of<Id>));
    describe_row(to, settings, rows.add(name));
    return {};
  });
}

/// A slip in a built-in row's name makes a new row, which then does nothing.
template <typename Id, typename Row>
Result<> check_spelling(const char* section, const Table<Id, Row>& rows, const auto& is_in_class) {
  for (const Id id : rows.added_ids()) {
    for (const std::string_view built_in : names_of(Id{})) {
      const std::string_view name = rows.name_of(id);
      if (name.size() > built_in.size() + 1 || is_in_class(id)) continue;
      if (edit_distance(name, built_in) > (built_in.size() > 3 ? 2U : 1U)) continue;
      return input_failure(fmt::format("{}.{}: no class has it; did you mean {}.{}?", section, name,
                                       section, built_in));
    }
  }
  return {};
}

bool is_any_class(const ClassTable& classes, const auto& predicate) {
  for (const PlayerClass id : classes.ids()) {
    if (predicate(classes[id])) return true;
  }
  return false;
}

Result<> check_weapon(const WeaponSettings& row) {
  if (row.falloff_factor < 1 && row.falloff_end < row.falloff_start)
    return input_failure(fmt::format("weapons.{}.falloff_end: is before falloff_start", row.name));
  return {};
}

bool is_plain(const WeaponSettings& row, WeaponKind kind) {
  return row.kind == kind && row.magazine == 0 && row.spare_ammo == unlimited_ammo;
}

}  // namespace

AbilityTable default_abilities() {
  using enum Ability;
  AbilityTable table;
  const auto set = [&table](Ability ability, AbilitySettings row) {
    row.name = table[ability].name;
    table[ability] = std::move(row);
  };
  set(vault, {.button = Button::jump, .duration_ms = 500, .blocks = AbilitySet::all()});
  set(wall_jump, {.button = Button::jump,
                  .wait_ms = 250,
                  .blocks = {walk, jump, wall_jump},
                  .refill_on_landing = true});
  set(jump, {.button = Button::jump,
             .uses = 3,
             .wait_ms = 250,
             .blocks = {jump, wall_jump},
             .refill_on_landing = true});
  set(fly, {.button = Button::fly,
            .duration_ms = 5000,
            .cooldown_ms = 5000,
            .wait_ms = 250,
            .blocks = {jump, wall_jump},
            .refill_on_landing = true});
  set(rifle, {.button = Button::fire});
  set(grenade, {.button = Button::special});
  set(pack, {.button = Button::special, .cooldown_ms = 500});
  set(revive, {.button = Button::revive, .cooldown_ms = 500});
  return table;
}

WeaponTable default_weapons() {
  WeaponTable table;
  const auto set = [&table](Weapon weapon, WeaponSettings row) {
    row.name = table[weapon].name;
    table[weapon] = std::move(row);
  };
  set(Weapon::rifle, {.damage = 15, .cooldown_ms = 125});
  set(Weapon::grenade, {.kind = WeaponKind::projectile,
                        .damage = 0,
                        .splash_damage = 80,
                        .splash_radius = 250,
                        .knockback = 700,
                        .projectile = {.speed = 600, .lift = 150, .fuse_ms = 2000, .bounces = true},
                        .cooldown_ms = 3000,
                        .repeat = false});
  set(Weapon::shotgun, {.damage = 9,
                        .pellets = 10,
                        .spread = 5,
                        .range = 2048,
                        .falloff_start = 256,
                        .falloff_end = 1024,
                        .falloff_factor = 0.3F,
                        .cooldown_ms = 700,
                        .magazine = 4,
                        .spare_ammo = 16,
                        .max_spare_ammo = 40,
                        .item_ammo = 8,
                        .weapon_items = {"weapon_supershotgun"},
                        .ammo_items = {"ammo_shells", "ammo_buckshot", "item_shells"}});
  set(Weapon::rocket_launcher, {.kind = WeaponKind::projectile,
                                .damage = 20,
                                .splash_damage = 70,
                                .splash_radius = 150,
                                .knockback = 600,
                                .cooldown_ms = 800,
                                .magazine = 3,
                                .reload_ms = 2000,
                                .spare_ammo = 6,
                                .max_spare_ammo = 18,
                                .item_ammo = 3,
                                .weapon_items = {"weapon_rocketlauncher", "weapon_rpg"},
                                .ammo_items = {"ammo_rockets", "ammo_rpgclip", "item_rockets"}});
  return table;
}

ClassTable default_classes() {
  ClassTable table;
  table[PlayerClass::soldier].abilities.insert(Ability::grenade);
  table[PlayerClass::medic].abilities.insert(Ability::pack);
  table[PlayerClass::medic].abilities.insert(Ability::revive);
  return table;
}

SkillTable default_skills() {
  SkillTable table;
  table[Skill::first_aid].title = "First Aid";
  return table;
}

void describe_body(SettingTable& table, const std::string& prefix, BodySettings& body) {
  table.add(prefix + "size", body.size, {4, 28},
            "The edge of its box, in units. The largest still fits wherever a player does.");
  table.add(prefix + "bounce", body.bounce, {0, 0.9F},
            "The share of its speed into a surface that it comes off with.");
  table.add(prefix + "friction", body.friction, {0, 3},
            "Its grip. It slides down slopes whose gradient is over this.");
}

void describe_tables(SettingTable& table, SimSettings& settings) {
  // Before any is described, as the settings of one table are bound to the rows of another too.
  settings.abilities.reserve(max_abilities);
  settings.classes.reserve(max_classes);
  settings.weapons.reserve(max_weapons);
  settings.skills.reserve(max_skills);
  describe_table(table, settings, "abilities", settings.abilities, max_abilities);
  describe_table(table, settings, "classes", settings.classes, max_classes);
  if (settings.version < 2) return;
  describe_table(table, settings, "weapons", settings.weapons, max_weapons);
  describe_table(table, settings, "skills", settings.skills, max_skills);
}

Result<> check_tables(const SimSettings& settings) {
  for (const Weapon weapon : settings.weapons.ids()) {
    if (Result<> checked = check_weapon(settings.weapons[weapon]); !checked) return checked;
  }
  const auto has_ability = [&](Ability id) {
    return is_any_class(settings.classes,
                        [id](const ClassSettings& row) { return row.abilities.contains(id); });
  };
  const auto has_weapon = [&](Weapon id) {
    return is_any_class(settings.classes, [id](const ClassSettings& row) {
      return std::ranges::count(row.weapons, id) > 0;
    });
  };
  return check_spelling("abilities", settings.abilities, has_ability).and_then([&] {
    return check_spelling("weapons", settings.weapons, has_weapon);
  });
}

std::string first_key_beyond_simulation_1(const SimSettings& settings) {
  for (const Ability id : settings.abilities.ids()) {
    const AbilitySettings& row = settings.abilities[id];
    if (!is_known(id) || (id != Ability::walk && row.button > Button::use))
      return "abilities." + row.name;
  }
  for (const PlayerClass id : settings.classes.ids()) {
    const ClassSettings& row = settings.classes[id];
    const bool is_armed_as_ever =
        row.weapons.empty() ||
        (row.weapons == std::vector{Weapon::rifle} && row.abilities.contains(Ability::rifle));
    if (!is_known(id) || !is_armed_as_ever || row.speed_factor != 1) return "classes." + row.name;
  }
  for (const Skill id : settings.skills.ids()) {
    const auto& factors = settings.skills[id].factors;
    if (!is_known(id) || !factors[index_of(Stat::speed)].empty() ||
        !factors[index_of(Stat::cooldown)].empty()) {
      return "skills." + settings.skills[id].name;
    }
  }
  if (!is_plain(settings.weapons[Weapon::rifle], WeaponKind::hitscan)) return "weapons.rifle";
  return is_plain(settings.weapons[Weapon::grenade], WeaponKind::projectile) ? ""
                                                                             : "weapons.grenade";
}

}  // namespace tallyho
