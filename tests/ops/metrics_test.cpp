#include "server/ops/metrics.hpp"

#include <filesystem>

#include <gmock/gmock.h>

#include "shared/util/io/file.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

const char* const dashboard_file = "deploy/grafana/dashboards/tallyho.json";

std::string project_text(std::string_view file) { return read_file(project_file(file), mebibyte); }

/// The one that ./dev test unpacks, or else the one on the path.
::testing::AssertionResult promtool_passes(const std::vector<std::string>& arguments,
                                           const std::string& input = "/dev/null") {
  const std::string unpacked = project_file("build/tools/promtool");
  std::vector<std::string> command{"/bin/sh", "-c", R"(exec "$@" <"$0")", input,
                                   std::filesystem::exists(unpacked) ? unpacked : "promtool"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Outcome outcome = Process(command).finish();
  return ::testing::AssertionResult(outcome.exit_code == 0) << outcome.out << outcome.err;
}

std::vector<std::string> metrics_named_in(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view word : split(text, " \n\"`|(){}[],")) {
    if (word.starts_with("tallyho_") || word.starts_with("process_")) names.emplace_back(word);
  }
  return names;
}

TEST(Metrics, FollowARealMatchAndPassPromtool) {
  const ServerProcess server;
  EXPECT_EQ(server.metric("tallyho_players"), 0);
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  EXPECT_TRUE(ada.until([&] {
    return server.metric("tallyho_round_trip_seconds_count") > 0 &&
           server.metric("tallyho_inputs_total") > 0;
  }));
  EXPECT_EQ(server.metric("tallyho_players"), 1);
  EXPECT_EQ(server.metric(R"(tallyho_game_events_total{type="joined"})"), 1);
  for (const char* sample :
       {"tallyho_tick_duration_seconds_sum", R"(tallyho_tick_phase_seconds_total{phase="flush"})",
        "tallyho_sent_bytes_total", "tallyho_received_bytes_total", "tallyho_snapshots_total",
        "tallyho_store_up", "process_cpu_seconds_total", "process_resident_memory_bytes"}) {
    EXPECT_GT(server.metric(sample), 0) << sample;
  }
  ada.leave();
  EXPECT_TRUE(
      eventually([&] { return server.metric(R"(tallyho_goodbyes_total{reason="left"})") == 1; }));

  const TempFolder folder;
  EXPECT_TRUE(
      promtool_passes({"check", "metrics"}, folder.write("text", server.get("/metrics").body)));
}

TEST(Metrics, BucketsAreCumulativeAndIncludeTheirBounds) {
  ops::Metrics metrics;
  for (const Seconds time : {50e-6, 51e-6, 9.0}) metrics.tick_time.add(time);
  const std::string text = ops::metrics_text(metrics);
  for (const std::string line : {R"(_bucket{le="4e-05"} 0)", R"(_bucket{le="5e-05"} 1)",
                                 R"(_bucket{le="1"} 2)", R"(_bucket{le="+Inf"} 3)", "_count 3"}) {
    EXPECT_THAT(text, ::testing::HasSubstr("tallyho_tick_duration_seconds" + line + "\n"));
  }
}

TEST(Metrics, EveryOneThatIsUsedExistsAndEveryOneIsDocumented) {
  const std::string text = ops::metrics_text({});
  const std::vector<std::string> served = metrics_named_in(text);
  for (const char* file : {dashboard_file, "deploy/prometheus/rules.yml", "docs/operations.md"}) {
    const std::vector<std::string> used = metrics_named_in(project_text(file));
    EXPECT_GT(used.size(), 8) << file;
    for (const std::string& name : used) EXPECT_GT(std::ranges::count(served, name), 0) << name;
  }
  const std::vector<std::string> documented = metrics_named_in(project_text("docs/operations.md"));
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with("# TYPE")) continue;
    EXPECT_GT(std::ranges::count(documented, split(line, " ")[2]), 0) << line;
  }
}

TEST(Metrics, TheAlertsLoadAndFireOnlyForASickServer) {
  EXPECT_TRUE(
      promtool_passes({"check", "config", project_file("deploy/prometheus/prometheus.yml")}));
  EXPECT_TRUE(promtool_passes({"check", "rules", project_file("deploy/prometheus/rules.yml")}));
  EXPECT_TRUE(promtool_passes({"test", "rules", project_file("tests/ops/alerts.yml")}));
}

TEST(Metrics, TheDashboardsQueriesParse) {
  const auto dashboard = nlohmann::json::parse(project_text(dashboard_file));
  std::string rules = "groups:\n- name: dashboard\n  rules:\n";
  int count = 0;
  for (const auto& panel : dashboard.at("panels")) {
    for (const auto& target : panel.at("targets")) {
      std::string query = target.at("expr").dump();
      // Grafana fills these in with lengths of time.
      for (std::size_t at = 0; (at = query.find("$__")) != std::string::npos;) {
        query.replace(at, query.find(']', at) - at, "1m");
      }
      rules += "  - {record: q" + std::to_string(++count) + ", expr: " + query + "}\n";
    }
  }
  EXPECT_GT(count, 12);
  const TempFolder folder;
  EXPECT_TRUE(promtool_passes({"check", "rules", folder.write("rules.yml", rules)}));
}

}  // namespace
}  // namespace tallyho::test
