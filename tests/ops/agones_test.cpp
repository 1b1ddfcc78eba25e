#include "server/ops/agones.hpp"

#include <set>

#include <gmock/gmock.h>

#include "server/store/profile.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

/// The REST API of an Agones sidecar. It fails the test for any call that a real one would refuse.
class Sidecar {
 public:
  struct State {
    int readies = 0;
    int healths = 0;
    int shutdowns = 0;
    std::set<std::string> players;
    int list_failures_left = 0;
  };

  explicit Sidecar(std::uint16_t port, int list_failures = 0)
      : state_{.list_failures_left = list_failures},
        server_({loopback_ip, port},
                [this](const http::Request& request) { return http::at_once(handle(request)); }) {}

  std::uint16_t port() const { return server_.address().port; }

  State state() const {
    const std::lock_guard lock(mutex_);
    return state_;
  }

 private:
  static http::Response refuse(http::Status status, const http::Request& request) {
    ADD_FAILURE() << status << " for " << request.method << " " << request.path << " "
                  << request.body;
    return {status};
  }

  http::Response handle(const http::Request& request) {
    const std::lock_guard lock(mutex_);
    const std::string route = request.method + " " + request.path;
    if (route == "PATCH /v1beta1/lists/players") return replace_list(request);
    int* const count = route == "POST /ready"      ? &state_.readies
                       : route == "POST /health"   ? &state_.healths
                       : route == "POST /shutdown" ? &state_.shutdowns
                                                   : nullptr;
    if (count == nullptr) return refuse(http::not_found, request);
    if (request.body != "{}") return refuse(http::bad_request, request);
    ++*count;
    return {http::ok, "{}"};
  }

  http::Response replace_list(const http::Request& request) {
    const auto body = nlohmann::json::parse(request.body, nullptr, false);
    if (!body.contains("values") || !body["values"].is_array())
      return refuse(http::bad_request, request);
    const auto values = body["values"].get<std::set<std::string>>();
    if (values.size() != body["values"].size()) return refuse(http::internal_error, request);
    if (state_.list_failures_left-- > 0) return {http::unavailable};
    state_.players = values;
    return {http::ok, request.body};
  }

  mutable std::mutex mutex_;
  State state_;
  http::Server server_;
};

std::vector<std::string> under_agones(std::uint16_t port) {
  return {"AGONES_SDK_HTTP_PORT=" + std::to_string(port)};
}

TEST(Agones, WaitsForALateSidecarAndKeepsItsListOfPlayers) {
  const RawSocket placeholder;
  const std::uint16_t port = placeholder.reserve_port();
  ServerProcess server({}, under_agones(port));
  ASSERT_TRUE(server.logs("Agones: no answer"));
  const auto identity = crypto::KeyPair::generate();
  IdleClient ada(server, "ada", identity);
  ASSERT_TRUE(ada.joins());

  const Sidecar sidecar(port, 1);
  ASSERT_TRUE(ada.until([&] { return !sidecar.state().players.empty(); }));
  EXPECT_EQ(sidecar.state().players, std::set{store::key_account(identity.public_key)});
  ada.leave();
  EXPECT_TRUE(eventually([&] { return sidecar.state().players.empty(); }));
  EXPECT_GE(sidecar.state().healths, 3);
  EXPECT_EQ(sidecar.state().readies, 1);
  EXPECT_EQ(sidecar.state().shutdowns, 0);
  EXPECT_EQ(server.stop().exit_code, 0);
}

TEST(Agones, ShutsDownAfterItsMatch) {
  const Sidecar sidecar(0);
  ServerProcess server({"--set", "match.time_limit_ms=500", "--set", "match.scoreboard_ms=100"},
                       under_agones(sidecar.port()));
  EXPECT_EQ(IdleClient(server, "ada").goodbye().reason, protocol::Reason::restarting);
  const Outcome outcome = server.finish();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("Match_End"));
  EXPECT_EQ(sidecar.state().readies, 1);
  EXPECT_EQ(sidecar.state().shutdowns, 1);
}

TEST(Agones, IsHealthyOnlyWhileTheTickIsAlive) {
  const Sidecar sidecar(0);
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
