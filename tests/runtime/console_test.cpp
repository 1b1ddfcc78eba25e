#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/runtime/client_group.hpp"

namespace tallyho::test {
namespace {

using testing::HasSubstr;

ServerProcess serve_with_input(const std::string& redirection,
                               const std::vector<std::string>& settings = {}) {
  return ServerProcess(on_small_map(settings), {}, "serve",
                       {"sh", "-c", "exec \"$@\" " + redirection, "sh"});
}

TEST(Console, TakesTheAdminCommandsAsAPanelSendsThem) {
  const TempFolder folder;
  ASSERT_EQ(mkfifo(folder.file("in").c_str(), 0600), 0);
  const Descriptor input(open(folder.file("in").c_str(), O_RDWR | O_CLOEXEC));
  ServerProcess server = serve_with_input("<" + folder.file("in"), {"http.listen=off"});
  ClientGroup clients;
  client::ClientOptions options;
  options.hello.name = "big ada";
  const client::Client& ada = *clients.join(server, options).client;

  const SettingList exchanges{
      {"status", "\"big ada\""},
      {"say good \"morning\", all\r", R"(said "good \"morning\", all")"},
      {"SET server.name \"Friday night\"", R"(applied now: server.name = "Friday night")"},
      {"set server.name", "error: usage: set <key> <value>"},
      {"set movement.speed x", "error: movement.speed: 'x' is not a number"},
      {"reload now", "error: usage: reload"},
      {"reload", R"(reloaded; applied now: server.name = "Tallyho")"},
      {"dance", "error: 'dance' is not a command"},
      {"say " + std::string(5000, 'a'), "error: the line is over 4096 bytes"},
      {"help", "ban <target> [--minutes N] [--replace] [reason]"},
      {"ban 0 --mintues 5", "error: '--mintues' is not an option"},
      {"ban \"big ada\" --minutes 5 team killing", R"(("big ada") for 5 minutes: "team killing")"},
      {"bans", R"("team killing"  as "big ada")"},
      {"stop", ""}};
  for (const auto& exchange : exchanges) {
    const std::size_t before = server.out().size();
    const std::string line = exchange.first + "\n";
    ASSERT_EQ(write(input.get(), line.data(), line.size()), std::ssize(line));
    ASSERT_TRUE(clients.play_until([&] {
      return server.out().find(exchange.second, before) != std::string::npos;
    })) << line
        << server.out();
  }
  const Outcome outcome = server.finish();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("\"team killing\" (by console)"));
  EXPECT_TRUE(clients.play_until([&] { return ada.ended().has_value(); }));
}

TEST(Console, TheEndOfInputDoesNotStopTheServer) {
  const TempFolder folder;
  const std::string lines =
      folder.write("lines", "\xEF\xBB\xBF# a comment\r\n\r\nsay first\r\nsay last");
  const ServerProcess server = serve_with_input("<" + lines);
  EXPECT_TRUE(eventually([&] { return server.out() == "said \"first\"\nsaid \"last\"\n"; }))
      << server.out();
  EXPECT_EQ(server.admin({"say", "still here"}).exit_code, 0);

  for (const ServerProcess& deaf :
       {serve_with_input("<&-"), serve_with_input("<" + lines, {"server.console=false"})}) {
    EXPECT_EQ(deaf.admin({"say", "still here"}).exit_code, 0);
    EXPECT_EQ(deaf.out(), "");
  }
}

}  // namespace
}  // namespace tallyho::test
