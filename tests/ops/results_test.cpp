#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "server/ops/result_sender.hpp"
#include "server/store/profile.hpp"
#include "shared/util/io/file.hpp"
#include "tests/ops/backend.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

using ::testing::HasSubstr;

std::vector<std::string> sending_to(std::uint16_t port, const TempFolder& spool, int match_ms) {
  return on_small_map({"results.url=" + Backend::url_at(port), "results.secret=shared",
                       "store.spool=" + spool.path(),
                       "match.time_limit_ms=" + std::to_string(match_ms), "match.scoreboard_ms=0"});
}

TEST(Results, AFinishedMatchIsSentSignedWithThoseWhoLeftIt) {
  const Backend backend;
  const TempFolder spool;
  const ServerProcess server(with_settings(sending_to(backend.port(), spool, 600000),
                                           {"scripts.plugins=" + spool.write("end.lua", R"(
    tallyho.on("left", function() tallyho.end_match("red") end))")}));
  const auto identity = crypto::KeyPair::generate();
  IdleClient ada(server, "<ada>", identity);
  ASSERT_TRUE(ada.joins());
  IdleClient bob(server, "bob");
  ASSERT_TRUE(bob.joins());
  bob.leave();
  ASSERT_TRUE(ada.until([&] { return !backend.taken().empty(); }));

  const http::Request request = backend.taken().front();
  const auto result = nlohmann::json::parse(request.body);
  EXPECT_EQ(result["version"], 1);
  EXPECT_EQ(result["id"], request.header("Idempotency-Key"));
  EXPECT_EQ(result["map"], "clinic");
  EXPECT_EQ(result["winner"], "red");
  EXPECT_EQ(result["teams"], nlohmann::json({{"red", 0}, {"blue", 0}}));
  EXPECT_LE(result["started_at"], result["ended_at"]);
  EXPECT_GT(result["started_at"], store::unix_now() - 600);
  ASSERT_EQ(result["players"].size(), 2);
  EXPECT_EQ(result["players"][0]["name"], "<ada>");
  EXPECT_EQ(result["players"][0]["account"], store::key_account(identity.public_key));
  EXPECT_EQ(result["players"][0]["left"], false);
  EXPECT_EQ(result["players"][1]["left"], true);

  const Outcome checked = Process({"python3", "-c",
                                   "import hmac, sys; print('sha256=' + hmac.new(b'shared', "
                                   "sys.argv[1].encode(), 'sha256').hexdigest(), end='')",
                                   request.body})
                              .finish();
  EXPECT_EQ(request.header("Tallyho-Signature"), checked.out);
  EXPECT_TRUE(eventually([&] { return server.metric("tallyho_results_sent_total") == 1; }));
  EXPECT_EQ(store::SpoolFolder(spool.path(), "result-").ids().size(), 0);
}

TEST(Results, EachArrivesUnderItsOwnIdAfterAnOutageAStopAndACrash) {
  const RawSocket placeholder;
  const std::uint16_t port = placeholder.reserve_port();
  const TempFolder spool;
  const store::SpoolFolder spooled(spool.path(), "result-");
  for (const int signal : {SIGTERM, SIGKILL}) {
    const std::size_t before = spooled.ids().size();
    ServerProcess server(sending_to(port, spool, 100));
    IdleClient ada(server, "ada");
    ASSERT_TRUE(ada.until([&] { return spooled.ids().size() >= before + 2; }));
    server.signal(signal);
    const Outcome outcome = server.finish();
    if (signal == SIGKILL) continue;
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(spooled.ids().size(), server.count_logged("Match_End"));
    EXPECT_THAT(outcome.err, HasSubstr("will be sent again: no answer from http://127.0.0.1"));
  }
  const std::vector<std::string> ids = spooled.ids();
  const Backend backend(port, {500});
  const ServerProcess server(sending_to(port, spool, 100));
  ASSERT_TRUE(eventually([&] { return spooled.ids().empty(); }));
  std::vector<std::string> taken;
  for (const http::Request& request : backend.taken())
    taken.push_back(nlohmann::json::parse(request.body)["id"]);
  EXPECT_THAT(taken, testing::UnorderedElementsAreArray(ids));
  EXPECT_EQ(taken.back(), ids.front()) << "the one that was refused goes to the back";
}

TEST(Results, ABackendThatNeverAnswersHoldsUpNeitherMatchesNorAStop) {
  const http::Server silent({loopback_ip, 0}, [](const http::Request&) {
    return http::Reply{[] { return std::nullopt; }, timeout.count()};
  });
  const TempFolder spool;
  ServerProcess server(sending_to(silent.address().port, spool, 100));
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.until([&] { return server.count_logged("Match_End") >= 3; }));
  EXPECT_EQ(server.stop().exit_code, 0);
  EXPECT_EQ(store::SpoolFolder(spool.path(), "result-").ids().size(),
            server.count_logged("Match_End"));
}

TEST(Results, TheOldestGiveWayPastTheLimit) {
  const TempFolder spool;
  const std::size_t most = ops::ResultSender::max_waiting;
  for (std::size_t id = 0; id < most + 5; ++id)
    spool.write("result-" + std::to_string(10000 + id) + ".json", "{}");
  const RawSocket placeholder;
  ops::ResultSender sender(
      spool.path(), [](std::string_view) {}, [](std::string_view) {});
  sender.configure({Backend::url_at(placeholder.reserve_port())});
  const store::SpoolFolder spooled(spool.path(), "result-");
  ASSERT_TRUE(
      eventually([&] { return sender.counts().dropped == 5 && spooled.ids().size() == most; }));
  EXPECT_EQ(sender.counts().waiting, most);
  EXPECT_EQ(spooled.ids().back(), std::to_string(10000 + most + 4));
}

TEST(Results, AUrlIsCheckedWithoutBeingShown) {
  for (const char* url :
       {"example.com/hook", "ftp://example.com", "https://user:secret@example.com/",
        "http://example.com:99999/", "http://example.com/a secret", "http://"}) {
    EXPECT_THAT(http::parse_url(url).error().message, testing::StartsWith("expected http://"))
        << url;
  }
  EXPECT_EQ(http::parse_url("https://[::1]:8443?a=%20b")->origin, "https://[::1]:8443");
  EXPECT_EQ(http::parse_url("https://[::1]:8443?a=%20b")->path, "/?a=%20b");
  EXPECT_EQ(http::parse_url("http://back_end.internal")->path, "/");
}

}  // namespace
}  // namespace tallyho::test
