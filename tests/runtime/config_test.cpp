#include <cstdlib>

#include <gmock/gmock.h>

#include "server/runtime/config_sources.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "tests/support/process.hpp"

namespace tallyho::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Outcome print_config(std::vector<std::string> flags, std::vector<std::string> environment = {}) {
  flags.emplace_back("--print-config");
  return run("tallyho-server", std::move(flags), std::move(environment));
}

void expect_refusal(const Outcome& outcome, const std::string& message) {
  EXPECT_EQ(outcome.exit_code, 2) << message;
  EXPECT_THAT(outcome.err, HasSubstr(message));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

TEST(Config, FlagsGoOverTheEnvironmentAndThatOverTheFile) {
  const TempFolder folder;
  const std::string file =
      folder.write("a.toml", "[server]\ntick_rate = 20\nport = 20\nmax_players = 20\n");
  const std::string out = print_config({"--config", file, "--tick-rate", "40"},
                                       {"TALLYHO_SERVER_TICK_RATE=30", "TALLYHO_SERVER_PORT=30"})
                              .out;
  EXPECT_THAT(out, HasSubstr("\ntick_rate = 40\n"));
  EXPECT_THAT(out, HasSubstr("\nport = 30\n"));
  EXPECT_THAT(out, HasSubstr("\nmax_players = 20\n"));
  EXPECT_THAT(out, HasSubstr("\nspeed = 320\n"));
}

TEST(Config, WhatIsPrintedLoadsToTheSameSettings) {
  const TempFolder folder;
  const std::string printed =
      print_config({"--set", R"(server.name=a "b" \c)", "--set", "movement.friction=0.1", "--map",
                    "a.map,b.map", "--set", "abilities.jump.blocks=all"})
          .out;
  EXPECT_THAT(printed, HasSubstr(R"(maps = ["a.map", "b.map"])"));
  EXPECT_EQ(print_config({"--config", folder.write("a.toml", printed)}).out, printed);
}

TEST(Config, AFileAsWindowsSavesItReadsTheSame) {
  const TempFolder folder;
  EXPECT_EQ(print_config({"--config",
                          folder.write("a.toml", "\xEF\xBB\xBF\r\n[Movement]\r\nSPEED = 660\r\n")})
                .out,
            print_config({"--config", project_file("deploy/config/fast.toml")}).out);
}

TEST(Config, AFaultIsOneMessageWithItsPlaceAndCause) {
  const TempFolder folder;
  const auto with_file = [&](std::string_view text) {
    return print_config({"--config", folder.write("a.toml", text)});
  };
  expect_refusal(with_file("[movement]\n\nsped = 1\n"),
                 "a.toml:3: unknown setting 'movement.sped'; did you mean 'movement.speed'?");
  expect_refusal(with_file("tick_rate = 64\n"), "did you mean 'server.tick_rate'?");
  expect_refusal(with_file("[server]\ntick_rate = 129\n"),
                 "a.toml:2: server.tick_rate: '129' is outside 20 to 128");
  expect_refusal(with_file("[server]\ntick_rate = 64.5\n"), "is not a whole number");
  expect_refusal(with_file("[movement]\nspeed = nan\n"), "is not a number");
  expect_refusal(with_file("[movement]\nspeed = [1]\n"), "movement.speed takes no list");
  expect_refusal(with_file("[movement]\nfriction = 4,5\n"), "a.toml:2: ");
  expect_refusal(print_config({"--config", folder.file("none.toml")}), "none.toml: cannot be read");
  expect_refusal(print_config({"--set", "movement.friction=4,5"}), "write decimals with a point");
  expect_refusal(print_config({"--set", "movement.speed"}),
                 "--set: 'movement.speed' is not of the form");
  expect_refusal(print_config({"--log-format", "xml"}),
                 "--log-format: log.format: 'xml' is not one of text, json");
  expect_refusal(print_config({}, {"TALLYHO_MOVEMENT_SPED=1"}),
                 "did you mean TALLYHO_MOVEMENT_SPEED?");
  expect_refusal(print_config({}, {"TALLYHO_MOVEMENT_LIMIT_SPEED=maybe"}),
                 "TALLYHO_MOVEMENT_LIMIT_SPEED: ");
  expect_refusal(run("tallyho-server", {"chek"}), "'chek' is not one of serve, ");
  expect_refusal(run("tallyho-server", {"db", "frob"}), "'frob' is not one of backup");
}

TEST(Config, AVariableThatIsNoSettingsNearMissIsLetBe) {
  EXPECT_EQ(print_config({}, {"TALLYHO_SERVICE_HOST=127.0.0.1"}).exit_code, 0);
}

TEST(Config, SecretsAreNeverPrinted) {
  const Outcome outcome = print_config(
      {"--set", "auth.password=hunter2", "--db", "postgresql://a:hunter2@127.0.0.1/b"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hunter2")));
}

std::string settings_as_markdown() {
  runtime::Config config;
  SettingTable table;
  describe(table, config);
  // A row of one's own shows every field. The built-in weapons show only how they differ from it.
  for (const char* section : {"abilities", "classes", "weapons", "skills"})
    or_throw(table.declare(std::string(section) + ".your_own."));
  std::vector<const Setting*> rows;
  for (const Setting& setting : table.all()) {
    const Setting* usual =
        table.find("weapons.your_own" + setting.key.substr(setting.key.rfind('.')));
    const bool is_as_usual = setting.key.starts_with("weapons.") && usual != &setting &&
                             usual->print() == setting.print();
    if (!is_as_usual) rows.push_back(&setting);
  }
  const auto section = [](const Setting* setting) {
    return setting->key.substr(0, setting->key.find('.'));
  };
  std::string text;
  while (!rows.empty()) {
    const std::string name = section(rows.front());
    text += "\n### " + name + "\n\n| Setting | Default | Allowed | Meaning |\n|---|---|---|---|\n";
    std::erase_if(rows, [&](const Setting* row) {
      if (section(row) != name) return false;
      text += "| `" + row->key + "` | " + row->print() + " | " + row->allowed + " | " + row->help +
              (row->secret ? " Secret." : "") +
              (row->same_as.empty() ? "" : " The same as `" + row->same_as + "`.") + " |\n";
      return true;
    });
  }
  return text;
}

TEST(Config, TheDocsListEverySetting) {
  constexpr std::string_view marker = "<!-- The rest is written by ./dev docs. -->\n";
  const std::string path = project_file("docs/settings.md");
  const std::string page = read_file(path, mebibyte);
  const std::string wanted =
      page.substr(0, page.find(marker) + marker.size()) + settings_as_markdown();
  if (std::getenv("UPDATE_DOCS") != nullptr) write_file(path, wanted);
  EXPECT_TRUE(read_file(path, mebibyte) == wanted)
      << "docs/settings.md is out of date: run ./dev docs";
}

}  // namespace
}  // namespace tallyho::test
