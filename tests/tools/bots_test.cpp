#include <csignal>

#include "shared/util/text.hpp"
#include "tests/tools/tools.hpp"

namespace tallyho::test {
namespace {

std::vector<std::string> brief_bots(std::vector<std::string> flags = {}) {
  flags.insert(flags.begin(), {"bots", "--count", "4", "--seconds", "1"});
  return flags;
}

TEST(BotsCommand, GivesEveryPromisedFigureAndKeepsProgressOffStdout) {
  const ServerProcess server;
  const Outcome outcome = server.client(brief_bots({"--count", "8"}));
  const auto result = result_of(outcome);
  EXPECT_EQ(result.at("connected"), 8);
  EXPECT_EQ(result.at("completed"), true);
  EXPECT_GE(result.at("measured_seconds"), 1);
  for (const char* key : {"dropped", "refused", "churned", "mispredictions"})
    EXPECT_EQ(result.at(key), 0) << key;
  for (const char* key :
       {"ticks_compared", "mean_speed", "snapshots_per_client_s", "bytes_down_per_client_s",
        "bytes_up_per_client_s", "interpolation_samples", "generator_cpu_percent"}) {
    EXPECT_GT(result.at(key), 0) << key;
  }
  for (const char* key : {"corrections", "entity_age_p99_ms", "generator_late_percent"})
    EXPECT_TRUE(result.at(key).is_number()) << key;
  // Only a measure that mixed up players or times would be out by a player's width.
  EXPECT_LT(result.at("interpolation_error_p50"), 30);
  EXPECT_GE(result.at("interpolation_error_p99"), result.at("interpolation_error_p50"));
  EXPECT_FALSE(result.contains("server_tick_p99_ms"));
  EXPECT_TRUE(holds(outcome.err, " playing, 0 mispredictions"));
}

TEST(BotsCommand, ARampSpreadsTheJoins) {
  const ServerProcess server;
  const Process bots(server.client_command(brief_bots({"--ramp", "600"})));
  ASSERT_TRUE(eventually([&] { return server.metric("tallyho_inputs_total") > 64; }));
  EXPECT_EQ(server.metric("tallyho_players"), 1);
}

TEST(BotsCommand, AllJoinByTheRampsEndAndLatencyShowsInTheRoundTrip) {
  const ServerProcess server;
  const auto result = result_of(server.client(brief_bots({"--ramp", "1", "--latency", "100"})));
  EXPECT_EQ(result.at("connected"), 4);
  EXPECT_GE(result.at("round_trip_ms"), 90);
}

TEST(BotsCommand, ChurnLeavesBothWaysAndWaitsForASlotOnAFullServer) {
  ServerProcess server({"--max-players", "4", "--set", "net.timeout_ms=3000"});
  Process bots(server.client_command(brief_bots({"--churn", "3", "--seconds", "600"})));
  EXPECT_TRUE(server.logs("left"));
  EXPECT_TRUE(server.logs("timed_out"));
  bots.signal(SIGINT);
  const auto result = result_of(bots.finish());
  EXPECT_EQ(result.at("connected"), 4);
  EXPECT_GE(result.at("churned"), 2);
  EXPECT_EQ(result.at("dropped"), 0);
  EXPECT_EQ(result.at("refused"), 0);
}

TEST(BotsCommand, BotsThatAreRefusedOrDroppedFailTheRun) {
  ServerProcess server({"--max-players", "3"});
  Process bots(server.client_command(brief_bots({"--seconds", "600"})));
  ASSERT_TRUE(eventually([&] { return holds(bots.err(), "3 playing"); }));
  server.stop();
  const Outcome outcome = bots.finish();
  const auto result = result_of(outcome, 1);
  EXPECT_EQ(result.at("refused"), 1);
  EXPECT_EQ(result.at("dropped"), 3);
  EXPECT_TRUE(holds(outcome.err, "1 of the bots ended (full")) << outcome.err;
}

TEST(BotsCommand, SaysSoWhenItFallsBehind) {
  const ServerProcess server;
  Process bots(server.client_command(brief_bots({"--seconds", "600"})));
  ASSERT_TRUE(eventually([&] { return holds(bots.err(), "4 playing"); }));
  const auto grows = [&](const char* counter) {
    return eventually(
        [&, before = server.metric(counter)] { return server.metric(counter) > before + 64; });
  };
  bots.signal(SIGSTOP);
  EXPECT_TRUE(grows("tallyho_missing_inputs_total"));
  bots.signal(SIGCONT);
  EXPECT_TRUE(grows("tallyho_inputs_total"));
  bots.signal(SIGINT);
  const Outcome outcome = bots.finish();
  EXPECT_GT(result_of(outcome).at("generator_late_percent"), 1);
  EXPECT_TRUE(holds(outcome.err, "warning: the generator fell behind"));
}

TEST(BotsCommand, SignsItsOwnTokens) {
  const TempFolder folder;
  const std::string key = folder.file("signing.key");
  const std::string hex(trim(run("tallyho-server", {"keygen", key}).out));
  const ServerProcess server({"--set", "auth.require_token=true", "--set", "auth.audience=eu",
                              "--set", "auth.token_keys=" + hex + ",named:" + hex});
  expect_error(server.client(brief_bots()), 3, "token");
  expect_error(server.client(brief_bots({"--token-key", key})), 3, "token");
  auto flags = brief_bots({"--seconds", "0.1", "--token-key", key, "--token-audience", "eu"});
  EXPECT_EQ(result_of(server.client(flags)).at("connected"), 4);
  EXPECT_TRUE(server.logs("token:bot 4"));

  flags.insert(flags.end(), {"--token-key-id", "unknown"});
  expect_error(server.client(flags), 3, "token");
  flags.back() = "named";
  EXPECT_EQ(result_of(server.client(flags)).at("connected"), 4);
}

TEST(BotsCommand, AThresholdFailsTheRunOnlyWhenItHoldsOrCannotBeChecked) {
  const ServerProcess server;
  const Outcome outcome = server.client(
      brief_bots({"--count", "1", "--seconds", "0.2", "--fail-if", "dropped>0", "--fail-if",
                  "connected < 2", "--fail-if", "interpolation_error_p99>2"}));
  EXPECT_TRUE(result_of(outcome, 1).at("interpolation_error_p99").is_null());
  EXPECT_FALSE(holds(outcome.err, "dropped>0"));
  EXPECT_TRUE(holds(outcome.err, "connected<2: it is 1"));
  EXPECT_TRUE(holds(outcome.err, "interpolation_error_p99>2: it was not measured"));
}

TEST(BotsCommand, SenselessFlagsAreRefusedBeforeJoining) {
  const TempFolder folder;
  ServerProcess server;
  const std::array<std::string, 3> cases[] = {
      {"--fail-if", "misprediction>0", "did you mean 'mispredictions'?"},
      {"--fail-if", "first_mismatch>0", "is not one of connected, dropped"},
      {"--fail-if", "completed<1", "unknown figure 'completed'"},
      {"--fail-if", "dropped", "a shell needs the quotes"},
      {"--fail-if", "dropped=>1", "one of > >= < <= == !="},
      {"--fail-if", "dropped>nan", "and a number"},
      {"--fail-if", "server_tick_p99_ms>4", "needs --metrics"},
      {"--report", folder.file("absent/r.html"), "cannot be written"},
      {"--token-key", folder.file("absent.key"), "absent.key"},
      {"--token-audience", "eu", "need --token-key"},
      {"--churn", "-1", "--churn"},
      {"--ramp", "soon", "--ramp"}};
  for (const auto& [flag, value, cause] : cases)
    expect_error(server.client(brief_bots({flag, value})), 2, cause);
  EXPECT_FALSE(holds(server.stop().err, "Connect"));
}

TEST(BotsCommand, WithoutMetricsTheReportSaysWhatItShowsOfTheTick) {
  const TempFolder folder;
  const ServerProcess server({"--set", markup_for_a_name});
  result_of(server.client(brief_bots({"--report", folder.file("r.html")})));
  const std::string html = read_report(folder.file("r.html"));
  for (const char* part :
       {">passed<", "<h2>Gap", "Give --metrics", "<h2>Traffic", "<h2>Latency", "<h2>Corr"})
    EXPECT_TRUE(holds(html, part)) << part;
  EXPECT_FALSE(holds(html, "<h2>Tick time"));
}

TEST(BotsCommand, MetricsAddTheServersFiguresAndPlots) {
  const TempFolder folder;
  const ServerProcess server({"--set", markup_for_a_name});
  const auto result = result_of(server.client(brief_bots(
      {"--seconds", "2", "--metrics", server.http_address(), "--report", folder.file("r.html")})));
  for (const char* key : {"server_tick_mean_ms", "server_tick_p99_ms", "server_memory_mib",
                          "server_cpu_percent", "server_cpu_us_per_client_tick"}) {
    EXPECT_GT(result.at(key), 0) << key;
  }
  const std::string html = read_report(folder.file("r.html"));
  EXPECT_TRUE(holds(html, "<h2>Tick time"));
  EXPECT_FALSE(holds(html, "Give --metrics"));
}

TEST(BotsCommand, MetricsThatCannotBeReadStopItBeforeItJoins) {
  ServerProcess stopped;
  const std::string closed = stopped.http_address();
  ServerProcess server;
  stopped.stop();
  expect_error(server.client(brief_bots({"--metrics", closed})), 3, closed + "/metrics");
  EXPECT_FALSE(holds(server.stop().err, "Connect"));
}

}  // namespace
}  // namespace tallyho::test
