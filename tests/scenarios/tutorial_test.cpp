#include <filesystem>

#include <gtest/gtest.h>

#include "shared/util/io/file.hpp"
#include "tests/support/process.hpp"

namespace tallyho {
namespace {

std::string koth_file(const std::string& name) {
  return test::project_file("docs/examples/koth/" + name);
}

/// The text of each fenced block of that language.
std::vector<std::string> tutorial_blocks(const std::string& language) {
  const std::string page = read_file(test::project_file("docs/make-a-mode.md"), mebibyte);
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = page.find(fence); at != page.npos; at = page.find(fence, at)) {
    at += fence.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

TEST(Tutorial, ItsScenarioPasses) {
  const auto outcome =
      test::run("tallyho-server", {"simulate", "--quiet", koth_file("scenario.toml")});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.err, "");
}

TEST(Tutorial, ItsScenarioFailsWithAScriptThatDoesNothing) {
  const test::TempFolder folder;
  std::filesystem::copy(koth_file(""), folder.path());
  folder.write("koth.lua", "");
  const auto outcome =
      test::run("tallyho-server", {"simulate", "--quiet", folder.file("scenario.toml")});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_NE(outcome.err.find("teams.red is"), outcome.err.npos) << outcome.err;
}

TEST(Tutorial, ItsLuaBlocksAreTheWholeScript) {
  std::string script;
  for (const std::string& block : tutorial_blocks("lua"))
    script.append(script.empty() ? "" : "\n").append(block);
  EXPECT_EQ(script, read_file(koth_file("koth.lua"), mebibyte));
}

TEST(Tutorial, ItsTomlBlocksAreInTheConfigOrTheScenario) {
  const std::string files =
      read_file(koth_file("koth.toml"), mebibyte) + read_file(koth_file("scenario.toml"), mebibyte);
  const std::vector<std::string> blocks = tutorial_blocks("toml");
  EXPECT_FALSE(blocks.empty());
  for (const std::string& block : blocks) EXPECT_NE(files.find(block), files.npos) << block;
}

}  // namespace
}  // namespace tallyho
