// Levels that clients keep on disk.
#include <filesystem>
#include <set>

#include <gtest/gtest.h>

#include "client-stub/library/level_download.hpp"
#include "protocol/codec/server/level_packer.hpp"
#include "shared/util/io/file.hpp"
#include "tests/c_api/local_match.hpp"
#include "tests/c_api/mock_server.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::c_api {
namespace {

namespace fs = std::filesystem;

std::set<std::string> names_in(const std::string& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

class CachedLevels : public testing::Test {
 protected:
  /// Joins and leaves.
  bool downloads_with(const std::string& cache) {
    LinkedGame& linked = match.games.emplace_back(match.rig.address(), client::LinkConditions{}, 1,
                                                  tallyho_options{.cache_folder = cache.c_str()});
    bool downloaded = false;
    EXPECT_TRUE(match.run_until([&] {
      downloaded = downloaded || linked.game.status().stage == TALLYHO_STAGE_DOWNLOADING;
      return linked.game.state == TALLYHO_OK;
    }));
    EXPECT_EQ(linked.game.level().hash, crypto::to_hex(package->hash));
    match.games.clear();
    return downloaded;
  }

  LocalMatch match;
  const net::SharedPackage package = net::package_level(*match.rig.match.arena());
  const std::string folder = match.folder.file("deep/levels");
  const std::string name = crypto::to_hex(package->hash) + ".level";
};

TEST_F(CachedLevels, AreDownloadedOnce) {
  EXPECT_TRUE(downloads_with(folder));
  EXPECT_EQ(names_in(folder), std::set{name});
  EXPECT_FALSE(downloads_with(folder));
  EXPECT_TRUE(downloads_with(""));
}

TEST_F(CachedLevels, AreDownloadedAgainAndMendedWhenTheFileIsNotTheLevel) {
  downloads_with(folder);
  const Bytes other = protocol::pack_level(flat_level());
  for (const std::string& damage : {std::string(), std::string(other.begin(), other.end())}) {
    write_file(folder + "/" + name, damage);
    EXPECT_TRUE(downloads_with(folder));
    EXPECT_FALSE(downloads_with(folder));
  }
}

TEST_F(CachedLevels, CostOnlyTheDownloadWhenTheFolderCannotBeMade) {
  const std::string under_a_file = match.folder.write("file", "text") + "/levels";
  EXPECT_TRUE(downloads_with(under_a_file));
  EXPECT_TRUE(downloads_with(under_a_file));
}

TEST(LevelFolder, RemovesTheLeastRecentlyUsedAndNothingElse) {
  const test::TempFolder temporary;
  temporary.write("save.level", std::string(50'000, 'x'));
  const client::LevelFolder folder(temporary.path(), 25'000);
  const auto package = [](std::uint8_t number) { return Bytes(10'000, number); };
  const auto has = [&](std::uint8_t number) {
    return folder.read(crypto::sha256(package(number))) == package(number);
  };
  for (const std::uint8_t number : Bytes{1, 2})
    folder.write(crypto::sha256(package(number)), package(number));
  EXPECT_TRUE(has(1));
  folder.write(crypto::sha256(package(3)), package(3));
  EXPECT_EQ(std::tuple(has(1), has(2), has(3)), std::tuple(true, false, true));
  EXPECT_TRUE(names_in(temporary.path()).contains("save.level"));
}

TEST(LevelCache, ClientsThatShareOneHoldOneDownloadBetweenThem) {
  const Bytes package = protocol::pack_level(flat_level());
  const protocol::LevelOffer offer{.hash = crypto::sha256(package),
                                   .size = static_cast<std::uint32_t>(package.size())};
  client::LevelCache cache;
  client::LevelDownload first = cache.start_download(offer);
  client::LevelDownload second = cache.start_download(offer);
  EXPECT_TRUE(first.add(ByteView(package).first(20)));
  EXPECT_TRUE(second.add(ByteView(package).first(10)));
  EXPECT_TRUE(second.add(ByteView(package).subspan(10)));
  ASSERT_TRUE(first.complete());
  EXPECT_NE(cache.finish(first), nullptr);
  EXPECT_FALSE(second.add(ByteView(package).first(1)));
}

TEST(ClientProgram, KeepsLevelsInTheUsersCacheFolderUnlessToldOtherwise) {
  const test::ServerProcess server;
  const test::TempFolder home;
  const auto play = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"bots", "--count", "1", "--seconds", "0.1"});
    return test::Process(server.client_command(words), {"XDG_CACHE_HOME=" + home.path()})
        .finish()
        .exit_code;
  };
  EXPECT_EQ(play({"--level-cache", "none"}), 0);
  EXPECT_TRUE(names_in(home.path()).empty());
  EXPECT_EQ(play({}), 0);
  EXPECT_EQ(names_in(home.file("tallyho/levels")).size(), 1U);
}

}  // namespace
}  // namespace tallyho::c_api
