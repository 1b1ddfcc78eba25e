#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

using Teams = SceneTest;

TEST_F(Teams, NewcomersJoinTheSmallerTeamUnlessTheyAsk) {
  const auto team_of = [&](std::optional<Team> wish) { return player(join({"ada", wish})).team(); };
  EXPECT_EQ(team_of({}), red);
  EXPECT_EQ(team_of(red), red);
  EXPECT_EQ(team_of(Team::spectator), Team::spectator);
  EXPECT_EQ(team_of({}), blue);
  EXPECT_EQ(team_of({}), blue);
  EXPECT_EQ(team_of({}), red);
}

TEST_F(Teams, PlayersAreListedBySlotAndASlotIsTakenOnce) {
  for (const Slot slot : {Slot{1023}, Slot{3}, Slot{70}}) match().join(slot, {"ada"});
  EXPECT_THROW(match().join(70, {"bob"}), std::invalid_argument);
  EXPECT_THROW(match().join(1024, {"bob"}), std::invalid_argument);
  match().leave(3);
  EXPECT_EQ(match().player(3), nullptr);
  ASSERT_EQ(match().players().size(), 2U);
  EXPECT_EQ(match().players()[0].slot(), 70);
  EXPECT_EQ(match().player(1023), &match().players()[1]);
}

TEST_F(Teams, ScoreStaysWhenItsScorerSwitchesOrLeaves) {
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {300, 0, 0}, 1);
  press(ada, Button::fire);
  match().choose(ada, blue, PlayerClass::soldier);
  EXPECT_EQ(match().team_score(red), 1);
  EXPECT_EQ(match().team_score(blue), 0);
  leave(ada);
  EXPECT_EQ(match().team_score(red), 1);
}

TEST_F(Teams, BetweenEqualTeamsANewcomerHelpsTheOneBehind) {
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {300, 0, 0}, 1);
  press(ada, Button::fire);
  EXPECT_EQ(player(join({"cy"})).team(), blue);
}

TEST_F(Teams, SpectatorsAreNotInTheWorld) {
  yard.spawns = {{{.position = {300, 0, 0}}}};
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot watcher = join({"cy", Team::spectator});
  look(watcher, 180);
  command(watcher).input.buttons = bit_of(Button::fire);
  press(ada, Button::fire);
  run(11 * second);
  EXPECT_EQ(count(EventType::damaged), 0);
  EXPECT_EQ(entity(watcher), nullptr);
  match().choose(watcher, blue, PlayerClass::medic);
  run(1);
  EXPECT_EQ(entity(watcher)->status.health, 100);
}

TEST_F(Teams, AChangeJustAfterSpawningIsFreeButNotForEver) {
  const Slot ada = join({"ada", red});
  run(5 * second - 1);
  match().choose(ada, blue, PlayerClass::soldier);
  EXPECT_EQ(position(ada).x, 600);
  EXPECT_EQ(player(ada).interventions.latest, Intervention::team_change);
  match().choose(ada, blue, PlayerClass::medic);
  EXPECT_TRUE(player(ada).is_medic());
  EXPECT_EQ(player(ada).interventions.latest, Intervention::class_change);
  EXPECT_EQ(health(ada), 100);
  run(1);
  match().choose(ada, blue, PlayerClass::medic);
  EXPECT_EQ(player(ada).interventions.count, 2) << "choosing the same is no change";
  match().choose(ada, red, PlayerClass::medic);
  EXPECT_EQ(health(ada), 0);
}

TEST_F(Teams, AChangeWhenHurtCostsALifeAndScoresForTheEnemy) {
  const Slot ada = soldier(blue, {-700, -600, 0});
  const Slot bob = join({"bob", red});
  put(ada, position(bob) - Vec3{100, 0, 0}, 100);
  press(ada, Button::fire);
  match().choose(bob, red, PlayerClass::medic);
  EXPECT_EQ(score(ada), 1);
  EXPECT_EQ(run_until(EventType::spawned), 10 * second);
  EXPECT_TRUE(player(bob).is_medic());
}

TEST_F(Teams, NoChangeShortensTheWaitToRespawn) {
  const Slot ada = soldier(red, {0, 0, 0}, 0);
  const Slot bob = medic(blue, {600, -600, 0});
  run(second);
  match().choose(ada, Team::spectator, PlayerClass::soldier);
  match().choose(ada, blue, PlayerClass::soldier);
  press(bob, Button::revive);
  EXPECT_EQ(run_until([&] { return health(ada) > 0; }), 9 * second - 1);
}

TEST_F(Teams, NoChangeFillsTheChargeBar) {
  const Slot ada = join({"ada", red, PlayerClass::medic});
  press(ada, Button::special);
  match().choose(ada, red, PlayerClass::soldier);
  EXPECT_EQ(health(ada), 0) << "a throw ends the free changes";
  match().choose(ada, red, PlayerClass::medic);
  run_until(EventType::spawned);
  EXPECT_NEAR(charge_of(player(ada).state, settings.sim), 0.75 + 10.0 / 45, 0.001);
}

using Chat = SceneTest;

TEST_F(Chat, GoesToAllOrToTheTeam) {
  const Slot ada = join({"ada", blue});
  EXPECT_TRUE(match().say(ada, "hello", false));
  EXPECT_TRUE(match().say(ada, "left flank", true));
  EXPECT_EQ(last(EventType::chat).text, "hello");
  EXPECT_EQ(last(EventType::chat).actor, ada);
  EXPECT_EQ(last(EventType::team_chat).text, "left flank");
  EXPECT_EQ(last(EventType::team_chat).team, blue);
}

TEST_F(Chat, AndNamesAreOneShortLineOfPlainText) {
  const Slot ada = join({"a\nb\x1b" + std::string(100, 'c')});
  EXPECT_EQ(player(ada).standing.name, "a b " + std::string(28, 'c'));
  EXPECT_EQ(player(join({" \n"})).standing.name, "player");
  match().say(ada, "\r\n{}\"<b>\xff", false);
  EXPECT_EQ(last(EventType::chat).text, "{}\"<b>\xEF\xBF\xBD");
  match().say(ada, std::string(5000, 'x'), false);
  EXPECT_EQ(last(EventType::chat).text.size(), 200U);
  match().say(ada, " \n ", false);
  EXPECT_EQ(count(EventType::chat), 2);
}

TEST_F(Chat, IsFourLinesAtOnceAndThenOneASecond) {
  const Slot ada = join({"ada"});
  const auto lines_accepted = [&](EntityId speaker) {
    const int before = count(EventType::chat);
    int accepted = 0;
    for (int i = 0; i < 10; ++i) accepted += match().say(speaker, "hi", false) ? 1 : 0;
    EXPECT_EQ(count(EventType::chat), before + accepted);
    return accepted;
  };
  EXPECT_EQ(lines_accepted(ada), 4);
  run(second - 1);
  EXPECT_EQ(lines_accepted(ada), 0);
  run(1);
  EXPECT_EQ(lines_accepted(ada), 1);
  run(60 * second);
  EXPECT_EQ(lines_accepted(ada), 4);
  EXPECT_EQ(lines_accepted(no_entity), 10) << "the server has no limit";
}

}  // namespace
}  // namespace tallyho::game
