// What --report holds after each way that a run can end.
#include <csignal>
#include <ctime>

#include <fmt/chrono.h>

#include "tests/tools/tools.hpp"

namespace tallyho::test {
namespace {

std::string date_now() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

/// The parameter is the command.
struct ReportOfARun : testing::TestWithParam<std::string> {
  TempFolder folder;
  std::string path = folder.write("report.html", "<span>passed</span> last week");
  std::string before = date_now();
  ServerProcess server;

  /// Of a run that does not end by itself.
  std::vector<std::string> command(std::vector<std::string> flags = {}) const {
    if (GetParam() == "bots") flags.insert(flags.end(), {"--count", "2", "--seconds", "600"});
    if (GetParam() == "replay") flags.push_back(folder.write("long.csv", "ticks\n64000\n"));
    flags.insert(flags.begin(), {GetParam(), "--report", path});
    return server.client_command(flags);
  }

  bool has_played() const {
    return eventually([&] { return server.metric("tallyho_inputs_total") > 128; });
  }

  void expect_report(const std::string& verdict, std::string_view cause) const {
    const std::string html = read_file(path, 4 * mebibyte);
    EXPECT_TRUE(holds(html, ">" + verdict + "</span></h1>")) << html.substr(0, 200);
    EXPECT_TRUE(holds(html, cause)) << cause;
    EXPECT_FALSE(holds(html, ">passed<"));
    const std::string_view attribute = "datetime=\"";
    ASSERT_TRUE(holds(html, attribute));
    const std::string date = html.substr(html.find(attribute) + attribute.size(), before.size());
    EXPECT_GE(date, before);
    EXPECT_LE(date, date_now());
  }
};

TEST_P(ReportOfARun, ThatCannotJoinSaysSo) {
  expect_error(Process(command({"--server-key", std::string(64, '1')})).finish(), 3,
               "could not join");
  expect_report("failed", "could not join " + server.address());
}

TEST_P(ReportOfARun, ThatLosesTheServerSaysSoAndKeepsItsPlots) {
  Process client(command());
  ASSERT_TRUE(has_played());
  server.stop();
  const bool bots = GetParam() == "bots";
  EXPECT_EQ(client.finish().exit_code, bots ? 1 : 3);
  expect_report("failed", bots ? "2 of the bots ended" : "lost " + server.address());
  EXPECT_TRUE(holds(read_file(path, 4 * mebibyte), "class=\"chart\""));
}

TEST_P(ReportOfARun, ThatIsKilledIsUnfinished) {
  Process client(command());
  ASSERT_TRUE(server.logs("Join"));
  client.signal(SIGKILL);
  client.finish();
  expect_report("unfinished", "was killed");
}

TEST_P(ReportOfARun, ThatIsInterruptedSaysHowFarItGot) {
  Process client(command());
  ASSERT_TRUE(has_played());
  ASSERT_TRUE(GetParam() == "replay" ||
              eventually([&] { return holds(client.err(), "2 playing"); }));
  client.signal(SIGINT);
  const Outcome outcome = client.finish();
  if (GetParam() == "replay") return expect_report("failed", "stopped after");
  const auto result = result_of(outcome);
  EXPECT_EQ(result.at("completed"), false);
  EXPECT_LT(result.at("measured_seconds"), 600);
  EXPECT_TRUE(holds(outcome.err, "warning: the run was cut short"));
  expect_report("cut short", " s of 600");
}

INSTANTIATE_TEST_SUITE_P(Each, ReportOfARun, testing::Values("replay", "bots"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace tallyho::test
