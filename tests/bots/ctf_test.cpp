#include <filesystem>

#include <gtest/gtest.h>

#include "server/bots/bot_manager.hpp"
#include "server/level/load.hpp"
#include "server/record/recorder.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scripts.hpp"

namespace tallyho::bots {
namespace {

/// Twelve bots that play capture the flag.
class FlagGame {
 public:
  explicit FlagGame(const std::string& map, std::vector<game::Script> plugins = {})
      : match(settings, game::prepare_arena(level::load_level(map), settings), 1, 0, std::nullopt,
              {test::shipped_script("ctf"), std::move(plugins)}),
        bots_({12}, match, commands_, 0, bake_nav_graph(match.arena())) {}

  void tick() {
    bots_.update(true);
    for (const game::MatchCommand& command : std::exchange(commands_, {})) match.apply(command);
    std::vector<game::UserCommand> inputs;
    bots_.add_inputs(inputs);
    match.step(inputs);
    EXPECT_TRUE(match.requests().empty()) << std::get<game::request::Log>(match.requests()[0]).line;
    match.clear_events();
  }

  /// In a match of the usual length.
  bool both_teams_capture() {
    while (match.phase() != Phase::scoreboard) {
      tick();
      if (match.team_score(Team::red) > 0 && match.team_score(Team::blue) > 0) return true;
    }
    return false;
  }

  game::MatchSettings settings;
  game::Match match;

 private:
  game::CommandQueue commands_;
  BotManager bots_;
};

TEST(CaptureTheFlag, BotsOfBothTeamsCaptureOnTheFarm) {
  EXPECT_TRUE(FlagGame("farm").both_teams_capture());
}

TEST(CaptureTheFlag, BotsOfBothTeamsCaptureOnARealLevel) {
  OUTSIDE_FILE_OR_SKIP(path, "maps/openarena_kaos.map");
  EXPECT_TRUE(FlagGame(path).both_teams_capture());
}

/// All that it does depends on the order of keys, on a sort with ties, on `tostring` and on chance.
const game::Script shuffler{"shuffler", R"(
  local marks = {}
  tallyho.every(0.5, function()
    for _, player in ipairs(tallyho.players()) do
      marks[player], marks[player.name .. math.random(4)], marks[{}] = player, player, player
    end
    local order = {}
    for key, player in pairs(marks) do
      order[#order + 1] = { tostring(key), player, math.random(3) }
      if math.random() < 0.3 then marks[key] = nil end
    end
    table.sort(order, function(a, b) return a[3] < b[3] end)
    order[1][2]:push{ x = 0, y = 0, z = 50 + #order[2][1] }
    order[#order][2]:store("last", order[#order // 2][1])
    local _, first = next(marks)
    first:add_score(1)
  end))"};

TEST(CaptureTheFlag, ARecordingWithAScriptThatShufflesVerifiesInOtherProcesses) {
  const test::TempFolder folder;
  FlagGame game("farm", {shuffler});
  {
    SettingTable table;
    describe(table, game.settings);
    const record::Recorder recorder(
        {.path = folder.file("ctf.rec")}, table, game.match,
        {[&] { return game.match.tick() * 1000 / 64; }, [](Slot) { return record::Client{}; },
         [](std::string_view) {}, [](std::string_view line) { ADD_FAILURE() << line; }});
    for (int tick = 0; tick < 30 * 64; ++tick) game.tick();
    // The second file starts from players who bring their values with them.
    game.match.change_arena(game.match.arena(), {}, game.match.ruleset());
    for (int tick = 0; tick < 10 * 64; ++tick) game.tick();
  }
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    ++files;
    for (int run = 0; run < 3; ++run) {
      const test::Outcome outcome = test::run("tallyho-server", {"verify", entry.path()});
      EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    }
  }
  EXPECT_EQ(files, 2);
}

}  // namespace
}  // namespace tallyho::bots
