// The project's own scripts: `dev`, and the check on layers.
#include <filesystem>
#include <map>

#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace tallyho::test {
namespace {

/// `./dev build` with stand-ins for all that would change this machine. Its apt-get is `script`.
Outcome build_with_apt(const std::string& script) {
  const TempFolder bin;
  for (const auto& [name, text] : std::map<std::string, std::string>{{"apt-get", script},
                                                                     {"dpkg-query", "exit 1"},
                                                                     {"sudo", "exec \"$@\""},
                                                                     {"cmake", ""},
                                                                     {"sleep", ""}}) {
    permissions(bin.write(name, "#!/bin/sh\n" + text), std::filesystem::perms::owner_all);
  }
  return Process({"env", "PATH=" + bin.path() + ":/usr/bin:/bin", project_file("dev"), "build"})
      .finish();
}

TEST(Dev, WaitsWhileAnotherAptHoldsTheLock) {
  const Outcome outcome = build_with_apt(R"sh(
    echo >>"tries-$1"
    [ "$(wc -l <"tries-$1")" -gt 2 ] && echo "did $1" && exit 0
    echo "E: Could not get lock /var/lib/apt/lists/lock. It is held by process 1 (apt-get)" >&2
    exit 100)sh");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  for (const char* words : {"waiting", "did update", "did install"})
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(words));
}

TEST(Dev, StopsAtAnyOtherFailureOfApt) {
  const Outcome outcome = build_with_apt("echo 'E: Unable to locate package' >&2; exit 100");
  EXPECT_NE(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("Unable to locate package"));
  EXPECT_THAT(outcome.err, ::testing::Not(::testing::HasSubstr("waiting")));
}

/// What the check says of a tree of one file.
std::string layer_faults(const std::filesystem::path& file, const std::string& text) {
  const TempFolder tree;
  std::filesystem::create_directories(tree.path() / file.parent_path());
  tree.write(file.string(), text);
  const Outcome outcome = Process({project_file("cmake/check_layers.py"), tree.path()}).finish();
  EXPECT_EQ(outcome.exit_code, outcome.err.empty() ? 0 : 1);
  return outcome.err;
}

TEST(Layers, AnIncludeAgainstTheArrowsIsNamed) {
  EXPECT_EQ(layer_faults("server/net/a.cpp", "#include \"server/game/match.hpp\""), "");
  for (const auto& [file, header] : std::map<std::string, std::string>{
           {"client-stub/tools/bots/a.cpp", "\"server/game/match.hpp\""},
           {"client-stub/library/a.cpp", "\"shared/nav/nav_mesh.hpp\""},
           {"server/game/a.cpp", "\"server/net/net_server.hpp\""},
           {"server/net/a.cpp", "\"protocol/transport/enet/host.hpp\""},
           {"protocol/transport/a.cpp", "<enet/enet.h>"},
           {"shared/util/a.cpp", "\"shared/sim/enums.hpp\""}}) {
    EXPECT_THAT(layer_faults(file, "\n#include " + header), ::testing::StartsWith(file + ":2: "));
  }
  EXPECT_THAT(layer_faults("shared/sim/a.hpp", "#pragma once"),
              ::testing::HasSubstr("what it is for"));
}

}  // namespace
}  // namespace tallyho::test
