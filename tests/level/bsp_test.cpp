#include <array>
#include <bit>

#include "shared/sim/collision/world.hpp"
#include "shared/sim/math/random.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::level {
namespace {

using Words = std::vector<std::int32_t>;

std::int32_t word_of(float value) { return std::bit_cast<std::int32_t>(value); }

/// Writes a .bsp, one 32-bit word at a time.
struct TinyBsp {
  enum Lump {
    shaders = 1,
    planes = 2,
    models = 7,
    brushes = 8,
    sides = 9,
    vertices = 10,
    surfaces = 13
  };
  enum Shader { solid, water, lava, player_clip };

  TinyBsp() {
    for (const int contents : {1, 32, 8, 0x10000}) {
      append(shaders, Words(17));
      append(shaders, {contents});
    }
    add_box(yard_floor, solid);
  }

  void append(Lump lump, const Words& words) {
    lumps[lump].insert(lumps[lump].end(), words.begin(), words.end());
  }

  int count(Lump lump, int words_each) const {
    return static_cast<int>(lumps[lump].size()) / words_each;
  }

  void add_box(const Box& box, Shader shader) {
    append(brushes, {count(sides, 2), 6, shader});
    for (int side = 0; side < 6; ++side) {
      Vec3 normal;
      normal[side / 2] = side % 2 ? 1 : -1;
      append(sides, {count(planes, 4), shader});
      append(planes, {word_of(normal.x), word_of(normal.y), word_of(normal.z),
                      word_of(dot(normal, side % 2 ? box.max : box.min))});
    }
  }

  /// Flat at z = 100, five points wide and three high.
  void add_shelf(Shader shader) {
    append(surfaces, {shader, -1, 2, count(vertices, 11), 15});
    append(surfaces, Words(19));
    append(surfaces, {5, 3});
    for (const float y : {0.0F, 32.0F, 64.0F}) {
      for (const float x : {0.0F, 32.0F, 64.0F, 96.0F, 128.0F}) {
        append(vertices, {word_of(x), word_of(y), word_of(100), 0, 0, 0, 0, 0, 0, 0, 0});
      }
    }
  }

  /// Of the brushes from `first_brush` on. The first model gets the surfaces.
  TinyBsp& end_model(int first_brush = 0) {
    append(models, {0, 0, 0, 0, 0, 0, 0, first_brush == 0 ? count(surfaces, 26) : 0, first_brush,
                    count(brushes, 3) - first_brush});
    return *this;
  }

  std::string bytes() const {
    const auto text_of = [](const Words& words) {
      return std::string(reinterpret_cast<const char*>(words.data()), words.size() * 4);
    };
    Words header{version};
    std::string body;
    for (const Words& lump : lumps) {
      const std::string data = &lump == lumps.data() ? entities + '\0' : text_of(lump);
      header.push_back(static_cast<int>(144 + body.size()));
      header.push_back(static_cast<int>(data.size()));
      body += data;
    }
    return "IBSP" + text_of(header) + body;
  }

  int version = 46;
  std::string entities = entity_text("worldspawn");
  std::array<Words, 17> lumps;
};

TinyBsp furnished_bsp() {
  TinyBsp bsp;
  for (const auto shader : {TinyBsp::water, TinyBsp::lava, TinyBsp::player_clip}) {
    bsp.add_box(crate, shader);
  }
  bsp.add_shelf(TinyBsp::solid);
  bsp.add_shelf(TinyBsp::water);
  bsp.end_model().add_box(crate, TinyBsp::solid);
  bsp.end_model(4).entities +=
      entity_text("trigger_coop", "'model' '*1' 'team' 'red' 'origin' '500 0 0'") +
      entity_text("info_player_deathmatch", "'origin' '-99 0 24'");
  return bsp;
}

TEST(BspReader, ReadsBrushesPatchesAndEntitiesOfBothVersions) {
  for (const int version : {46, 47}) {
    TinyBsp bsp = furnished_bsp();
    bsp.version = version;
    const Level level = parse_level(bsp.bytes(), "tiny.bsp");
    EXPECT_EQ(level.counts.brushes, 5);
    EXPECT_EQ(level.counts.patches, 2);
    EXPECT_EQ(level.geometry.solids,
              (std::vector<Brush>{{yard_floor}, {crate, {}, stops_movement}}));
    EXPECT_EQ(level.geometry.mesh.triangles.size(), 4U);
    EXPECT_EQ(level.geometry.liquids.at(0), (Liquid{{crate}, Medium::water}));
    EXPECT_EQ(hazards_of(level.geometry), std::vector{Brush{crate}});
    EXPECT_EQ(level.coops.at(0).bounds, crate.moved({500, 0, 0}));
    EXPECT_TRUE(is_near(level.spawns.at(0).position, {-99, 0, 0}));
    EXPECT_NEAR(World(level.geometry).ray({120, 9, 200}, {120, 9, 0}).end.z, 100, 0.2);
  }
}

TEST(BspReader, NamesSurfacesByShaderAndLeavesOutThoseFlaggedAsSky) {
  TinyBsp bsp;
  bsp.end_model();
  Words& shader = bsp.lumps[TinyBsp::shaders];
  std::ranges::copy(std::string_view("textures/base/floor"),
                    reinterpret_cast<char*>(shader.data()));
  const Surfaces surfaces = parse_level(bsp.bytes(), "tiny.bsp").surfaces;
  EXPECT_EQ(surfaces.names, std::vector<std::string>{"base/floor"});
  EXPECT_EQ(surfaces.faces.size(), 6U);

  constexpr int flags_word = 16;
  constexpr int sky_flag = 4;
  shader[flags_word] = sky_flag;
  EXPECT_TRUE(parse_level(bsp.bytes(), "tiny.bsp").surfaces.faces.empty());
}

TEST(BspReader, ASideFlaggedAsALadderMakesItsBrushOne) {
  TinyBsp bsp;
  constexpr int words_in_a_shader = 18;
  bsp.lumps[TinyBsp::shaders][TinyBsp::player_clip * words_in_a_shader + 16] = 8;
  bsp.add_box(crate, TinyBsp::solid);
  bsp.lumps[TinyBsp::sides].back() = TinyBsp::player_clip;
  EXPECT_EQ(parse_level(bsp.end_model().bytes(), "a.bsp").geometry.ladders,
            std::vector{Brush{crate}});
}

TEST(BspReader, ASecondWorldspawnIsPassedOver) {
  TinyBsp twice = furnished_bsp();
  twice.entities += entity_text("worldspawn");
  EXPECT_EQ(parse_level(twice.bytes(), "a.bsp").geometry,
            parse_level(furnished_bsp().bytes(), "a.bsp").geometry);
}

TEST(BspReader, AnInconsistentFileNamesTheCause) {
  const auto with = [](TinyBsp::Lump lump, int word, std::int32_t value) {
    TinyBsp bsp = furnished_bsp();
    bsp.lumps[lump][word] = value;
    return bsp.bytes();
  };
  TinyBsp old = furnished_bsp();
  old.version = 38;
  TinyBsp ragged = furnished_bsp();
  ragged.lumps[TinyBsp::planes].pop_back();
  TinyBsp greedy = furnished_bsp();
  greedy.entities += entity_text("func_wall", "'model' '*0'");

  const std::vector<std::pair<std::string, std::string>> cases = {
      {"VBSP", "bad.bsp: not a Quake III .bsp"},
      {old.bytes(), "IBSP version 38 is not supported"},
      {ragged.bytes(), "its planes end within a record"},
      {greedy.bytes(), "its models claim more surfaces than it has"},
      {TinyBsp().bytes(), "it refers to number 0 of its 0 models"},
      {with(TinyBsp::sides, 0, 999), "it refers to number 999 of its 30 planes"},
      {with(TinyBsp::brushes, 2, -1), "it refers to number -1 of its 4 shaders"},
      {with(TinyBsp::brushes, 1, -6), "negative count"},
      {with(TinyBsp::planes, 0, -1), "normal is not of unit length"},
      {with(TinyBsp::surfaces, 24, 7), "a patch's size does not match"},
      {with(TinyBsp::vertices, 0, -1), "is not within 65536 units"},
  };
  for (const auto& [bytes, cause] : cases) EXPECT_TRUE(mentions(error_in(bytes, "bad.bsp"), cause));
}

TEST(BspReader, EveryTruncationIsRefused) {
  const std::string bytes = furnished_bsp().bytes();
  for (std::size_t size = 4; size < bytes.size(); size += 7) {
    EXPECT_TRUE(mentions(error_in(bytes.substr(0, size), "bad.bsp"), "cut short")) << size;
  }
}

TEST(BspReader, DamageEitherDoesNoHarmOrIsAnInputError) {
  const std::string sound = furnished_bsp().bytes();
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    std::string bytes = sound;
    for (int i = 0; i < 4; ++i)
      bytes[random.below(bytes.size())] = static_cast<char>(random.next());
    refused += error_in(bytes, "bad.bsp").starts_with("bad.bsp:");
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace tallyho::level
