#include <map>

#include <gmock/gmock.h>

#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"
#include "tests/level/map_text.hpp"
#include "tests/support/files.hpp"

// Levels by other authors, with an index of what each holds.
namespace tallyho::level {
namespace {

using IndexRow = std::map<std::string_view, std::string_view>;

std::vector<IndexRow> rows_of(std::string_view table) {
  const auto lines = split(table, "\n");
  const auto names = split(lines.at(0), "\t");
  std::vector<IndexRow> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto cells = split(lines[row + 1], "\t");
    for (std::size_t i = 0; i < cells.size(); ++i) rows[row][names.at(i)] = cells[i];
  }
  return rows;
}

/// From metres with Y up.
Box box_at(std::string_view gltf_point) {
  const auto words = split(gltf_point, " ");
  const auto number = [&](int i) { return 32 * parse_number(words.at(i)).value_or(0); };
  const Vec3 point = to_float({number(0), -number(2), number(1)});
  return {point, point};
}

TEST(RealLevels, HoldWhatTheirIndexSays) {
  OUTSIDE_FILE_OR_SKIP(index, "maps/index.tsv");
  const std::string table = read_text_file(index, mebibyte);
  for (IndexRow& row : rows_of(table)) {
    SCOPED_TRACE(row["file"]);
    OUTSIDE_FILE_OR_SKIP(path, "maps/" + std::string(row["file"]));
    const Level level = load_level(path);
    const auto count = [&](const char* column) { return parse_integer(row[column]).value_or(0); };
    EXPECT_EQ(level.counts.brushes, count("brushes"));
    EXPECT_EQ(level.counts.patches, count("patches"));
    EXPECT_EQ(level.counts.triangles, count("triangles"));
    EXPECT_EQ(level.counts.spawns, count("info_player_points"));
    EXPECT_EQ(level.spawns.empty(), level.counts.spawns == 0);
    // A level for a single player has logic that a match lacks. The others need no allowance.
    const bool is_for_one = row["file"] == "librequake_e1m1.map";
    for (const std::string& warning : level.warnings) {
      EXPECT_THAT(warning, ::testing::ContainsRegex(
                               is_for_one ? "does not count|no player can activate|loops back|"
                                            "has no target|must be shot"
                                          : "rotates"));
    }
    if (row["bounds_min"] == "-") continue;
    const Box bounds = box_at(row["bounds_min"]).merged(box_at(row["bounds_max"]));
    EXPECT_TRUE(is_near(level.bounds.min, bounds.min, 0.01F));
    EXPECT_TRUE(is_near(level.bounds.max, bounds.max, 0.01F));
  }
}

}  // namespace
}  // namespace tallyho::level
