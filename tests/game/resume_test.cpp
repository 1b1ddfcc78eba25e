#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

class Resuming : public SceneTest {
 protected:
  static constexpr Slot new_slot = 9;

  /// Leaves, and comes back in another slot, asking for another team and class.
  const Player& reconnect(Slot slot, int ticks_away = 1, int xp = 0) {
    const Player former = player(slot);
    leave(slot);
    run(ticks_away);
    match().resume(new_slot, {"back", Team::spectator, PlayerClass::soldier, {{xp}}}, former);
    return player(new_slot);
  }

  /// The receiver stands where the medic's packs land.
  void throw_pack_to(Slot thrower, Slot receiver) {
    put(receiver, {400, 400, 0}, 10);
    press(thrower, Button::special);
    run(second);
    put(receiver, horizontal(match().bodies().back().motion.position), 10);
  }
};

TEST_F(Resuming, KeepsAllButTheNameAndXp) {
  const Slot doctor = medic(blue, {0, 0, 0}, 40);
  const Slot patient = soldier(blue, {400, 400, 0});
  throw_pack_to(doctor, patient);
  run_until(EventType::pack_credited);
  const Player before = player(doctor);
  ASSERT_LT(charge_of(before.state, settings.sim), 1);
  ASSERT_EQ(match().team_score(blue), 1);

  const Player& after = reconnect(doctor, 5 * second, 55);
  const Standing standing{new_slot, "back", blue, PlayerClass::medic, 1, 0, 0, {{55, 2}}};
  EXPECT_TRUE(after.standing == standing);
  PlayerState state = before.state;
  state.first_aid_level = 2;
  EXPECT_FALSE(first_difference(after.state, state));
  EXPECT_EQ(after.health, before.health);
  EXPECT_EQ(after.credited_packs, 1);
  EXPECT_EQ(after.interventions.count, 0);
  EXPECT_EQ(match().team_score(blue), 1);
  EXPECT_EQ(last(EventType::joined).actor, new_slot);
  EXPECT_EQ(last(EventType::joined).team, blue);
}

TEST_F(Resuming, TakesALowerLevelFromTheAccountToo) {
  const Player& after = reconnect(medic(red, {0, 0, 0}, 100, 140));
  EXPECT_EQ(after.standing.skills[0].xp, 0);
  EXPECT_EQ(after.state.first_aid_level, 0);
}

TEST_F(Resuming, KeepsKillsAndIsNoEarlyRespawn) {
  const Slot shooter = soldier(red, {0, 0, 0});
  const Slot victim = soldier(blue, {100, 0, 0}, 1);
  press(shooter, Button::fire);
  const Tick due = player(victim).respawn_at;
  EXPECT_EQ(reconnect(victim, second).state.life, Life::down);
  EXPECT_EQ(player(new_slot).standing.deaths, 1);
  run_until([&] { return player(new_slot).is_alive(); });
  EXPECT_EQ(match().tick(), due);

  match().leave(new_slot);
  EXPECT_EQ(reconnect(shooter).standing.kills, 1);
}

TEST_F(Resuming, EarnsNothingFromEarlierPacksEvenInTheSameSlot) {
  const Slot doctor = medic(red, {0, 0, 0});
  throw_pack_to(doctor, soldier(red, {400, 400, 0}));
  const Player former = player(doctor);
  match().leave(doctor);
  match().resume(doctor, {"back"}, former);
  run_until(EventType::pack_taken);
  EXPECT_EQ(count(EventType::pack_credited), 0);
  EXPECT_NE(player(doctor).generation, former.generation);
}

TEST(AddedSpawnPoints, HaveRoomForTheConfiguredHull) {
  Scene scene;
  scene.yard.spawns.clear();
  scene.add_solid({{-768, -768, 90}, {0, 768, 100}});
  scene.settings.sim.movement.hull_height = 120;
  const auto arena = scene.arena();
  ASSERT_FALSE(arena->level.spawns.empty());
  for (const level::Spawn& spawn : arena->level.spawns) {
    EXPECT_FALSE(arena->world.is_solid(hull_of({}, scene.settings.sim), spawn.position));
  }
}

}  // namespace
}  // namespace tallyho::game
