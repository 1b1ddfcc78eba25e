#include <algorithm>

#include "server/level/limits.hpp"
#include "server/level/materials.hpp"
#include "shared/sim/collision/brush_builder.hpp"
#include "shared/sim/collision/world.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::level {
namespace {

Level world_of(const std::string& shapes) {
  return parse_level(entity_text("worldspawn", "", shapes), "world.map");
}

/// 256 long and 64 wide, rising to 64 in the middle.
std::string arch_text(std::string_view texture) {
  return fmt::format(
      "{{ patchDef2 {{ {} ( 3 3 0 0 0 ) (\n"
      "( ( 0 0 0 0 0 ) ( 0 32 0 0 0 ) ( 0 64 0 0 0 ) )\n"
      "( ( 128 0 128 0 0 ) ( 128 32 128 0 0 ) ( 128 64 128 0 0 ) )\n"
      "( ( 256 0 0 0 0 ) ( 256 32 0 0 0 ) ( 256 64 0 0 0 ) )\n"
      ") }} }}\n",
      texture);
}

std::string brush_def_text(const Box& box) {
  return "{ brushDef " + box_text(box, "( ( 0.5 0 0 ) ( 0 0.5 0 ) ) base/wall 0 0 0") + "}\n";
}

TEST(MapReader, EveryDialectGivesTheSameBrush) {
  for (const std::string& brush : {
           box_text(crate),
           box_text(crate, "{fence [ 1 0 0 1e-05 ] [ 0 -1 0 -nan ] 0 1 1"),
           box_text(crate, "e1u1/wall 0 0 0 1 1 134217728 0 0"),
           box_text(crate, "\"a name (with spaces)\" [1 0 0 0] [0 1 0 0] 0 1 1 0 0 0"),
           box_text(crate, "stone 0 0 0 1 1 // a comment }"),
           box_text(crate, "stone 0 0 0 1 1;TX1"),
           brush_def_text(crate),
       }) {
    const Level level = world_of(brush);
    const bool is_fence = brush.find("{fence") != std::string::npos;
    const Brush expected{crate, {}, is_fence ? stops_all_but_sight : stops_everything};
    EXPECT_EQ(level.geometry.solids, std::vector{expected}) << brush;
    EXPECT_EQ(level.bounds, crate);
    EXPECT_TRUE(level.warnings.empty());
  }
}

TEST(MapReader, TakesFilesAsEditorsSaveThem) {
  const std::string clean = yard_text() + entity_text("info_player_start", "'origin' '1e2 0 24'");
  std::string windows = "\xEF\xBB\xBF";
  std::string wide = "\xFF\xFE";
  std::string shouted;
  for (const char c : clean) {
    windows += c == '\n' ? "\r\n" : std::string(1, c);
    wide += {c, '\0'};
    shouted += static_cast<char>(std::toupper(c));
  }
  for (const std::string& text : {windows, wide, shouted, clean + "\x1A"}) {
    const Level level = parse_level(text, "yard.map");
    EXPECT_EQ(level.geometry.solids, std::vector{Brush{yard_floor}});
    EXPECT_TRUE(is_near(level.spawns.at(0).position, {100, 0, 0}));
    EXPECT_EQ(level.spawns.at(0).line, 10);
  }
}

TEST(MapReader, ABackslashMayEndAPathOrEscapeAQuote) {
  const Level level = yard_with(entity_text(
      "info_fox", "'wad' 'c:\\new\\'\n'message' 'say \\'hi\\' // now'\n'origin' '8 0 0'"));
  EXPECT_TRUE(is_near(level.foxes.at(0).position, {8, 0, 0}));
}

TEST(MapReader, TexturesAndContentsDecideWhatIsSolid) {
  for (const char* surface :
       {"sky4 0 0 0 1 1", "CLIP 0 0 0 1 1", "common/caulk 0 0 0 1 1", "skip 0 0 0 1 1",
        "{trigger 0 0 0 1 1", "fogstone 0 0 0 1 1", "hint/brick 0 0 0 1 1", "lavarock 0 0 0 1 1",
        "e1u1/clip 0 0 0 1 1 196608 128 0", "e1u1/window 0 0 0 1 1 2 0 0"}) {
    EXPECT_EQ(world_of(box_text(crate, surface)).geometry.solids.size(), 1U) << surface;
  }
  const auto expect_passable = [](const std::string& surface, Medium medium) {
    const Level level = world_of(box_text(crate, surface));
    EXPECT_TRUE(level.geometry.solids.empty()) << surface;
    EXPECT_EQ(World(level.geometry).liquid_at(crate.centre()), medium) << surface;
    EXPECT_EQ(level.counts.brushes, 1);
  };
  for (const std::string name :
       {"HINT", "origin", "trigger", "common/nodrop", "common/donotenter", "common/botclip",
        "common/clusterportal", "common/areaportal", "common/nodrawnonsolid", "common/fog",
        "common/skip", "common/clipmonster"}) {
    expect_passable(name + " 0 0 0 1 1", Medium::air);
  }
  for (const std::string name : {"*water0", "!WATER", "common/watercaulk", "liquids/clear"})
    expect_passable(name + " 0 0 0 1 1", Medium::water);
  for (const std::string name : {"*lava1", "common/lavacaulk", "liquids/flatlavahell"})
    expect_passable(name + " 0 0 0 1 1", Medium::lava);
  expect_passable("*slime0 0 0 0 1 1", Medium::slime);
  for (const auto& [flag, medium] :
       {std::pair{8, Medium::lava}, {16, Medium::slime}, {32, Medium::water}, {64, Medium::air}}) {
    expect_passable(fmt::format("a/b 0 0 0 1 1 {} 0 0", flag), medium);
  }
}

TEST(MapReader, ClipAndGlassStopOnlyWhatTheirGamesHaveThemStop) {
  constexpr Contents all_but_sight = stops_movement | stops_shots;
  for (const auto& [surface, contents] : std::vector<std::pair<const char*, Contents>>{
           {"clip 0 0 0 1 1", stops_movement},
           {"common/metalclip 0 0 0 1 1", stops_movement},
           {"a/b 0 0 0 1 1 65536 0 0", stops_movement},
           {"common/clipmissile 0 0 0 1 1", stops_shots},
           {"common/weapclip 0 0 0 1 1", all_but_sight},
           {"{grate 0 0 0 1 1", all_but_sight},
           {"e1u1/pane 0 0 0 1 1 0 16 0", all_but_sight},
           {"common/caulk 0 0 0 1 1", stops_everything},
       }) {
    const Level level = world_of(box_text(crate, surface));
    const World world(level.geometry);
    for (const Contents mask : {stops_movement, stops_shots, stops_sight}) {
      EXPECT_EQ(world.ray({-9, 8, 8}, {99, 8, 8}, mask).hit(), (contents & mask) != 0) << surface;
    }
    EXPECT_EQ(level.bounds, contents & stops_movement ? crate : Box{}) << surface;
  }
}

TEST(MapReader, EachGameHasItsWayToMarkALadder) {
  const std::vector ladder{Brush{crate}};
  for (const char* surface : {"ladder 0 0 0 1 1", "common/ladder 0 0 0 1 1 0 0 0",
                              "e1u1/rungs 0 0 0 1 1 536870912 0 0"}) {
    const Geometry geometry = world_of(box_text(crate, surface)).geometry;
    EXPECT_EQ(geometry.ladders, ladder) << surface;
    EXPECT_EQ(geometry.solids.size(), 1U) << surface;
  }
  EXPECT_EQ(yard_with(volume_text("func_ladder", "")).geometry.ladders, ladder);
  EXPECT_TRUE(
      world_of(box_text(crate, "common/caulk 0 0 0 1 1 536870912 0 0")).geometry.ladders.empty());
}

TEST(MapReader, AFuncWaterIsTheLiquidThatItsSkinNames) {
  EXPECT_EQ(yard_with(volume_text("func_water", "") + volume_text("func_water", "'skin' '-5'"))
                .geometry.liquids,
            (std::vector<Liquid>{{{crate}, Medium::water}, {{crate}, Medium::lava}}));
}

TEST(MapReader, TellsItsGameByTexturesClassesOrHeading) {
  EXPECT_EQ(level_with(quake_floor, "").dialect, "Quake");
  EXPECT_EQ(level_with(quake_2_floor, "").dialect, "Quake II");
  EXPECT_EQ(level_with(quake_3_floor, "").dialect, "Quake III");
  EXPECT_EQ(level_with(half_life_floor, "").dialect, "Half-Life");
  EXPECT_EQ(level_with(quake_3_floor, entity_text("script_multiplayer")).dialect,
            "Enemy Territory");
  EXPECT_EQ(parse_level("// Game: Quake 2\n" + yard_text(), "a.map").dialect, "Quake II");
}

TEST(MapReader, AValueMayRunOverSeveralLines) {
  const Level level = yard_with(entity_text("info_null", "'message' 'one\ntwo\n'") +
                                point_text("info_fox", {8, 0, 0}));
  EXPECT_EQ(level.foxes.at(0).line, 13);
  EXPECT_TRUE(mentions(error_in("{\n\"a\" \"b\n\"c\" \"d\"\n}"), ":2: a quote is not closed"));
}

TEST(MapReader, ClassesDecideWhatIsSolid) {
  const auto solids_with = [](const char* name) {
    return yard_with(entity_text(name, "", box_text(crate))).geometry.solids.size();
  };
  for (const char* name : {"func_group", "func_detail", "func_detail_wall", "Func_Wall"}) {
    EXPECT_EQ(solids_with(name), 2U) << name;
  }
  for (const char* name : {"func_illusionary", "func_detail_illusionary", "trigger_once",
                           "func_vault_landing", "func_door"}) {
    EXPECT_EQ(solids_with(name), 1U) << name;
  }
}

TEST(MapReader, OmittedLayersAndSinglePlayerEntitiesAreCountedButDropped) {
  const auto group = [](const char* keys) {
    return entity_text("func_group", keys, box_text(crate));
  };
  const Level level =
      yard_with(group("'_tb_type' '_tb_group' '_tb_id' '3' '_tb_group' '2'") +
                group("'_tb_type' '_tb_layer' '_tb_id' '1' '_tb_layer_omit_from_export' '1'") +
                group("'_tb_type' '_tb_group' '_tb_id' '2' '_tb_layer' '1'") +
                group("'_tb_type' '_tb_layer' '_tb_id' '4'") + group("'spawnflags' '2049'") +
                group("'spawnflags' '1792'") + entity_text("light", "'spawnflags' 'on'") +
                entity_text("info_player_start", "'_tb_group' '3'"));
  EXPECT_EQ(level.geometry.solids.size(), 3U);
  EXPECT_EQ(level.counts.brushes, 7);
  EXPECT_EQ(level.counts.spawns, 1);
  EXPECT_TRUE(level.spawns.empty());
}

TEST(MapReader, APatchFollowsItsCurve) {
  const Level level = world_of(arch_text("base/wall") + brush_def_text(crate.moved({0, 900, 0})));
  EXPECT_EQ(level.counts.patches, 1);
  EXPECT_EQ(level.counts.brushes, 1);
  const World world(level.geometry);
  for (int step = 1; step < 32; ++step) {
    const float t = static_cast<float>(step) / 32;
    const Trace drop = world.ray({256 * t, 20, 200}, {256 * t, 20, -9});
    EXPECT_NEAR(drop.end.z, 256 * t * (1 - t), 2.2) << t;
  }
  EXPECT_EQ(world_of(arch_text("common/nodrawnonsolid")).geometry, Geometry{});
  EXPECT_EQ(world_of(arch_text("common/clip")).geometry.solids.at(0).contents, stops_movement);
}

TEST(MapReader, APatchDef3IsTheSamePatch) {
  const std::string older = arch_text("base/wall");
  const std::string newer =
      "{ patchDef3 { base/wall ( 3 3 4 4 0 0 0 )" + older.substr(older.find(" (\n"));
  EXPECT_FALSE(world_of(newer).geometry.mesh.triangles.empty());
  EXPECT_EQ(world_of(newer).geometry, world_of(older).geometry);
}

TEST(MapReader, BrokenBrushesAreWarnedOfByLine) {
  std::string with_flat_face = box_text(crate);
  with_flat_face.insert(2, "( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) stone 0 0 0 1 1\n");
  const Level level = world_of(with_flat_face + box_text({crate.max, crate.min}) +
                               box_text({{0, 0, 0}, {1e9F, 8, 8}}));
  EXPECT_EQ(level.geometry.solids, std::vector{Brush{crate}});
  EXPECT_TRUE(mentions(level.warnings.at(0), "world.map:2: a face is left out"));
  EXPECT_TRUE(mentions(level.warnings.at(1), "world.map:10: a brush is left out"));
  EXPECT_TRUE(mentions(level.warnings.at(2), "more than 65536 units"));
}

TEST(MapReader, BrokenFilesNameTheLineAndCause) {
  const std::string start = "{\n\"classname\" \"worldspawn\"\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "bad.map: not a level: it has no worldspawn"},
      {"\nhello", "bad.map:2: expected '{' to begin an entity, but found 'hello'"},
      {start, "bad.map:2: expected a key in quotes, a brush, or '}'"},
      {start + "\"a\" \"b\n}", "bad.map:3: a quote is not closed"},
      {start + "\"a\"\n\"b\" \"c\"\n}", "bad.map:3: the key 'a' has no value"},
      {start + "{\n( 0 0 x )", "bad.map:4: expected a number, but found 'x'"},
      {start + "{\n( 0 0 nan )", "bad.map:4: expected a number, but found 'nan'"},
      {start + "{\n( 0 0 1,5 )", "bad.map:4: expected a number with a point, not a comma"},
      {start + "{\n( 0 0 )", "bad.map:4: expected a number, but found ')'"},
      {start + box_text(crate, "stone 0 0"), "bad.map:5: expected a number, but found '('"},
      {start + "{\nbrushDef3", "bad.map:4: expected a face, or '}' to end the brush"},
      {start + "{ patchDef2 { a ( 4 3", "bad.map:3: a patch has a side of 4 points"},
      {start + "{ patchDef2 { a ( 1e99 3", "bad.map:3: a patch has a side of 1e+99 points"},
  };
  for (const auto& [text, message] : cases) EXPECT_TRUE(mentions(error_in(text), message));
  EXPECT_TRUE(
      mentions(test::error_from([] { load_level("/none.map"); }), "/none.map: cannot be read"));
}

TEST(MapReader, EveryPrefixOfAFileIsRefused) {
  const std::string text = entity_text("worldspawn", "", brush_def_text(crate) + arch_text("a"));
  for (std::size_t size = 0; size + 1 < text.size(); ++size) {
    EXPECT_TRUE(mentions(error_in(text.substr(0, size)), "bad.map:")) << size;
  }
}

TEST(MapReader, LimitsAreEnforced) {
  const std::string face = "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) a 0 0 0 1 1\n";
  EXPECT_TRUE(mentions(error_in("{{" + repeated(face, max_faces_per_brush + 1) + "}}"),
                       "limit of 512 faces"));
  EXPECT_TRUE(mentions(error_in(repeated("{}", max_entities + 1)), "limit of 65536 entities"));
  EXPECT_TRUE(mentions(error_in("{" + repeated("\"\"\"\"", max_keys + 1)), "limit of 500000 keys"));

  const Level noisy = world_of(repeated("{}", max_warnings + 7));
  EXPECT_EQ(noisy.warnings.size(), max_warnings + 1);
  EXPECT_EQ(noisy.warnings.back(), "world.map: 7 more warnings");
}

}  // namespace
}  // namespace tallyho::level
