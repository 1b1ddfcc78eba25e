// What becomes of players while their clients fetch the next level.
#include <gtest/gtest.h>

#include "protocol/codec/server/level_packer.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

/// About 70 chunks, which do not compress.
net::SharedPackage large_package() {
  Random random(1);
  Geometry level;
  for (int i = 0; i < 60000; ++i) {
    const auto any = [&] { return random.between(1, 4000); };
    level.solids.push_back({Box{{-any(), -any(), -any()}, {any(), any(), any()}}});
  }
  const Bytes bytes = protocol::pack_level(level);
  return std::make_shared<const net::LevelPackage>(net::LevelPackage{bytes, crypto::sha256(bytes)});
}

TEST(MapChange, APlayerEntersTheWorldOnlyWithTheLevel) {
  Rig rig;
  const TestClient& quick = rig.join();
  TestClient& slow = rig.join();
  slow.frozen = true;
  rig.change_map(project_file("tests/scenarios/yard.map"));
  EXPECT_EQ(rig.match.phase(), Phase::warm_up) << "the match's clock waits for somebody";
  rig.run(3);
  EXPECT_TRUE(rig.player(quick).is_alive());
  EXPECT_EQ(rig.match.phase(), Phase::play);
  EXPECT_FALSE(rig.player(slow).is_in_world());
  EXPECT_EQ(quick.client->world().tracks().find(slow.client->slot()), nullptr);

  slow.frozen = false;
  rig.run(1);
  EXPECT_EQ(slow.client->state().life, Life::alive);
  EXPECT_EQ(rig.player(slow).health, 100);
  EXPECT_EQ(slow.prediction().mispredictions, 0);
}

TEST(MapChange, OneWhoLeavesWhileLoadingPlaysOnComingBack) {
  Rig rig;
  const client::ClientOptions same;
  TestClient& first = rig.join({}, same);
  first.frozen = true;
  rig.change_map("farm");
  rig.run(1);
  EXPECT_TRUE(rig.player(rig.join({}, same)).is_alive());
}

TEST(MapChange, DownloadsShareTheServersBudgetAlike) {
  Rig rig;
  for (int i = 0; i < 8; ++i) rig.join();
  rig.change_map("farm", large_package());
  const auto received = [](const TestClient& player) {
    return player.client->connection().traffic().bytes_received;
  };
  ASSERT_TRUE(rig.run_until([&] { return received(rig.players.front()) > 500000; }));
  for (const TestClient& player : rig.players) EXPECT_GT(received(player), 400000);
}

TEST(MapChange, ASlowDownloadIsNotDroppedWhileItMoves) {
  Rig rig;
  const TestClient& player = rig.join();
  player.relay->set_conditions({.latency_ms = 8000});
  rig.run(60);
  const Seconds start = rig.now;
  rig.change_map("farm", large_package());
  rig.run(10);
  EXPECT_TRUE(rig.run_until([&] { return player.client->playing() || player.ending(); }, 600));
  EXPECT_FALSE(player.ending());
  EXPECT_GT(rig.now - start, 130) << "longer than one that has stalled is given";
}

}  // namespace
}  // namespace tallyho::test
