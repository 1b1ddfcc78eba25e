// A sanitizer's own mappings are far beyond any cap.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

#include <fstream>

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/runtime/client_group.hpp"

namespace tallyho::test {
namespace {

rlim_t address_space_of(const Process& process) {
  rlim_t pages = 0;
  std::ifstream("/proc/" + std::to_string(process.id()) + "/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

std::size_t count_skips(const ServerProcess& server) {
  const std::string log = server.err();
  return std::ranges::count_if(split(log, "\n"), [](std::string_view line) {
    return line.find("skipping a map: ") != std::string_view::npos;
  });
}

TEST(MemoryCap, AMapThatDoesNotFitIsSkippedAtWhateverStageItRunsOut) {
  const TempFolder folder;
  const std::string terrain = folder.file("terrain.glb");
  Process(
      {project_file("tests/level/make_terrain.py"), terrain, "--cells", "100", "--metres", "60"})
      .finish();
  // With one heap, no thread has address space in reserve.
  ServerProcess server({"--map", "farm," + terrain, "--bots", "2"}, {"MALLOC_ARENA_MAX=1"});
  ClientGroup clients;
  const client::Client& client = *clients.join(server).client;

  rlimit cap{address_space_of(server), RLIM_INFINITY};
  std::size_t skips = 0;
  for (; client.level().name == "farm" && skips < 800; ++skips) {
    cap.rlim_cur += 1 << 18;
    ASSERT_EQ(prlimit(server.id(), RLIMIT_AS, &cap, nullptr), 0);
    server.post("/api/v1/admin/map", R"({"map":"terrain"})", server.token());
    ASSERT_TRUE(clients.play_until([&] {
      return count_skips(server) > skips || client.level().name != "farm" || !server.running();
    }));
    ASSERT_TRUE(server.running()) << server.err();
  }
  EXPECT_GT(skips, 5);
  EXPECT_TRUE(server.logs(terrain + ": there is not enough memory to load it"));
  EXPECT_TRUE(clients.play_until([&] { return client.playing(); }));
  EXPECT_EQ(client.level().name, "terrain");
}

}  // namespace
}  // namespace tallyho::test

#endif
