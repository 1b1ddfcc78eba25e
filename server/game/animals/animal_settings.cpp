#include "server/game/animals/animal_settings.hpp"

#include "shared/sim/match/entity.hpp"

namespace tallyho::game {
namespace {

constexpr int hour_ms = 3600000;
constexpr Range<float> animal_speeds{0, 1000};

void describe_fox(SettingTable& table, FoxSettings& fox) {
  table.add("animals.fox_harmless_ms", fox.harmless_ms, {0, hour_ms},
            "How long a new fox only wanders, in milliseconds.");
  table.add("animals.fox_hunt_retry_ms", fox.hunt_retry_ms, {1, hour_ms},
            "Milliseconds between tries to begin a hunt while the fox is in the air.");
  table.add("animals.fox_hunt_delay_ms", fox.hunt_delay_ms, {1, hour_ms},
            "Milliseconds of wandering after a hunt, or after being put down. When it is short, a "
            "fox that drops a chicken snatches it straight back.");
  table.add("animals.fox_think_ms", fox.think_ms, {1, 10000},
            "Milliseconds between a running fox's decisions. Shorter costs more CPU; longer makes "
            "it run to where its prey was.");
  table.add("animals.fox_stuck_check_ms", fox.stuck_check_ms, {1, hour_ms},
            "Milliseconds between checks that a running fox is getting somewhere.");
  table.add("animals.fox_stuck_distance", fox.stuck_distance, {0, 10000},
            "Units that a fox must move between checks. If its speed cannot cover this, every "
            "hunt fails.");
  table.add("animals.fox_pass_over_ms", fox.pass_over_ms, {0, hour_ms},
            "How long a fox ignores a chicken that it could not reach, in milliseconds.");
  table.add("animals.fox_sense_range", fox.sense_range, {0, 200000},
            "How far a fox senses chickens, through walls, in units.");
  table.add("animals.fox_catch_range", fox.catch_range, {24, 256},
            "How near a fox must come to its prey or its den, in units.");
  table.add("animals.fox_wander_speed", fox.wander_speed, animal_speeds,
            "Units a second while wandering. At 0 a fox stands until it hunts.");
  table.add("animals.fox_hunt_speed", fox.hunt_speed, animal_speeds,
            "Units a second while hunting.");
  table.add("animals.fox_carry_speed", fox.carry_speed, animal_speeds,
            "Units a second with a chicken. Over movement.speed, players cannot run a fox down.");
}

void describe_chicken(SettingTable& table, ChickenSettings& chicken) {
  table.add("animals.chicken_first_stage_ms", chicken.first_stage_ms, {1, hour_ms},
            "Length of a chicken's first stage of life, in milliseconds.");
  table.add("animals.chicken_second_stage_ms", chicken.second_stage_ms, {0, hour_ms},
            "Length of the second stage, in milliseconds.");
  table.add("animals.chicken_third_stage_ms", chicken.third_stage_ms, {0, hour_ms},
            "Length of the third stage, in milliseconds. Foxes do not choose a chicken this old; "
            "afterwards it leaves and is replaced.");
  table.add("animals.chicken_speed", chicken.speed, animal_speeds,
            "Units a second. At 0 chickens stand still.");
}

}  // namespace

void describe(SettingTable& table, AnimalSettings& settings) {
  table.add("animals.foxes", settings.foxes, {0, first_chicken_id - first_fox_id},
            "How many foxes there are. The level marks only where they appear.");
  table.add("animals.chickens", settings.chickens, {0, first_object_id - first_chicken_id},
            "How many chickens there are. The level marks only where they appear.");
  table.add("animals.delivery_score", settings.delivery_score, {0, 1000},
            "Score for carrying a chicken into one's own coop.");
  table.add("animals.reach", settings.reach, {1, 512},
            "How far from a player an animal can be picked up, in units.");
  table.add("animals.rest_ms", settings.rest_ms, {0, hour_ms},
            "The average pause between a wandering animal's strolls, in milliseconds. A resting "
            "animal costs no bandwidth.");
  table.add("animals.path_searches_per_tick", settings.path_searches_per_tick, {1, 4096},
            "Foxes beyond this many wait their turn for a path. More makes the worst tick longer.");
  describe_fox(table, settings.fox);
  describe_chicken(table, settings.chicken);
}

}  // namespace tallyho::game
