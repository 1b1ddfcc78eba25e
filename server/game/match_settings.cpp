#include "server/game/match_settings.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "shared/sim/match/entity.hpp"

namespace tallyho::game {
namespace {

constexpr std::size_t first_levels = 4;
constexpr Range<int> up_to_an_hour{0, 3600000};
constexpr Range<int> health_amounts{0, 1000};
constexpr Range<int> rewards{0, 1000};
constexpr Range<float> throw_speeds{0, 3500};
constexpr Range<float> short_distances{0, 256};

void describe_combat(SettingTable& table, CombatSettings& combat) {
  // Health goes on the wire as one byte, which these limits and a medic's cap keep it within.
  table.add("combat.max_health", combat.max_health, {1, 200},
            "The health that a player spawns with, unless their class says otherwise.");
  table.add("combat.friendly_fire", combat.friendly_fire,
            "Whether shots and blasts hurt teammates. Killing one scores nothing.");
  table.add("combat.kill_score", combat.kill_score, rewards, "The score for a kill.");
  table.add("combat.respawn_ms", combat.respawn_ms, up_to_an_hour,
            "How long a player stays down, in milliseconds. Too short leaves no time to revive.");
  table.add("combat.fall_limit", combat.fall_limit, {0, 65536},
            "How many units below the level's lowest solid the world ends.");
  table.add("combat.slime_damage", combat.slime_damage, {0, 255},
            "Health lost four times a second for each of the feet, waist and eyes in slime.");
  table.add("combat.lava_damage", combat.lava_damage, {0, 255}, "The same, for lava.");
  table.add("combat.max_rewind_ms", combat.max_rewind_ms, {0, rewind_limit_ms},
            "How far in the past a shot may be judged, in milliseconds. Players whose latency is "
            "over this must aim ahead.");
}

/// The first release had these keys where the weapons now have rows. Simulation 1 has no others.
void describe_first_weapons(SettingTable& table, WeaponTable& weapons) {
  WeaponSettings& rifle = weapons[Weapon::rifle];
  WeaponSettings& grenade = weapons[Weapon::grenade];
  ProjectileSettings& thrown = grenade.projectile;
  table.add("combat.rifle_damage", rifle.damage, health_amounts, "The health that a hit takes.");
  table.add("combat.rifle_range", rifle.range, {1, 131072}, "How far a shot goes, in units.");
  describe_body(table, "combat.grenade_", thrown.body);
  table.add("combat.grenade_speed", thrown.speed, throw_speeds,
            "A grenade's speed along the thrower's view, in units a second.");
  table.add("combat.grenade_lift", thrown.lift, throw_speeds,
            "The upward speed added to that, in units a second.");
  table.add("combat.grenade_fuse_ms", thrown.fuse_ms, up_to_an_hour,
            "Milliseconds from the throw to the blast.");
  table.add("combat.blast_radius", grenade.splash_radius, {1, 4096},
            "The distance in units at which a grenade's blast has faded to nothing.");
  table.add("combat.blast_damage", grenade.splash_damage, health_amounts,
            "The health that it takes at its centre.");
  table.add("combat.blast_knockback", grenade.knockback, throw_speeds,
            "The speed that it gives at its centre, in units a second.");

  for (const std::string field : {"damage", "range"})
    table.mark_alias("weapons.rifle." + field, "combat.rifle_" + field);
  for (const std::string field : {"size", "bounce", "friction", "speed", "lift", "fuse_ms"})
    table.mark_alias("weapons.grenade." + field, "combat.grenade_" + field);
  table.mark_alias("weapons.grenade.splash_radius", "combat.blast_radius");
  table.mark_alias("weapons.grenade.splash_damage", "combat.blast_damage");
  table.mark_alias("weapons.grenade.knockback", "combat.blast_knockback");
}

/// The first release's keys for the four levels that First Aid has by default. Past the end of a
/// shorter table, each stands for a level that nobody reaches.
void describe_first_levels(SettingTable& table, std::vector<int>& level_xp) {
  static constexpr int never = 1000000;
  for (std::size_t level = 1; level <= first_levels; ++level) {
    const auto parse = [&level_xp, level](std::string_view text) {
      int xp = 0;
      SettingTable one;
      one.add("", xp, {1, never}, "");
      Result<> parsed = one.all().front().parse(text);
      if (!parsed || (xp == never && level > level_xp.size())) return parsed;
      level_xp.resize(std::max(level, level_xp.size()), never);
      level_xp[level - 1] = xp;
      return parsed;
    };
    table.add({fmt::format("medic.level_{}_xp", level),
               fmt::format("The XP that First Aid level {} takes.", level),
               fmt::format("1 to {}", never), SettingType::number, parse, [&level_xp, level] {
                 return std::to_string(level <= level_xp.size() ? level_xp[level - 1] : never);
               }});
  }
}

void describe_items(SettingTable& table, ItemSettings& items) {
  table.add("items.health_respawn_ms", items.health_respawn_ms, up_to_an_hour,
            "How long a health item stays away once it is taken, in a mode that has items.");
  table.add("items.ammo_respawn_ms", items.ammo_respawn_ms, up_to_an_hour,
            "The same, for ammunition.");
  table.add("items.weapon_respawn_ms", items.weapon_respawn_ms, up_to_an_hour,
            "The same, for a weapon.");
}

void describe_toss(SettingTable& table, TossSettings& toss) {
  table.add("medic.toss_max_pitch", toss.max_pitch, {0, 90},
            "How far up or down a pack can be aimed, in degrees.");
  table.add("medic.toss_speed", toss.speed, throw_speeds,
            "A pack's speed along its aim, in units a second.");
  table.add("medic.toss_min_lift", toss.min_lift, throw_speeds,
            "The least upward speed added to that, in units a second.");
  table.add("medic.toss_max_lift", toss.max_lift, throw_speeds,
            "The most upward speed added to that, in units a second.");
  table.add("medic.toss_distance", toss.distance, short_distances,
            "How many units ahead of the eye a pack starts.");
  table.add("medic.toss_box_size", toss.box_size, short_distances,
            "The edge of the box that is swept to find room for a pack, in units.");
  table.add("medic.toss_box_base", toss.box_base, short_distances,
            "How many units above the soles that box's base starts.");
  table.add("medic.toss_retry_distance", toss.retry_distance, short_distances,
            "How many units behind the thrower the box starts when it has no room at the thrower.");
}

void describe_pack(SettingTable& table, MedicSettings& medic) {
  describe_body(table, "medic.pack_", medic.pack);
  table.add("medic.pack_life_ms", medic.pack_life_ms, up_to_an_hour,
            "How long a pack can be picked up, in milliseconds.");
  table.add("medic.pack_sink_ms", medic.pack_sink_ms, up_to_an_hour,
            "How long it then takes to sink away, in milliseconds.");
  table.add(
      "medic.pack_thrower_wait_ms", medic.pack_thrower_wait_ms, up_to_an_hour,
      "Milliseconds before the thrower can pick it up. At 0, running medics catch their own.");
  table.add("medic.pack_reach", medic.pack_reach, short_distances,
            "The gap in units across which a player picks up a pack.");
  table.add("medic.pack_health", medic.pack_health, {1, 1000}, "The health that a pack gives.");
  table.add("medic.pack_xp", medic.pack_xp, rewards, "First Aid XP for each credited pack.");
  table.add("medic.pack_score", medic.pack_score, rewards, "The score for a pack that scores.");
  table.add("medic.packs_per_score", medic.packs_per_score, {1, 1000},
            "One credited pack in this many scores, starting with the first.");
  table.add(
      "medic.credit_self_inflicted", medic.credit_self_inflicted,
      "Whether treating harm that no enemy did earns credit. If so, two friends can farm XP.");
}

void describe_first_aid(SettingTable& table, MedicSettings& medic) {
  table.add("medic.revive_reach", medic.revive_reach, short_distances,
            "How near a medic must be to revive, in units from soles to soles.");
  table.add("medic.revive_health_percent", medic.revive_health_percent, {1, 100},
            "The share of max health that a revived player gets.");
  table.add("medic.full_revive_level", medic.full_revive_level, {0, 255},
            "The First Aid level from which a revive gives max health.");
  table.add("medic.revive_score", medic.revive_score, rewards, "The score for a revive.");
  table.add("medic.revive_xp", medic.revive_xp, rewards, "First Aid XP for a revive.");
  table.add("medic.health_cap_percent", medic.health_cap_percent, {100, 125},
            "The most health that a medic can have, as a share of max health, rounded down.");
  table.add("medic.regeneration_ms", medic.regeneration_ms, {1, up_to_an_hour.max},
            "Milliseconds between a medic's gains of health.");
  table.add("medic.regeneration", medic.regeneration, health_amounts,
            "The health gained each time, up to max health.");
  table.add("medic.regeneration_over_max", medic.regeneration_over_max, health_amounts,
            "The health gained each time from there to the medic's cap.");
}

void describe_play(SettingTable& table, PlaySettings& match) {
  table.add("match.time_limit_ms", match.time_limit_ms, {1, 24 * up_to_an_hour.max},
            "How long play lasts, in milliseconds.");
  table.add("match.score_limit", match.score_limit, {1, 1000000},
            "The team score that wins at once.");
  table.add("match.scoreboard_ms", match.scoreboard_ms, up_to_an_hour,
            "How long the scoreboard shows before the next map, in milliseconds.");
  table.add("match.free_change_ms", match.free_change_ms, up_to_an_hour,
            "For how many milliseconds after spawning a player who has not fought can change team "
            "or class without going down.");
  table.add("match.spawn_clearance", match.spawn_clearance, {0, 4096},
            "A spawn point with an enemy within this many units is used only when all are so.");
  table.add("match.max_bodies", match.max_bodies, {1, first_fox_id - first_body_id},
            "The most packs and projectiles at once. One more replaces the oldest pack, or else "
            "the oldest projectile.");
  table.add("match.chat_burst", match.chat_burst, {1, 100},
            "How many lines of chat a player may send at once.");
  table.add("match.chat_interval_ms", match.chat_interval_ms, up_to_an_hour,
            "After that, the milliseconds from one line to the next.");
  table.add("match.even_teams", match.even_teams,
            "Whether a new match moves the larger team's latest players to the other, until the "
            "two differ by one at most.");
}

}  // namespace

void describe(SettingTable& table, MatchSettings& settings) {
  describe(table, settings.sim);
  describe_combat(table, settings.combat);
  describe_first_weapons(table, settings.sim.weapons);
  describe_toss(table, settings.medic.toss);
  describe_pack(table, settings.medic);
  describe_first_aid(table, settings.medic);
  describe_first_levels(table, settings.sim.skills[Skill::first_aid].level_xp);
  describe_items(table, settings.items);
  describe_play(table, settings.match);
  describe(table, settings.animals);
}

bool matches_key(std::initializer_list<const char*> patterns, const std::string& key) {
  return std::ranges::any_of(
      patterns, [&](const char* pattern) { return fnmatch(pattern, key.c_str(), 0) == 0; });
}

TakesEffect takes_effect(const std::string& key) {
  if (key == "server.tick_rate") return TakesEffect::restart;
  const bool waits =
      // What is in the world could no longer fit where it is.
      matches_key({"movement.*hull_*", "combat.grenade_size", "medic.pack_size", "weapons.*.size"},
                  key) ||
      // A player's state is relative to these.
      matches_key({"classes.*.abilities", "classes.*.weapons", "weapons.*.magazine",
                   "weapons.*.spare_ammo", "skills.*.level_xp", "medic.level_*_xp"},
                  key) ||
      // A match is set up from these.
      matches_key({"weapons.*.kind", "weapons.*.bounces", "weapons.*_items", "animals.*",
                   "combat.max_rewind_ms", "match.max_bodies", "match.time_limit_ms"},
                  key);
  return waits ? TakesEffect::next_match : TakesEffect::now;
}

void mark_level_aliases(SettingTable& table, const MatchSettings& settings) {
  const std::string list = "skills.first_aid.level_xp";
  if (settings.sim.skills[Skill::first_aid].level_xp.size() == first_levels)
    return table.mark_alias(list, "medic.level_1_xp");
  for (std::size_t level = 1; level <= first_levels; ++level)
    table.mark_alias(fmt::format("medic.level_{}_xp", level), list);
}

}  // namespace tallyho::game
