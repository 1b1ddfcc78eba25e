// The settings of the server's own bots.
#pragma once

#include "shared/bot_ai/skill.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::bots {

constexpr int max_bots = 128;
constexpr int max_skill = 5;

struct BotSettings {
  int fill = 0;
  int skill = 2;
};

void describe(SettingTable& table, BotSettings& settings);

/// `level` is from 1 to `max_skill`.
bot_ai::Skill skill_at(int level);

}  // namespace tallyho::bots
