// The level as a game is given it, beside the collision that the server has.
#include <filesystem>

#include <gtest/gtest.h>

#include "protocol/codec/server/level_packer.hpp"
#include "shared/sim/math/random.hpp"
#include "tests/c_api/local_match.hpp"
#include "tests/c_api/mock_server.hpp"
#include "tests/level/map_text.hpp"
#include "tests/support/sanitizer.hpp"

namespace tallyho::c_api {
namespace {

/// Rounding, and the skin by which a trace stops short.
constexpr float mesh_tolerance = 0.1F;

struct DrawnTriangle {
  explicit DrawnTriangle(const tallyho_triangle& t)
      : corners{from_c(t.a), from_c(t.b), from_c(t.c)},
        normal(from_c(t.normal)),
        surface(t.surface),
        bounds(Box{corners[0], corners[0]}
                   .merged({corners[1], corners[1]})
                   .merged({corners[2], corners[2]})
                   .grown(mesh_tolerance)) {}

  Vec3 centre() const { return (corners[0] + corners[1] + corners[2]) / 3; }
  float area() const {
    return dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal) / 2;
  }
  float height_of(Vec3 point) const { return dot(point - corners[0], normal); }

  /// Whether it would hold the point, seen along its normal, if it were wider by `margin`.
  bool covers(Vec3 point, float margin) const {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 outward = normalized(cross(corners[(i + 1) % 3] - corners[i], normal));
      if (dot(point - corners[i], outward) > margin) return false;
    }
    return true;
  }

  bool holds(Vec3 point) const {
    return bounds.contains(point) && std::abs(height_of(point)) < mesh_tolerance &&
           covers(point, mesh_tolerance);
  }

  /// Whether a ray toward `to` would end at `end` for its sake. A ray stops a skin above the plane,
  /// and at a shallow angle that is well short of the triangle.
  bool stops(Vec3 end, Vec3 to) const {
    const float height = height_of(end);
    if (std::abs(height) >= mesh_tolerance) return false;
    const float approach = height - height_of(to);
    const Vec3 contact = approach * height > 0 ? lerp(end, to, height / approach) : end;
    // From behind, it touches the back of the triangle's solid a third of the way there.
    return std::ranges::any_of(std::array{0.0F, 0.25F, 1.0F / 3, 0.5F, 0.75F, 1.0F},
                               [&](float share) { return holds(lerp(end, contact, share)); });
  }

  bool blocks(Vec3 from, Vec3 to) const {
    const float before = height_of(from);
    const float after = height_of(to);
    return before * after < 0 && covers(lerp(from, to, before / (before - after)), -mesh_tolerance);
  }

  std::array<Vec3, 3> corners;
  Vec3 normal;
  std::uint32_t surface;
  Box bounds;
};

/// A game that has been sent a level.
struct Shown {
  explicit Shown(const level::Level& level, bool with_surfaces = true) {
    server.send(protocol::Welcome{});
    EXPECT_TRUE(server.send_level(
        protocol::pack_level(level.geometry, with_surfaces ? &level.surfaces : nullptr)));
    for (const tallyho_triangle& triangle : server.game().list(tallyho_get_triangles))
      triangles.emplace_back(triangle);
  }

  /// Each surface's name, and the area that is drawn of it.
  std::map<std::string, float> areas() {
    std::map<std::string, float> all;
    for (const tallyho_surface& surface : server.game().list(tallyho_get_surfaces)) {
      for (const DrawnTriangle& triangle :
           std::span(triangles).subspan(surface.first_triangle, surface.triangle_count))
        all[surface.name] += triangle.area();
    }
    return all;
  }

  MockServer server;
  std::vector<DrawnTriangle> triangles;
};

void expect_same_trace(const Game& game, const World& world, Vec3 from, Vec3 to, const Box& hull) {
  const tallyho_trace ours = game.trace(from, to, hull);
  const Trace theirs = world.sweep(hull, from, to);
  EXPECT_EQ(
      std::tuple(ours.fraction, from_c(ours.end), from_c(ours.normal), ours.started_solid != 0),
      std::tuple(theirs.fraction, theirs.end, theirs.normal, theirs.started_solid));
}

/// Every triangle lies on a solid. A ray passes through none, and ends on one if it meets a
/// surface.
void expect_agreement(const level::Level& level, int rays) {
  SCOPED_TRACE(level.file);
  const World world(level.geometry);
  Shown shown(level);
  const Game& game = shown.server.game();
  ASSERT_FALSE(shown.triangles.empty());
  for (const DrawnTriangle& triangle : shown.triangles) {
    for (const Vec3 point :
         {triangle.corners[0], triangle.corners[1], triangle.corners[2], triangle.centre()})
      ASSERT_TRUE(world.is_solid(Box{}.grown(mesh_tolerance), point));
  }

  Random random(1);
  const auto any_point = [&] {
    return shown.triangles[random.below(shown.triangles.size())].centre();
  };
  int ended_on_surfaces = 0;
  for (int ray = 0; ray < rays; ++ray) {
    const Vec3 from = any_point() + Vec3{random.between(-99, 99), random.between(-99, 99),
                                         random.between(-99, 99)};
    const Vec3 to = lerp(from, any_point(), 2);
    expect_same_trace(game, world, from, to, {});
    expect_same_trace(game, world, from, to, {{-15, -15, 0}, {15, 15, 56}});
    const tallyho_trace trace = game.trace(from, to);
    const Vec3 end = from_c(trace.end);
    const Box reach = Box{from, from}.merged({to, to});
    bool ends_on_one = false;
    for (const DrawnTriangle& triangle : shown.triangles) {
      if (!triangle.bounds.overlaps(reach)) continue;
      ASSERT_FALSE(triangle.blocks(from, end)) << "ray " << ray;
      ends_on_one = ends_on_one || triangle.stops(end, to);
    }
    if (trace.surface == TALLYHO_NO_SURFACE) continue;
    EXPECT_TRUE(ends_on_one) << "ray " << ray << " to " << end.x << " " << end.y << " " << end.z;
    ++ended_on_surfaces;
  }
  EXPECT_GT(ended_on_surfaces, rays / 10);
}

TEST(LevelMesh, AgreesWithTheCollisionOfTheFarm) {
  expect_agreement(level::load_level("farm"), 2000);
}

TEST(LevelMesh, AgreesWithTheCollisionOfRealLevels) {
  OUTSIDE_FILE_OR_SKIP(folder, "maps/index.tsv");
  int levels = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(std::filesystem::path(folder).parent_path())) {
    const auto ending = entry.path().extension();
    if (ending != ".map" && ending != ".glb" && ending != ".gltf") continue;
    expect_agreement(level::load_level(entry.path()), test::under_address_sanitizer ? 100 : 1000);
    ++levels;
  }
  EXPECT_GT(levels, 0);
}

level::Level yard_of(const std::string& solids) {
  return level::parse_level(
      level::entity_text("worldspawn", "", level::box_text({{0, 0, -10}, {100, 100, 0}}) + solids),
      "yard.map");
}

std::string box_of(const Box& box, const std::string& texture) {
  return level::box_text(box, texture + " 0 0 0 1 1");
}

constexpr float whole_floor = 2 * 100 * 100 + 4 * 100 * 10;
using Areas = std::map<std::string, float>;

TEST(LevelMesh, LeavesOutSkyClipAndTheLikeWhichStillStopATrace) {
  for (const char* texture : {"sky4", "skies/dusk", "CLIP", "common/weapclip", "common/caulk",
                              "common/nodraw", "skip", "NULL"}) {
    Shown shown(yard_of(box_of({{-1, -1, 0}, {101, 101, 10}}, texture)));
    EXPECT_EQ(shown.areas(), (Areas{{"stone", whole_floor}})) << texture;
    const tallyho_trace trace = shown.server.game().trace({50, 50, 20}, {50, 50, -20});
    EXPECT_NEAR(trace.end.z, 10, mesh_tolerance) << texture;
    EXPECT_EQ(trace.surface, TALLYHO_NO_SURFACE);
  }
}

TEST(LevelMesh, DrawsTheTrianglesOfAMeshThatHaveASurface) {
  level::Level level;
  level.geometry.mesh = {{{0, 0, 0}, {30, 0, 40}, {0, 10, 0}, {30, 10, 40}},
                         {{0, 1, 2}, {2, 1, 3}}};
  level.surfaces = {.names = {"unused", "hill"}, .triangles = {1, no_surface}};
  Shown shown(level);
  EXPECT_EQ(shown.areas(), (Areas{{"hill", 250}}));
  const Game& game = shown.server.game();
  EXPECT_EQ(game.trace({5, 2, 99}, {5, 2, -99}).surface, 1U);
  EXPECT_EQ(game.trace({25, 8, 99}, {25, 8, -99}).surface, TALLYHO_NO_SURFACE);
  EXPECT_EQ(from_c(game.level().max), (Vec3{30, 10, 40}));
}

TEST(LevelMesh, ALiquidIsDrawnOnceWhereItMeetsTheAir) {
  level::Level level = yard_of(box_of({{0, 0, 0}, {10, 100, 50}}, "wall"));
  level.geometry.pads.push_back({{{{0, 0, 0}, {1, 1, 1}}}});
  // The two overlap, and the first reaches into the wall.
  level.geometry.liquids = {{{{{5, 0, 0}, {40, 100, 20}}}},
                            {{{{30, 0, 0}, {60, 100, 20}}}, Medium::lava}};
  level.geometry.ladders = {{{{10, 0, 0}, {12, 30, 50}}}};
  Shown shown(level);
  const Game& game = shown.server.game();
  std::vector<std::uint32_t> kinds;
  std::vector<tallyho_result> results;
  float top = 0;
  float all = 0;
  for (const tallyho_volume& volume : game.list(tallyho_get_volumes)) {
    std::vector triangles(64, sized<tallyho_triangle>());
    std::uint32_t count = 0;
    const auto index = static_cast<std::uint32_t>(kinds.size());
    results.push_back(
        tallyho_get_liquid_triangles(game.client, index, triangles.data(), 64, &count));
    kinds.push_back(volume.kind);
    for (const tallyho_triangle& triangle : std::span(triangles).first(count)) {
      all += DrawnTriangle(triangle).area();
      top += DrawnTriangle(triangle).area() * triangle.normal.z;
    }
  }
  EXPECT_EQ(kinds, (std::vector<std::uint32_t>{TALLYHO_VOLUME_PAD, TALLYHO_VOLUME_WATER,
                                               TALLYHO_VOLUME_LAVA, TALLYHO_VOLUME_LADDER}));
  EXPECT_EQ(results, (std::vector<int>{TALLYHO_NONE, TALLYHO_OK, TALLYHO_OK, TALLYHO_NONE}));
  EXPECT_NEAR(top, 50 * 100, 0.1);
  EXPECT_NEAR(all - top, (50 + 100 + 50) * 20, 0.1);

  for (const auto& [x, expected] : {std::pair(20.F, TALLYHO_MEDIUM_WATER),
                                    {50.F, TALLYHO_MEDIUM_LAVA},
                                    {70.F, TALLYHO_MEDIUM_AIR}}) {
    const tallyho_vec3 point{x, 50, 10};
    std::uint32_t medium = 99;
    EXPECT_EQ(tallyho_get_liquid_at(game.client, &point, &medium), TALLYHO_OK);
    EXPECT_EQ(medium, expected);
  }
}

TEST(LevelInfo, ATraceMeetsWhatStopsItsKind) {
  level::Level level = yard_of("");
  level.geometry.solids.push_back({{{0, 0, 30}, {100, 100, 40}}, {}, stops_movement});
  level.geometry.solids.push_back({{{0, 0, 10}, {100, 100, 20}}, {}, stops_shots});
  Shown shown(level);
  const tallyho_vec3 from{50, 50, 90};
  const tallyho_vec3 to{50, 50, -90};
  auto trace = sized<tallyho_trace>();
  const auto against = [&](std::uint32_t stops) {
    return tallyho_trace_against(shown.server.game().client, stops, &from, &to, nullptr, nullptr,
                                 &trace);
  };
  for (const auto& [stops, height] : {std::pair(TALLYHO_STOPS_MOVEMENT, 40),
                                      {TALLYHO_STOPS_SHOTS, 20},
                                      {TALLYHO_STOPS_SIGHT, 0}}) {
    EXPECT_EQ(against(stops), TALLYHO_OK);
    EXPECT_NEAR(trace.end.z, height, mesh_tolerance);
    EXPECT_EQ(trace.mover, TALLYHO_NO_MOVER);
  }
  EXPECT_EQ(against(0), TALLYHO_ERROR_ARGUMENT);
}

TEST(LevelMesh, DrawsATextureThatOnlySoundsLikeSky) {
  EXPECT_EQ(Shown(yard_of(box_of({{0, 0, 50}, {10, 10, 60}}, "base/skylight"))).areas(),
            (Areas{{"stone", whole_floor}, {"base/skylight", 600}}));
}

TEST(LevelMesh, LeavesOutWhatOtherSolidsHide) {
  const std::string on_the_floor = box_of({{10, 10, 0}, {20, 20, 10}}, "crate");
  const std::string against_two =
      box_of({{20, 10, 0}, {30, 15, 10}}, "left") + box_of({{20, 15, 0}, {30, 20, 10}}, "right");
  const std::string buried = box_of({{50, 50, -8}, {60, 60, -2}}, "buried");
  EXPECT_EQ(Shown(yard_of(on_the_floor + against_two + buried)).areas(),
            (Areas{{"stone", whole_floor}, {"crate", 400}, {"left", 200}, {"right", 200}}));
}

TEST(LevelMesh, DrawsOnlyTheLaterOfTwoSurfacesInOnePlane) {
  Shown shown(yard_of(box_of({{10, 10, -4}, {20, 20, 0}}, "inlay")));
  EXPECT_NEAR(shown.areas()["stone"], whole_floor - 100, 0.01);
  EXPECT_EQ(shown.areas()["inlay"], 100);
}

TEST(LevelMesh, FromAServerThatNamesNoSurfacesHasOne) {
  Shown shown(yard_of(box_of({{10, 10, 0}, {20, 20, 10}}, "crate")), false);
  EXPECT_EQ(shown.areas(), (Areas{{"", whole_floor + 500}}));
  EXPECT_EQ(shown.server.game().trace({50, 50, 9}, {50, 50, -9}).surface, 0U);
}

TEST(LevelInfo, TheFarmsVolumesAreTheServersOwn) {
  LocalMatch match;
  const Game& game = match.join().game;
  const std::string floor_hash = game.level().hash;
  match.rig.change_map("farm");
  match.run(1);
  const game::Arena& arena = *match.rig.match.arena();
  EXPECT_STREQ(game.level().name, "farm");
  EXPECT_EQ(game.level().hash, crypto::to_hex(net::package_level(arena)->hash));
  EXPECT_NE(game.level().hash, floor_hash);
  EXPECT_EQ(from_c(game.level().max), arena.level.bounds.max);

  std::map<std::uint32_t, std::vector<tallyho_volume>> volumes;
  for (const tallyho_volume& volume : game.list(tallyho_get_volumes))
    volumes[volume.kind].push_back(volume);
  const Geometry& geometry = arena.world.geometry();
  EXPECT_EQ(volumes[TALLYHO_VOLUME_VAULT].size(), geometry.vaults.size());
  EXPECT_EQ(from_c(volumes[TALLYHO_VOLUME_PAD].at(0).velocity), geometry.pads[0].velocity);
  EXPECT_EQ(from_c(volumes[TALLYHO_VOLUME_TELEPORTER].at(1).destination),
            geometry.teleporters[1].destination);
  const tallyho_volume& coop = volumes[TALLYHO_VOLUME_COOP].at(1);
  EXPECT_EQ((Box{from_c(coop.min), from_c(coop.max)}), arena.level.coops[1].bounds);
  EXPECT_EQ(coop.team, index_of(arena.level.coops[1].team) + 1);
}

TEST(LevelInfo, TrianglesFaceOutwardAndTracesMeetThemInEverySpace) {
  LocalMatch match({}, box_of({{64, 128, 0}, {96, 192, 32}}, "crate"));
  for (const std::uint32_t space :
       {TALLYHO_SPACE_NATIVE, TALLYHO_SPACE_Y_UP_RIGHT_HANDED, TALLYHO_SPACE_Y_UP_LEFT_HANDED}) {
    const Game& game = match.join({.space = space}).game;
    const std::vector<tallyho_triangle> triangles = game.list(tallyho_get_triangles);
    ASSERT_EQ(triangles.size(), 12U + 10);
    for (const tallyho_triangle& given : std::span(triangles).last(10)) {
      const DrawnTriangle triangle(given);
      EXPECT_GT(triangle.area(), 0) << space;
      const tallyho_trace trace =
          game.trace(triangle.centre() + triangle.normal, triangle.centre() - triangle.normal,
                     Box{}.grown(0.25F));
      EXPECT_NEAR(trace.fraction, 0.375, 0.02) << space;
      EXPECT_EQ(std::pair(from_c(trace.normal), trace.surface),
                std::pair(triangle.normal, given.surface));
    }
    EXPECT_TRUE((Box{from_c(game.level().min), from_c(game.level().max)}.contains({})));
  }
}

}  // namespace
}  // namespace tallyho::c_api
