#include <filesystem>

#include <zip.h>

#include "server/level/limits.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"
#include "tests/level/map_text.hpp"
#include "tests/support/process.hpp"

namespace tallyho::level {
namespace {

class Pk3 : public ::testing::Test {
 protected:
  std::string pack(const std::vector<std::pair<std::string, std::string>>& files) const {
    zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : files) {
      const zip_int64_t index =
          zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
      zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, 1);
    }
    EXPECT_EQ(zip_close(zip), 0);
    return read_file(path, mebibyte);
  }

  std::string error_loading(const std::string& suffix = "") const {
    return test::error_from([&] { load_level(path + suffix); });
  }

  const test::TempFolder folder;
  const std::string path = folder.file("pack.PK3");
  const std::string yard = yard_text() + point_text("info_player_start", {0, 0, 24});
  const std::string barn = yard + volume_text("func_wall", "", crate.moved({99, 0, 0}));
};

TEST_F(Pk3, ItsOnlyLevelNeedsNoNameAndNothingIsWritten) {
  pack({{"textures/a.jpg", "x"}, {"../maps/yard.map", yard}, {"__MACOSX/._yard.map", "x"}});
  const Level level = load_level(path);
  EXPECT_EQ(level.name, "yard");
  EXPECT_EQ(level.file, path + ":yard");
  EXPECT_EQ(level.geometry, Geometry{{Brush{yard_floor}}});
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.file("")), {}), 1);
}

TEST_F(Pk3, OneOfSeveralIsNamedOrTheErrorListsThem) {
  pack({{"maps/yard.map", yard}, {"maps/barn.map", barn}});
  for (const char* name : {":barn", ":BARN.map", ":maps/barn.map"}) {
    EXPECT_EQ(load_level(path + name).geometry.solids.size(), 2U) << name;
    EXPECT_TRUE(equal_ignoring_case(short_name_of(path + name), "barn"));
  }
  EXPECT_TRUE(mentions(error_loading(), "as in pack.PK3:NAME. They are: barn, yard"));
  EXPECT_TRUE(mentions(error_loading(":shed"), "no level named 'shed', but holds: barn, yard"));
}

TEST_F(Pk3, ACompiledLevelIsTakenBeforeItsSources) {
  pack({{"maps/yard.map", yard}, {"maps/yard.bsp", "IBSP"}});
  EXPECT_TRUE(mentions(error_loading(), "pack.PK3:yard: cut short"));
}

TEST_F(Pk3, AScenarioMayNameALevelInOne) {
  pack({{"maps/yard.map", yard}, {"maps/barn.map", barn}});
  const test::Outcome outcome =
      test::run("tallyho-server",
                {"simulate", folder.write("a.toml", "map = 'pack.PK3:barn'\nseconds = 0.1\n")});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
}

TEST_F(Pk3, UnpackingStopsAtTheLimitWhateverSizeIsStated) {
  std::string bytes = pack({{"big.map", std::string(max_file_bytes + 1, ' ')}});
  constexpr std::size_t stated_size_in_directory = 24;
  bytes.replace(bytes.rfind("PK\1\2") + stated_size_in_directory, 4, std::string("\1\0\0\0", 4));
  EXPECT_TRUE(mentions(error_in(bytes, "a.pk3"), "unpacks to more than the limit of 64 MiB"));
}

TEST_F(Pk3, ABrokenOneNamesTheCause) {
  EXPECT_TRUE(mentions(error_loading(), "pack.PK3: cannot be read"));
  pack({{"readme.txt", "x"}});
  EXPECT_TRUE(mentions(error_loading(), "holds no level"));
  std::string bytes = pack({{"yard.map", yard}});
  EXPECT_TRUE(mentions(error_in(bytes.substr(0, 60), "a.pk3"), "cannot be read as a .pk3"));
  bytes[60] ^= 1;
  EXPECT_TRUE(mentions(error_in(bytes, "a.pk3"), "'yard.map' cannot be unpacked"));
}

}  // namespace
}  // namespace tallyho::level
