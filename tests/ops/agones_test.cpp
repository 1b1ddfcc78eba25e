#include "server/ops/agones.hpp"

#include <gmock/gmock.h>

#include "server/store/profile.hpp"
#include "tests/ops/backend.hpp"
#include "tests/ops/peers.hpp"
#include "tests/ops/sidecar.hpp"

namespace tallyho::test {
namespace {

using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

TEST(Agones, WaitsForALateSidecarAndKeepsItsListOfPlayers) {
  const RawSocket placeholder;
  const std::uint16_t port = placeholder.reserve_port();
  ServerProcess server(on_small_map(), {"AGONES_SDK_HTTP_PORT=" + std::to_string(port)});
  ASSERT_TRUE(server.logs("Agones: no answer"));
  const auto identity = crypto::KeyPair::generate();
  IdleClient ada(server, "ada", identity);
  ASSERT_TRUE(ada.joins());

  const Sidecar sidecar(port, 1);
  ASSERT_TRUE(ada.until([&] { return !sidecar.state().players.empty(); }));
  EXPECT_EQ(sidecar.state().players, std::vector{store::key_account(identity.public_key)});
  ada.leave();
  EXPECT_TRUE(eventually([&] { return sidecar.state().players.empty(); }));
  EXPECT_GE(sidecar.state().healths, 3);
  EXPECT_EQ(sidecar.state().readies, 1);
  EXPECT_EQ(sidecar.state().shutdowns, 0);
  EXPECT_EQ(server.stop().exit_code, 0);
  EXPECT_EQ(sidecar.state().shutdowns, 1);
}

TEST(Agones, PlaysWhatItIsAllocatedAndNothingBefore) {
  Sidecar sidecar;
  const ServerProcess server(
      with_settings({"--map", "farm," + project_file("tests/runtime/clinic.map")},
                    {"agones.wait_for_allocation=true"}),
      sidecar.environment());
  EXPECT_EQ(IdleClient(server, "early").goodbye().text, "this server has not been allocated");
  sidecar.break_watches();
  ASSERT_TRUE(eventually([&] { return sidecar.state().watches > 1; }));
  EXPECT_EQ(server.count_logged("Phase: play"), 0);

  // Its hello is on the way before the server has heard.
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.until([&, end = clock_seconds() + 0.2] { return clock_seconds() > end; }));
  sidecar.allocate({{"tallyho/mode", "tdm"}, {"region", "west"}},
                   {{"tallyho/map", "clinic"}, {"tallyho/movement.speed", "400"}});
  ASSERT_TRUE(
      ada.until([&] { return ada.client().playing() && ada.client().level().name == "clinic"; }));
  EXPECT_EQ(ada.client().level().mode, "tdm");
  EXPECT_EQ(ada.client().settings().movement.speed, 400);

  sidecar.allocate({}, {{"tallyho/map", "farm"}});
  EXPECT_EQ(server.admin({"reload"}).out, "reloaded; nothing has changed\n");
  EXPECT_EQ(server.count_logged("Map: "), 2);
}

TEST(Agones, AnAllocationThatCannotBeServedIsNamedAndGivenUp) {
  for (const auto& [key, value, cause] : std::vector<std::array<std::string, 3>>{
           {"tallyho/map", "absent", "absent"},
           {"tallyho/server.tick_rate", "30", "server.tick_rate cannot change without a restart"},
           {"tallyho/movement.sped", "1", "did you mean 'movement.speed'"}}) {
    Sidecar sidecar;
    ServerProcess server(on_small_map(), sidecar.environment());
    sidecar.allocate({}, {{key, value}});
    const Outcome outcome = server.finish();
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("cannot be served: .*" + cause));
    EXPECT_EQ(sidecar.state().shutdowns, 1);
  }
}

TEST(Agones, KeepsTheSeatsThatAMatchmakerReserved) {
  Sidecar sidecar;
  const ServerProcess server(on_small_map({"server.max_players=2"}), sidecar.environment());
  const std::array identities{crypto::KeyPair::generate(), crypto::KeyPair::generate()};
  const std::string expected = store::key_account(identities[0].public_key);
  const std::string guest = store::key_account(identities[1].public_key);
  sidecar.allocate({}, {}, {"party-7", expected});
  ASSERT_TRUE(server.logs("Agones: allocated"));
  IdleClient bob(server, "bob", identities[1]);
  ASSERT_TRUE(bob.until([&] { return sidecar.state().players.size() == 3; }));
  EXPECT_THAT(sidecar.state().players, UnorderedElementsAre("party-7", expected, guest));
  EXPECT_EQ(IdleClient(server, "eve").goodbye().reason, protocol::Reason::full);

  IdleClient ada(server, "ada", identities[0]);
  ASSERT_TRUE(ada.joins());
  bob.leave();
  ASSERT_TRUE(ada.until([&] { return sidecar.state().players.size() == 2; }));
  EXPECT_THAT(sidecar.state().players, UnorderedElementsAre("party-7", expected));
  EXPECT_EQ(server.count_logged("got 500"), 0);
}

TEST(Agones, MatchesNoAllocationOnceItDrainsOrItsMatchIsOver) {
  for (const bool drains : {true, false}) {
    Sidecar sidecar;
    ServerProcess server(
        on_small_map({"match.scoreboard_ms=600000",
                      drains ? "match.time_limit_ms=600000" : "match.time_limit_ms=1"}),
        sidecar.environment());
    sidecar.allocate();
    EXPECT_TRUE(sidecar.state().has_room());
    IdleClient ada(server, "ada");
    ASSERT_TRUE(ada.joins());
    if (drains) server.admin({"drain"});
    EXPECT_TRUE(ada.until([&] { return !sidecar.state().has_room(); }));
    EXPECT_EQ(sidecar.state().shutdowns, 0);
  }
}

TEST(Agones, ShutsDownWhenNobodyComesButOnlyOnceAllocated) {
  Sidecar sidecar;
  ServerProcess server(on_small_map({"agones.empty_ms=100"}), sidecar.environment());
  ASSERT_TRUE(eventually([&] { return sidecar.state().healths > 1; }));
  EXPECT_TRUE(server.running());
  sidecar.allocate();
  EXPECT_EQ(server.finish().exit_code, 0);
  EXPECT_THAT(server.err(), HasSubstr("nobody has been here for 0.1 s"));
  EXPECT_EQ(sidecar.state().shutdowns, 1);
}

TEST(Agones, ShutsDownAfterItsMatchOnceTheBackendHasTheResult) {
  Sidecar sidecar;
  const Backend backend(0, {503, 503});
  ServerProcess server(on_small_map({"match.time_limit_ms=100", "match.scoreboard_ms=100",
                                     "results.url=" + Backend::url_at(backend.port())}),
                       sidecar.environment());
  sidecar.allocate({{"match", "42"}});
  ASSERT_TRUE(server.logs("Agones: allocated"));
  EXPECT_EQ(IdleClient(server, "ada").goodbye().reason, protocol::Reason::restarting);
  EXPECT_EQ(server.finish().exit_code, 0);
  ASSERT_EQ(backend.taken().size(), 1);
  EXPECT_EQ(nlohmann::json::parse(backend.taken()[0].body)["agones"]["labels"]["match"], "42");
  EXPECT_EQ(sidecar.state().readies, 1);
  EXPECT_EQ(sidecar.state().shutdowns, 1);
}

TEST(Agones, TakesThePublicPortFromTheGameServer) {
  const Sidecar sidecar;
  ops::Agones agones(
      sidecar.port(), [](std::string_view) {}, [](std::string_view) {});
  std::optional<ops::GameServer> game_server;
  ASSERT_TRUE(eventually([&] { return (game_server = agones.take_change()).has_value(); }));
  EXPECT_EQ(game_server->port, Sidecar::public_port);
}

TEST(Agones, IsHealthyOnlyWhileTheTickIsAlive) {
  const Sidecar sidecar;
  const ManualServer manual;
  std::atomic<int> healths_at_stall = -1;
  const auto note_stall = [&](std::string_view warning) {
    if (warning.find("stalled") != std::string_view::npos)
      healths_at_stall = sidecar.state().healths;
  };
  std::optional<ops::Agones> agones(
      std::in_place, sidecar.port(), [](std::string_view) {}, note_stall);
  ASSERT_TRUE(eventually([&] { return healths_at_stall >= 0; }));

  const int before_recovery = healths_at_stall.exchange(-1);
  EXPECT_TRUE(eventually([&] {
    agones->beat(manual.server.net());
    return sidecar.state().healths > before_recovery;
  }));

  ASSERT_TRUE(eventually([&] { return healths_at_stall >= 0; }));
  agones.reset();
  EXPECT_EQ(sidecar.state().healths, healths_at_stall);
}

TEST(Agones, ABadPortIsNamed) {
  const Outcome outcome =
      run("tallyho-server", {"--bind", "127.0.0.1", "--port", "0", "--http", "off"},
          {"AGONES_SDK_HTTP_PORT=many"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("AGONES_SDK_HTTP_PORT: 'many'"));
}

}  // namespace
}  // namespace tallyho::test
