// Who gets a slot, under what name, and for how long.
#include <gtest/gtest.h>

#include "server/net/sessions/player_names.hpp"
#include "tests/net/rig.hpp"

namespace tallyho::test {
namespace {

std::string account_of(const client::ClientOptions& options) {
  return crypto::to_hex(options.connection.identity.public_key);
}

bool gets_in(Rig& rig, const client::ClientOptions& options = {}) {
  const TestClient& player = rig.add({}, options);
  rig.run_until([&] { return player.client->playing() || player.ending(); });
  return player.client->playing();
}

TEST(Names, AreVisibleAndCannotPassForAnythingElse) {
  const SettingList cases{{"ada", "ada"},
                          {" a\u200Bd\u00ADa\u2060 ", "ada"},
                          {"Rene\u0301  \u3000Li", "Ren\u00E9 Li"},
                          {"\u5C71\u7530", "\u5C71\u7530"},
                          {"\u200B", "player 7"},
                          {"\u3164\u2800\u00A0", "player 7"},
                          {"0", "player 0"},
                          {"+1\u200B2", "player +12"},
                          {"\uFF10", "player \uFF10"},
                          {"The  Server", "player The Server"},
                          {"10.0.0.0/8", "player 10.0.0.0/8"},
                          {"token:ada", "player token:ada"}};
  for (const auto& [wanted, given] : cases)
    EXPECT_EQ(net::distinct_name(wanted, 7, [](const std::string&) { return false; }), given);
}

TEST(Names, TwinsAreNumbered) {
  Rig rig;
  rig.match.join(100, {.name = "Bot Turnip", .bot = true});
  const std::string longest(max_name_bytes, 'x');
  const SettingList cases{{"ada", "ada"},
                          {"ada\u200B", "ada (2)"},
                          {"\u00C1DA", "\u00C1DA (3)"},
                          {"ada(2)", "ada(2) (2)"},
                          {"bot turnip", "bot turnip (2)"},
                          {longest, longest},
                          {longest, longest.substr(4) + " (2)"}};
  for (const auto& [wanted, given] : cases) {
    client::ClientOptions options;
    options.hello.name = wanted;
    EXPECT_EQ(rig.player(rig.join({}, options)).standing.name, given);
  }
}

TEST(ReservedSlots, AreOnlyForTheListedAccounts) {
  const std::array<client::ClientOptions, 2> members;
  const client::ClientOptions guest;
  RigOptions options;
  options.net.max_players = 3;
  options.net.reserved_slots = 1;
  options.net.reserved_accounts = {account_of(members[0]), account_of(members[1])};
  Rig rig(options);
  EXPECT_TRUE(gets_in(rig, guest));
  EXPECT_TRUE(gets_in(rig));
  EXPECT_FALSE(gets_in(rig));
  EXPECT_EQ(client::explain(*rig.players.back().client->ended()),
            "full: the slots that are free are reserved");
  EXPECT_TRUE(gets_in(rig, members[0]));
  EXPECT_FALSE(gets_in(rig, members[1]));
  EXPECT_TRUE(gets_in(rig, guest)) << "one who logs in again keeps their slot";

  rig.players[1].client->leave();
  rig.run(1);
  EXPECT_TRUE(gets_in(rig)) << "a member who is on takes up the reserved slot, and no other";
}

TEST(ReservedSlots, ASeatIsKeptForItsAccount) {
  const client::ClientOptions expected;
  RigOptions options;
  options.net.max_players = 2;
  Rig rig(options);
  rig.server.set_seats({account_of(expected)});
  EXPECT_TRUE(gets_in(rig));
  EXPECT_FALSE(gets_in(rig));
  EXPECT_TRUE(gets_in(rig, expected));
}

TEST(HeldJoins, WaitAMomentAndThenAreAnswered) {
  Rig rig;
  rig.server.hold_joins({{protocol::Reason::restarting, "not yet"}});
  EXPECT_FALSE(gets_in(rig));
  EXPECT_EQ(client::explain(*rig.players.back().client->ended()), "restarting: not yet");

  TestClient& quitter = rig.add();
  const TestClient& early = rig.add();
  rig.run(1);
  quitter.client->leave();
  rig.run(1);
  EXPECT_EQ(rig.server.session_count(), 0);
  rig.server.release_joins();
  EXPECT_TRUE(rig.run_until([&] { return early.client->playing(); }, 1));
  EXPECT_EQ(rig.server.session_count(), 1);
}

TEST(IdleKick, WarnsAndThenKicksOnlyPlayersWhoDoNothing) {
  RigOptions options;
  options.net.idle_kick_ms = 6000;
  Rig rig(options);
  const TestClient& idler = rig.join();
  const TestClient& spectator = rig.join({}, on_team(Team::spectator));
  TestClient& looker = rig.join();
  looker.drive = [tick = 0](const client::Client&) mutable {
    return Input{.yaw = wrap_angle(++tick / 128)};
  };
  TestClient& talker = rig.join();
  rig.run(4);
  EXPECT_EQ(idler.events.back().text, "Move, or you will be kicked for being idle.");
  EXPECT_TRUE(idler.client->playing());
  talker.client->say("back in a moment");
  rig.run(4);
  EXPECT_EQ(client::explain(idler.client->ended().value()), "kicked: idle");
  EXPECT_TRUE(spectator.client->playing() && looker.client->playing() && talker.client->playing());
}

TEST(IdleKick, IsOffByDefault) {
  Rig rig;
  const TestClient& idler = rig.join();
  rig.run(60);
  EXPECT_TRUE(idler.client->playing());
  EXPECT_EQ(idler.count(EventType::chat), 0);
}

}  // namespace
}  // namespace tallyho::test
