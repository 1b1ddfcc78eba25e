// What the match tells the store.
#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

class Credits : public SceneTest {
 protected:
  std::int64_t total(Slot slot, std::int64_t Totals::*counter) {
    std::int64_t sum = 0;
    for (const Credit& credit : match().credits())
      sum += credit.slot == slot ? credit.amounts.*counter : 0;
    return sum;
  }
};

TEST_F(Credits, AKillOfAnEnemyCountsAndOneOfATeammateDoesNot) {
  settings.combat.friendly_fire = true;
  const Slot shooter = soldier(red, {0, 0, 0});
  const Slot teammate = soldier(red, {100, 0, 0}, 1);
  const Slot enemy = soldier(blue, {200, 0, 0}, 1);
  command(shooter).input.buttons = bit_of(Button::fire);
  run_until([&] { return count(EventType::killed) == 2; });
  EXPECT_EQ(total(shooter, &Totals::kills), 1);
  EXPECT_EQ(total(shooter, &Totals::score), score(shooter));
  EXPECT_EQ(total(teammate, &Totals::deaths), 1);
  EXPECT_EQ(total(enemy, &Totals::deaths), 1);
}

TEST_F(Credits, AMatchCountsAtItsEndAndADeathAfterThatDoesNot) {
  settings.match.time_limit_ms = 1000;
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot watcher = join({"watcher", Team::spectator});
  run_until([&] { return match().phase() == Phase::scoreboard; });
  put(ada, {0, 0, -5000}, 100);
  run_until(EventType::killed);
  EXPECT_EQ(total(ada, &Totals::deaths), 0);
  EXPECT_EQ(total(ada, &Totals::matches), 1);
  EXPECT_EQ(total(watcher, &Totals::matches), 0);
}

}  // namespace
}  // namespace tallyho::game
