// The settings of foxes and chickens.
#pragma once

#include "shared/util/setting_table.hpp"

namespace tallyho::game {

struct FoxSettings {
  int harmless_ms = 10000;
  int hunt_retry_ms = 1000;
  int hunt_delay_ms = 5000;
  int think_ms = 100;
  int stuck_check_ms = 1000;
  float stuck_distance = 16;
  int pass_over_ms = 30000;
  float sense_range = 9999;
  float catch_range = 32;
  float wander_speed = 90;
  float hunt_speed = 240;
  float carry_speed = 200;
};

struct ChickenSettings {
  int first_stage_ms = 40000;
  int second_stage_ms = 40000;
  int third_stage_ms = 10000;
  float speed = 60;
};

struct AnimalSettings {
  int foxes = 3;
  int chickens = 8;
  int delivery_score = 5;
  float reach = 64;
  int rest_ms = 3000;
  int path_searches_per_tick = 8;
  FoxSettings fox;
  ChickenSettings chicken;
};

void describe(SettingTable& table, AnimalSettings& settings);

}  // namespace tallyho::game
