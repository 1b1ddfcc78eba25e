#include "server/bots/bot.hpp"

#include <gtest/gtest.h>

#include "server/bots/bot_settings.hpp"

namespace tallyho::bots {
namespace {

/// A walled field with no animals, so that there is nothing to do but fight.
class Field {
 public:
  explicit Field(const std::vector<Brush>& cover = {})
      : match(endless(), arena_with(cover), 1, 0, game::AnimalSpawns{}),
        router_(match.arena()->nav_graph()) {}

  void add_bot(Team team, int skill) {
    const auto slot = static_cast<Slot>(match.players().size());
    match.join(slot, {"bot", team});
    bots_.emplace_back(slot, bot_ai::BotController(slot, false, skill_at(skill)));
  }

  /// Returns the first bot's input.
  Input tick() {
    std::vector<game::UserCommand> inputs;
    inputs.reserve(bots_.size());
    for (Bot& bot : bots_) inputs.push_back(bot.next_command(match, router_));
    match.step(inputs);
    match.clear_events();
    return inputs.front().input;
  }

  /// How long the bot in slot 0 takes to fire at a person in slot 1, with both held in place. It
  /// starts out facing along +X.
  std::optional<int> ticks_to_fire(Vec3 bot, Vec3 person, int limit) {
    for (int ticks = 0; ticks < limit; ++ticks) {
      // Placing turns a player to +X, so this is only for a bot that needs no turn.
      match.place(0, bot, {}, 100);
      match.place(1, person, {}, 100);
      if (tick().holds(Button::fire)) return ticks;
    }
    return std::nullopt;
  }

  game::Match match;

 private:
  static game::MatchSettings endless() {
    game::MatchSettings settings;
    settings.match.score_limit = 100000;
    settings.combat.respawn_ms = 1000;
    return settings;
  }

  static std::shared_ptr<const game::Arena> arena_with(std::vector<Brush> solids) {
    solids.push_back({{{-816, -816, -16}, {816, 816, 0}}});
    for (const float at : {-816.0F, 800.0F}) {
      solids.push_back({{{at, -816, 0}, {at + 16, 816, 2000}}});
      solids.push_back({{{-816, at, 0}, {816, at + 16, 2000}}});
    }
    return game::prepare_arena({.geometry = {.solids = std::move(solids)},
                                .bounds = Box{}.grown(2000),
                                .spawns = {{{{-600, 0, 0}}}, {{{600, 0, 0}}}}},
                               {});
  }

  nav::Router router_;
  std::vector<Bot> bots_;
};

std::optional<int> ticks_to_fire_at(Vec3 person, int skill, const std::vector<Brush>& cover = {}) {
  Field field(cover);
  field.add_bot(Team::red, skill);
  field.match.join(1, {"person", Team::blue});
  return field.ticks_to_fire({}, person, 5 * 64);
}

TEST(BotSkill, EachLevelBeatsTheOneBelow) {
  for (int skill = 2; skill <= max_skill; ++skill) {
    Field field;
    for (int pair = 0; pair < 3; ++pair) {
      field.add_bot(Team::red, skill - 1);
      field.add_bot(Team::blue, skill);
    }
    for (int tick = 0; tick < 120 * 64; ++tick) field.tick();
    EXPECT_GT(field.match.team_score(Team::blue), field.match.team_score(Team::red)) << skill;
  }
}

TEST(BotSkill, NoneFiresBeforeItsReactionTime) {
  for (int skill = 1; skill <= max_skill; ++skill) {
    EXPECT_GE(ticks_to_fire_at({300, 0, 0}, skill).value_or(0),
              to_ticks(skill_at(skill).reaction_ms, 64) - 1)
        << skill;
  }
}

TEST(BotSkill, NoneTurnsFasterThanItsRate) {
  Field field;
  field.add_bot(Team::red, 1);
  field.add_bot(Team::blue, 1);
  int fastest = 0;
  for (int tick = 0; tick < 10 * 64; ++tick) {
    const Angle before = field.match.player(0)->state.yaw;
    fastest = std::max(fastest, std::abs(wrap_angle(field.tick().yaw - before)));
  }
  EXPECT_EQ(fastest, from_degrees(skill_at(1).turn_rate.value_or(0) / 64));
}

TEST(BotSight, NobodyIsShotAtThroughAWall) {
  // Near enough to be heard.
  const Vec3 person{150, 0, 0};
  EXPECT_TRUE(ticks_to_fire_at(person, max_skill));
  EXPECT_FALSE(ticks_to_fire_at(person, max_skill, {{{{64, -200, 0}, {80, 200, 200}}}}));
}

TEST(BotSight, FireStopsOnceTheTargetIsBehindCover) {
  const Brush wall{{{200, 40, 0}, {216, 400, 200}}};
  Field field({wall});
  field.add_bot(Team::red, max_skill);
  field.match.join(1, {"person", Team::blue});
  ASSERT_TRUE(field.ticks_to_fire({}, {600, 80, 0}, 5 * 64));
  // A bot sees the world as the last step left it.
  field.ticks_to_fire({}, {600, 150, 0}, 1);
  EXPECT_FALSE(field.ticks_to_fire({}, {600, 150, 0}, 64));
}

TEST(BotSight, AQuietEnemyBehindItGoesUnnoticed) {
  const auto moves_with = [](Vec3 person) {
    Field field;
    field.add_bot(Team::red, max_skill);
    field.match.join(1, {"person", Team::blue});
    std::vector<Input> inputs;
    for (int tick = 0; tick < 64; ++tick) {
      field.match.place(0, {}, {}, 100);
      field.match.place(1, person, {}, 100);
      if (tick == 0) field.match.step({});
      inputs.push_back(field.tick());
    }
    return inputs;
  };
  EXPECT_EQ(moves_with({-400, 100, 0}), moves_with({-400, -100, 0}));
  EXPECT_NE(moves_with({400, 100, 0}), moves_with({400, -100, 0}));
}

}  // namespace
}  // namespace tallyho::bots
