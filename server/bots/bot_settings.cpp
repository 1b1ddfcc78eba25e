#include "server/bots/bot_settings.hpp"

#include <array>
#include <cassert>

namespace tallyho::bots {
namespace {

/// The same at every level, as people rely on medics of any skill.
constexpr float toss_stand_off = 64;

// clang-format off
constexpr std::array<bot_ai::Skill, max_skill> skills{{
    // reaction, aim lag, aim error, turn rate, range, fire, grenade, herding pause
    {900, 110, 0.22F, 150,  450, 0.25F, 0.03F, 30000},
    {600,  75, 0.16F, 240,  600, 0.35F, 0.08F, 20000},
    {400,  50, 0.11F, 360,  750, 0.50F, 0.10F, 12000},
    {250,  30, 0.07F, 540,  900, 0.70F, 0.12F,  5000},
    {150,  15, 0.03F, 720, 1200, 0.90F, 0.12F,     0},
}};
// clang-format on

}  // namespace

void describe(SettingTable& table, BotSettings& settings) {
  table.add("bots.fill", settings.fill, {0, max_bots},
            "The server's own bots keep the match at this many players, or at server.max_players "
            "if that is fewer. Spectators do not count.");
  table.add("bots.skill", settings.skill, {1, max_skill},
            "How well those bots shoot, and how keenly they fetch chickens. At 1 they seldom hit a "
            "player who moves; at 5 they seldom miss.");
}

bot_ai::Skill skill_at(int level) {
  assert(level >= 1 && level <= max_skill);
  bot_ai::Skill skill = skills[level - 1];
  skill.toss_stand_off = toss_stand_off;
  return skill;
}

}  // namespace tallyho::bots
