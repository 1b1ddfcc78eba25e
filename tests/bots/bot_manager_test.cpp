#include "server/bots/bot_manager.hpp"

#include <set>

#include <gtest/gtest.h>

#include "server/level/load.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace tallyho::bots {
namespace {

constexpr int first_bot_slot = 8;

/// A match that is filled as the server fills it. People stand still.
class FilledMatch {
 public:
  explicit FilledMatch(int fill,
                       const std::string& map = test::project_file("tests/runtime/clinic.map"))
      : match({}, game::prepare_arena(level::load_level(map), {}), 1),
        bots({.fill = fill}, match, queue, first_bot_slot, bake_nav_graph(match.arena())) {
    tick();
  }

  void tick() {
    bots.update(is_anybody_on(match));
    for (const auto& command : std::exchange(queue, {})) EXPECT_TRUE(match.apply(command));
    inputs.clear();
    bots.add_inputs(inputs);
    match.step(inputs);
  }

  bool run_until(const std::function<bool()>& done, int seconds) {
    for (int i = 0; i < seconds * 64 && !done(); ++i) tick();
    return done();
  }

  void join(Slot slot, std::optional<Team> team = std::nullopt) {
    match.join(slot, {"person", team});
    tick();
  }

  /// Red's people and bots, and then blue's: "1+3 0+4".
  std::string sides() const {
    const auto count = [&](Team team, bool bot) {
      return std::to_string(std::ranges::count_if(match.players(), [&](const game::Player& one) {
        return one.team() == team && one.is_bot() == bot;
      }));
    };
    return count(Team::red, false) + "+" + count(Team::red, true) + " " + count(Team::blue, false) +
           "+" + count(Team::blue, true);
  }

  bool saw(EventType type, std::optional<Team> team = std::nullopt) const {
    return std::ranges::any_of(match.events(), [&](const Event& event) {
      return event.type == type && event.team == team.value_or(event.team);
    });
  }

  game::Match match;
  game::CommandQueue queue;
  BotManager bots;
  std::vector<game::UserCommand> inputs;
};

TEST(ServerBots, GiveWayToPeopleAndKeepTheTeamsEven) {
  FilledMatch bout(6);
  EXPECT_EQ(bout.sides(), "0+3 0+3");
  bout.join(0, Team::spectator);
  EXPECT_EQ(bout.sides(), "0+3 0+3");
  bout.join(1);
  EXPECT_EQ(bout.sides(), "1+2 0+3");
  bout.join(2);
  EXPECT_EQ(bout.sides(), "1+2 1+2") << "people who name no team are spread over both";
  bout.match.choose(2, Team::red, PlayerClass::medic);
  bout.tick();
  EXPECT_EQ(bout.sides(), "2+1 0+3");
  for (Slot slot = 3; slot < 5; ++slot) bout.join(slot, Team::red);
  EXPECT_EQ(bout.sides(), "4+0 0+2");
  for (Slot slot = 5; slot < 8; ++slot) bout.join(slot);
  EXPECT_EQ(bout.sides(), "4+0 3+0");
  for (Slot slot = 1; slot < 8; ++slot) bout.match.leave(slot);
  bout.tick();
  EXPECT_EQ(bout.sides(), "0+3 0+3");
}

TEST(ServerBots, AnOddOneStaysWhereItIs) {
  FilledMatch bout(3);
  bout.join(0, Team::blue);
  bout.join(1, Team::blue);
  bout.match.leave(1);
  bout.tick();
  const std::string sides = bout.sides();
  bout.match.clear_events();
  EXPECT_FALSE(bout.run_until([&] { return bout.saw(EventType::left); }, 1));
  EXPECT_EQ(bout.sides(), sides);
}

TEST(ServerBots, HaveNamesOfTheirOwnAndSlotsThatNoClientGets) {
  const FilledMatch bout(max_bots);
  std::set<std::string> names;
  for (const game::Player& player : bout.match.players()) {
    EXPECT_TRUE(player.standing.name.starts_with("Bot ") && player.slot() >= first_bot_slot);
    names.insert(player.standing.name);
  }
  EXPECT_EQ(names.size(), max_bots);

  game::CommandQueue commands;
  EXPECT_EQ(test::error_from([&] { BotManager({.fill = 5}, bout.match, commands, 1020, nullptr); }),
            "server.max_players and bots.fill add up to 1025, and 1024 is the most");
}

TEST(ServerBots, RestAndStartNoMatchWhileNobodyIsOn) {
  FilledMatch bout(4);
  EXPECT_FALSE(bout.run_until([&] { return !bout.inputs.empty(); }, 1));
  EXPECT_EQ(bout.match.phase(), Phase::warm_up);

  bout.join(0, Team::spectator);
  EXPECT_EQ(bout.inputs.size(), 4U);
  EXPECT_EQ(bout.match.phase(), Phase::play);

  bout.match.leave(0);
  bout.tick();
  EXPECT_TRUE(bout.inputs.empty());
}

TEST(ServerBots, WaitForAPersonToLoadTheNextLevel) {
  FilledMatch bout(4);
  bout.join(0);
  std::vector<Slot> waiting = bout.bots.slots();
  waiting.push_back(0);
  bout.match.change_arena(bout.match.arena(), waiting);
  bout.bots.change_level(bake_nav_graph(bout.match.arena()), {.fill = 4});
  EXPECT_FALSE(bout.run_until([&] { return bout.match.phase() != Phase::warm_up; }, 1));

  bout.match.ready(0);
  bout.tick();
  EXPECT_EQ(bout.inputs.size(), 3U);
  EXPECT_TRUE(std::ranges::all_of(bout.match.players(), &game::Player::is_alive));
}

TEST(ServerBots, PlayAWholeGameAndEarnNoCredit) {
  FilledMatch bout(8, "farm");
  bout.join(0, Team::spectator);
  ASSERT_TRUE(bout.run_until([&] { return bout.match.phase() == Phase::scoreboard; }, 601));
  using enum EventType;
  EXPECT_TRUE(bout.saw(chicken_delivered, Team::red) && bout.saw(chicken_delivered, Team::blue));
  for (const EventType type : {killed, grenade_thrown, pack_credited, revived}) {
    EXPECT_TRUE(bout.saw(type)) << name_of(type);
  }
  EXPECT_TRUE(bout.match.credits().empty());
}

TEST(ServerBots, AMedicHealsAndRevivesAPerson) {
  for (const int health : {40, 0}) {
    FilledMatch bout(6, "farm");
    bout.join(0, Team::red);
    bout.match.place(0, bout.match.player(0)->state.position, {}, health);
    bout.run_until([&] { return bout.match.player(0)->health > health; }, 9);
    EXPECT_GT(bout.match.player(0)->health, health);
  }
}

}  // namespace
}  // namespace tallyho::bots
