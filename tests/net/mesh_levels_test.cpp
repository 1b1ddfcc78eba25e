#include <gtest/gtest.h>

#include "client-stub/tools/bots/behaviour.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sanitizer.hpp"

namespace tallyho::test {
namespace {

/// Whether the player is in a solid, or came through one since `before`.
bool trespasses(const game::Player& player, const game::Player& before, const game::Match& match) {
  const World& world = match.arena()->world;
  const Box hull = hull_of(player.state, match.settings().sim);
  // Above the height of a step, which the soles may cut across.
  const Vec3 waist = up * 30;
  return world.is_solid(hull, player.state.position) ||
         (player.warps == before.warps &&
          !world.in_sight(before.state.position + waist, player.state.position + waist));
}

void play_on(const std::string& map) {
  RigOptions options{.map = map};
  options.match.match.score_limit = 100000;
  Rig rig(options);
  rig.levels = std::make_shared<client::LevelCache>();
  const client::BehaviourMaker make_controller = client::maker_of(client::BehaviourKind::play);
  for (int bot = 0; bot < 16; ++bot) {
    rig.join().drive = [controller = std::shared_ptr(make_controller(bot))](
                           const client::Client& client) { return controller->next_input(client); };
  }
  std::vector<game::Player> before(rig.match.players().begin(), rig.match.players().end());
  int trespass_count = 0;
  double units_run = 0;
  rig.each_tick = [&] {
    for (const game::Player& player : rig.match.players()) {
      trespass_count += trespasses(player, before[player.slot()], rig.match);
      units_run += length(horizontal(player.state.velocity)) / 64;
      before[player.slot()] = player;
    }
  };
  constexpr int seconds = under_address_sanitizer ? 10 : 60;
  rig.run(seconds);
  EXPECT_EQ(trespass_count, 0);
  EXPECT_GT(units_run, 16 * seconds * 50);
  for (const TestClient& player : rig.players) {
    EXPECT_TRUE(player.client->playing());
    EXPECT_EQ(player.prediction().mispredictions, 0);
  }
}

TEST(MeshLevels, SixteenBotsPlayInATown) {
  OUTSIDE_FILE_OR_SKIP(path, "maps/truck_town/town_model.gltf");
  play_on(path);
}

TEST(MeshLevels, SixteenBotsPlayOnBridges) {
  OUTSIDE_FILE_OR_SKIP(path, "maps/navcat_bridges.glb");
  play_on(path);
}

}  // namespace
}  // namespace tallyho::test
