#include "shared/bot_ai/bot_controller.hpp"

#include <gtest/gtest.h>

#include "server/game/match.hpp"
#include "server/level/load.hpp"
#include "tests/support/files.hpp"

namespace tallyho::bot_ai {
namespace {

/// Bots in the real match, with no network between.
class BotMatch {
 public:
  BotMatch(level::Level level, const std::optional<game::AnimalSpawns>& spawns = std::nullopt)
      : arena_(game::prepare_arena(std::move(level), settings_)),
        router_(arena_->nav_graph()),
        match_(settings_, arena_, 1, 0, spawns) {}

  void add_bot(Team team, PlayerClass player_class, bool herder) {
    match_.join(static_cast<Slot>(controllers_.size()), {"bot", team, player_class});
    controllers_.emplace_back(controllers_.size(), herder);
  }

  /// Stops early at the scoreboard.
  void play(int seconds) {
    for (int tick = 0; tick < seconds * 64 && match_.phase() != Phase::scoreboard; ++tick) {
      std::vector<game::UserCommand> commands;
      for (const game::Player& player : match_.players()) {
        const Perception perception{player.slot(),       player.team(),    player.health,
                                    player.state,        settings_.sim,    match_.world(),
                                    arena_->level.coops, match_.entities()};
        commands.push_back(
            {player.slot(), controllers_[player.slot()].decide(perception, router_)});
      }
      match_.step(commands);
    }
  }

  std::ptrdiff_t count(EventType type, std::optional<Team> team = std::nullopt) const {
    return std::ranges::count_if(match_.events(), [&](const Event& event) {
      return event.type == type && event.team == team.value_or(event.team);
    });
  }

  Phase phase() const { return match_.phase(); }

 private:
  /// It ends by time, so that quick herders leave the foxes and medics their turn.
  game::MatchSettings settings_{.match = {.time_limit_ms = 150000, .score_limit = 100000}};
  std::shared_ptr<const game::Arena> arena_;
  nav::Router router_;
  game::Match match_;
  std::vector<BotController> controllers_;
};

void expect_a_whole_game(level::Level level) {
  BotMatch bout(std::move(level));
  for (int pair = 0; pair < 8; ++pair) {
    for (const Team team : {Team::red, Team::blue}) {
      bout.add_bot(team, pair % 2 == 1 ? PlayerClass::medic : PlayerClass::soldier, pair % 4 == 0);
    }
  }
  bout.play(300);
  EXPECT_EQ(bout.phase(), Phase::scoreboard);
  EXPECT_GT(bout.count(EventType::chicken_delivered, Team::red), 0);
  EXPECT_GT(bout.count(EventType::chicken_delivered, Team::blue), 0);
  using enum EventType;
  for (const EventType type :
       {chicken_lost, killed, grenade_thrown, pack_credited, revived, level_up}) {
    EXPECT_GT(bout.count(type), 0) << name_of(type);
  }
}

TEST(PlayBots, PlayAWholeGameOnTheFarm) { expect_a_whole_game(level::load_level("farm")); }

TEST(PlayBots, PlayAWholeGameOnADeathmatchLevel) {
  OUTSIDE_FILE_OR_SKIP(path, "maps/librequake_lqdm2.map");
  expect_a_whole_game(level::load_level(path));
}

/// One red bot, with its coop behind it, and one chicken.
std::ptrdiff_t deliveries_with(Geometry geometry, Vec3 chicken) {
  geometry.solids.push_back({{{-600, -600, -16}, {600, 600, 0}}});
  BotMatch bout({.geometry = std::move(geometry),
                 .bounds = Box{}.grown(600),
                 .spawns = {{{{-300, 0, 0}}}},
                 .coops = {{Team::red, {{-560, -50, 0}, {-460, 50, 64}}}}},
                game::AnimalSpawns{.chickens = {{chicken}}});
  bout.add_bot(Team::red, PlayerClass::soldier, true);
  bout.play(20);
  return bout.count(EventType::chicken_delivered);
}

TEST(PlayBots, WalkRoundAWall) {
  EXPECT_EQ(deliveries_with({.solids = {{{{0, -400, 0}, {16, 600, 2000}}}}}, {300, 300, 0}), 1);
}

TEST(PlayBots, WalkRoundATeleporter) {
  const Teleporter back{.volume = {{{-100, -300, 0}, {-50, 300, 100}}},
                        .destination = {-300, 0, 0}};
  EXPECT_EQ(deliveries_with({.teleporters = {back}}, {300, 0, 0}), 1);
}

TEST(PlayBots, JumpOrFlyWhereTheNavmeshDoesNotLead) {
  for (const float height : {40.0F, 80.0F, 300.0F}) {
    const Brush tower{{{100, -100, 0}, {300, 100, height}}};
    EXPECT_EQ(deliveries_with({.solids = {tower}}, {200, 0, height}), 1) << height;
  }
}

TEST(PlayBots, ShootADoorThatOpensToNothingElse) {
  const auto deliveries = [](bool shootable) {
    return deliveries_with(
        {.solids = {{{{0, -600, 0}, {16, -48, 4000}}},
                    {{{0, 48, 0}, {16, 600, 4000}}},
                    {{{0, -48, 96}, {16, 48, 4000}}}},
         .actuators = {{.cycle = Cycle::stays, .travel_ms = 500, .shootable = shootable}},
         .movers = {{0, {{{{4, -48, 0}, {12, 48, 96}}}}, {{0, {}}, {500, {0, 0, 90}}}}}},
        {300, 0, 0});
  };
  EXPECT_EQ(deliveries(true), 1);
  EXPECT_EQ(deliveries(false), 0);
}

TEST(PlayBots, ClimbAFenceThatCutsTheLevelInTwo) {
  EXPECT_EQ(deliveries_with({.solids = {{{{0, -600, 0}, {8, 600, 40}}}}}, {300, 0, 0}), 1);
}

}  // namespace
}  // namespace tallyho::bot_ai
