// The script `dev`, with stand-ins for the programs that would change this machine.
#include <filesystem>
#include <map>

#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace tallyho::test {
namespace {

/// `./dev build` on a machine that lacks every package, whose apt-get is `script`.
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

}  // namespace
}  // namespace tallyho::test
