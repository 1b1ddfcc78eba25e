#include <csignal>
#include <filesystem>
#include <list>

#include <gmock/gmock.h>

#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"
#include "shared/util/io/file.hpp"
#include "tests/game/allocations.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// Echoes the body, but never answers /never.
class HttpServer : public ::testing::Test {
 protected:
  http::Response call(const http::Request& request) const {
    return http::call(server.address(), request, timeout.count());
  }

  std::string answer_to(std::string_view bytes) const {
    const RawSocket socket;
    socket.connect(server.address()).send(bytes);
    return socket.receive();
  }

  std::atomic<std::size_t> unanswered = 0;
  http::Server server{{loopback_ip, 0}, [this](const http::Request& request) {
                        if (request.path != "/never")
                          return http::at_once({http::ok, request.body});
                        ++unanswered;
                        return http::Reply{[] { return std::nullopt; }};
                      }};
};

TEST(Http, OurClientRefusesAnAnswerThatIsTooLong) {
  const http::Server server{
      {loopback_ip, 0}, [](const http::Request&) {
        return http::at_once({http::ok, std::string((http::max_answer_mib << 20) + 1, 'a')});
      }};
  EXPECT_THAT(
      [&] {
        http::call(server.address(), {"GET", "/"}, timeout.count());
      },
      ::testing::ThrowsMessage<EnvironmentError>(HasSubstr("is over 64 MiB")));
}

TEST(Http, IdleConnectionsLeaveDescriptorsForHealthChecksAndLevels) {
  const TempFolder folder;
  const std::string level = read_file(project_file("tests/runtime/clinic.map"), mebibyte);
  const ServerProcess server(
      {"--map", folder.write("a.map", level) + "," + folder.write("b.map", level)}, {}, "serve",
      {"prlimit", "--nofile=256"});
  const auto address = or_throw(resolve_address(server.http_address()));
  std::list<RawSocket> idle;
  for (int i = 0; i < 400; ++i) idle.emplace_back().connect(address);
  EXPECT_EQ(server.get("/healthz").status, 200);
  const auto files =
      std::filesystem::directory_iterator("/proc/" + std::to_string(server.id()) + "/fd");
  EXPECT_LT(std::distance(begin(files), end(files)), 128);
  EXPECT_EQ(server.admin({"map", "b"}).exit_code, 0);
}

TEST(Http, AnswersANewClientPastAnyNumberOfStuckClients) {
  constexpr std::array<std::string_view, 3> halves{
      "", "GET / HTTP/1.1\r\nHost: a", "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"};
  const ServerProcess server;
  const auto address = or_throw(resolve_address(server.http_address()));
  std::list<RawSocket> stuck;
  for (std::size_t i = 0; i < http::limits::connections + 300; ++i) {
    stuck.emplace_back().connect(address).send(halves[i % halves.size()]);
  }
  EXPECT_EQ(server.get("/api/v1/status").status, 200);
  EXPECT_EQ(server.get("/healthz").status, 200);
  EXPECT_EQ(stuck.front().receive(), "") << "the stalest has made room";

  // One of the early ones is still served, so the new ones did not wait for sockets to time out.
  const RawSocket& early = *std::next(stuck.begin(), 166 * halves.size());
  early.send("GET /healthz HTTP/1.0\r\n\r\n");
  EXPECT_THAT(early.receive(), HasSubstr(" 200 "));
}

TEST_F(HttpServer, BoundsTheRequestsThatWaitAndStillAnswersOthers) {
  std::list<RawSocket> waiting(http::limits::waiting_requests);
  for (const RawSocket& socket : waiting)
    socket.connect(server.address()).send("GET /never HTTP/1.0\r\n\r\n");
  ASSERT_TRUE(eventually([&] { return unanswered == waiting.size(); }));
  EXPECT_EQ(call({"POST", "/", "hello"}).body, "hello");
  EXPECT_THAT(call({"GET", "/never"}).body, HasSubstr("too many requests"));
}

TEST_F(HttpServer, RefusesWhatIsMalformedOrTooLarge) {
  const std::string most(http::limits::body_bytes, 'a');
  EXPECT_EQ(call({"POST", "/", most}).body, most);
  EXPECT_THAT(answer_to("POST / HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n"),
              HasSubstr(" 413 "));
  EXPECT_THAT(answer_to("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1000\r\n" + most +
                        "\r\n2\r\nab\r\n0\r\n\r\n"),
              HasSubstr(" 413 "));
  EXPECT_THAT(answer_to("POST / HTTP/1.1\r\nContent-Length: some\r\n\r\n"), HasSubstr(" 400 "));
  EXPECT_THAT(answer_to("GET / HTTP/1.1\r\nno colon\r\n\r\n"), HasSubstr(" 400 "));
  EXPECT_THAT(answer_to("GET / HTTP/1.1\r\nA: " + std::string(http::limits::head_bytes, 'a')),
              Not(HasSubstr(" 200 ")));
  EXPECT_THAT(answer_to("GET / HTTP/1.0\r\n\r\n"),
              HasSubstr("Content-Security-Policy: default-src 'none'"));
}

TEST(Http, StatusIsOpenButHoldsNoAddressOrAccount) {
  const ServerProcess server;
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  const http::Response response = server.get("/api/v1/status");
  const auto status = json_of(response);
  EXPECT_EQ(status["map"], "farm");
  EXPECT_GT(status["tick"], 0);
  EXPECT_EQ(status["teams"], nlohmann::json({{"red", 0}, {"blue", 0}}));
  ASSERT_EQ(status["players"].size(), 1);
  EXPECT_EQ(status["players"][0]["name"], "ada");
  for (const char* field : {"team", "score", "first_aid_xp"}) {
    EXPECT_TRUE(status["players"][0].contains(field)) << field;
  }
  EXPECT_THAT(response.body, Not(HasSubstr("127.0.0.1")));
  EXPECT_THAT(response.body, Not(HasSubstr("key:")));

  EXPECT_EQ(server.get("/nowhere").status, 404);
  EXPECT_EQ(server.post("/healthz", "{}").headers.at("Allow"), "GET");
  EXPECT_THAT(server.get("/").type, StartsWith("text/html"));
}

TEST(Http, APortInUseIsNamed) {
  const ServerProcess first;
  const Outcome second =
      run("tallyho-server", {"--bind", "127.0.0.1", "--port", "0", "--http", first.http_address()});
  EXPECT_EQ(second.exit_code, 3);
  EXPECT_THAT(second.err, HasSubstr(first.http_address()));
  EXPECT_THAT(second.err, Not(HasSubstr("listening on")));
}

TEST(Http, CanBeOff) {
  const ServerProcess server({"--http", "off"});
  EXPECT_THAT(server.err(), Not(HasSubstr("HTTP")));
}

TEST(Http, HealthFailsWhileTheTickIsStalledAndACommandThatFailedIsNeverRun) {
  ManualServer manual;
  const std::vector<std::string> check{"admin", "health", "--http",
                                       to_string(*manual.service.address())};
  EXPECT_EQ(manual.call({"POST", "/api/v1/admin/drain", "{}", "token"}).status, 503);
  EXPECT_TRUE(eventually([&] { return manual.call({"GET", "/healthz"}).status == 503; }));
  EXPECT_EQ(manual.call({"GET", "/readyz"}).status, 503);
  EXPECT_EQ(manual.call({"GET", "/metrics"}).status, 200);
  EXPECT_EQ(run("tallyho-server", check).exit_code, 1);

  EXPECT_TRUE(eventually([&] {
    manual.tick();
    return run("tallyho-server", check).exit_code == 0;
  }));
  EXPECT_FALSE(manual.server.finished());

  manual.server.begin_stop();
  manual.tick();
  EXPECT_EQ(manual.call({"GET", "/readyz"}).body, "stopping\n");
}

TEST(Http, TicksThatAreSkippedCountAsOverruns) {
  ServerProcess server;
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  server.signal(SIGSTOP);
  EXPECT_TRUE(ada.until([&] { return ada.client().world().predictor().pending() > 48; }));
  server.signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return server.metric("tallyho_tick_overruns_total") >= 16; }));
  EXPECT_GE(server.metric("tallyho_late_ticks_total"), 1);
}

TEST(Mailbox, NothingIsMadeUntilItIsAskedForAndThenOnlyOnce) {
  ops::OnRequest<int> source;
  int made = 0;
  const auto tick = [&] { source.serve([&](int& value) { value = ++made; }); };
  tick();
  EXPECT_EQ(made, 0);

  const Nanoseconds asked = clock_now();
  EXPECT_EQ(source.since(asked), nullptr);
  EXPECT_EQ(source.since(asked), nullptr);
  tick();
  tick();
  EXPECT_EQ(source.since(clock_now() + 1), nullptr) << "a later request needs a later value";
  ASSERT_NE(source.since(asked), nullptr) << "and does not hold up an earlier one";
  EXPECT_EQ(source.since(asked)->value, 1);
}

TEST(Mailbox, TheTickAllocatesNothingForAViewer) {
  ManualServer manual;
  ops::Monitor& monitor = manual.server.monitor();
  const auto watch_a_tick = [&] {
    const Nanoseconds asked = clock_now();
    monitor.channels().scene.since(asked);

    monitor.end_tick({}, ops::ServiceState::open);
    EXPECT_FALSE(monitor.channels().scene.since(asked)->value.entities.empty());
  };
  // Until the feed is full, and every copy of it.
  for (std::size_t i = 0; i < 2 * ops::Feed().size(); ++i) {
    manual.server.queue(game::command::Say{no_entity, "too long to fit inside the string itself"});
    manual.tick();
    watch_a_tick();
  }
  watch_a_tick();
  EXPECT_EQ(game::allocations_in(watch_a_tick), 0);
}

TEST(Mailbox, TheQueueOfCommandsIsBounded) {
  ops::AdminQueue queue;
  std::vector<std::shared_ptr<const ops::AdminQueue::Ticket>> tickets;
  while (auto ticket = queue.post({})) tickets.push_back(ticket);
  ASSERT_EQ(tickets.size(), ops::AdminQueue::capacity);
  EXPECT_EQ(queue.take(), tickets[0]);
  EXPECT_NE(queue.post({}), nullptr);
}

}  // namespace
}  // namespace tallyho::test
