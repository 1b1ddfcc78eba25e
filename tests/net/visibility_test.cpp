#include <gtest/gtest.h>

#include "server/level/load.hpp"
#include "server/net/visibility/visibility_set.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::net {
namespace {

constexpr int rooms_across = 4;
constexpr float room_size = 600;
constexpr float ceiling = 256;

void add_quad(TriangleMesh& mesh, Vec3 corner, Vec3 along, Vec3 across) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(),
                       {corner, corner + along, corner + along + across, corner + across});
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

/// Rooms of triangles, turned by `yaw`, with a doorway somewhere in each wall.
level::Level maze(Angle yaw) {
  Random random(1);
  level::Level level;
  TriangleMesh& mesh = level.geometry.mesh;
  const Vec3 x = direction_of(yaw);
  const Vec3 y = cross(up, x);
  constexpr float size = rooms_across * room_size;
  add_quad(mesh, {}, x * size, y * size);
  add_quad(mesh, up * ceiling, y * size, x * size);
  for (int line = 0; line <= rooms_across; ++line) {
    for (int room = 0; room < rooms_across; ++room) {
      for (const auto& [along, across] : {std::pair(x, y), {y, x}}) {
        const Vec3 start =
            (across * static_cast<float>(line) + along * static_cast<float>(room)) * room_size;
        const float doorway = line % rooms_across == 0 ? 0 : 64;
        const float at = random.between(50, room_size - 120);
        add_quad(mesh, start, along * at, up * ceiling);
        add_quad(mesh, start + along * (at + doorway), along * (room_size - at - doorway),
                 up * ceiling);
      }
    }
  }
  level.bounds = {{-size, -size, 0}, {2 * size, 2 * size, ceiling}};
  level.spawns = {{{.position = (x + y) * 100 + up}}};
  return level;
}

CellBits view_from(std::span<const CellId> cells, const VisibilitySet& set) {
  CellBits view(set.words());
  const auto add = [&](std::span<const CellWord> more) {
    std::transform(more.begin(), more.end(), view.begin(), view.begin(), std::bit_or());
  };
  CellGroup group;
  group.assign(cells);
  for (const CellId cell : cells) add(set.seen_from(cell));
  for (const VisibilitySet::Door& door : set.doors()) {
    if (group.meets(door.in_view)) add(door.in_view);
  }
  return view;
}

struct Tally {
  int visible = 0;
  int missed = 0;
  int hidden = 0;
  int culled = 0;
};

/// Of pairs of places on the ground, each with the cells within a hull's width of it. The doors are
/// open, as `in_sight` knows no movers.
Tally tally_pairs(level::Level level) {
  const auto arena = game::prepare_arena(std::move(level), {});
  const VisibilitySet set(*arena);
  const auto polygons = arena->nav_mesh.polygons();
  Random random(2);
  std::vector<std::pair<Vec3, std::vector<CellId>>> eyes;
  while (eyes.size() < 400) {
    const std::vector<Vec3>& corners = polygons[random.below(polygons.size())];
    const Vec3 other = corners[random.below(corners.size())];
    const Vec3 eye = lerp(corners[0], other, random.between(0, 1)) + up * 50;
    std::vector<CellId> cells;
    if (set.flood(eye, Box{}.grown(30).moved(eye), cells)) eyes.emplace_back(eye, cells);
  }
  Tally tally;
  for (const auto& [from, from_cells] : eyes) {
    const CellBits view = view_from(from_cells, set);
    for (const auto& [to, to_cells] : eyes) {
      const bool may_see =
          std::ranges::any_of(to_cells, [&](CellId cell) { return contains(view, cell); });
      const bool sees = arena->world.in_sight(from, to);
      ++(sees ? tally.visible : tally.hidden);
      tally.missed += sees && !may_see ? 1 : 0;
      tally.culled += !sees && !may_see ? 1 : 0;
    }
  }
  return tally;
}

TEST(Visibility, InAMazeOfTrianglesItCullsMostAndMissesNextToNothing) {
  for (const auto& [degrees, least_culled] : {std::pair(0, 0.7), {30, 0.5}}) {
    const Tally tally = tally_pairs(maze(from_degrees(degrees)));
    EXPECT_GT(tally.visible, 1000);
    EXPECT_LE(tally.missed, tally.visible / 1000) << degrees;
    EXPECT_GT(tally.culled, tally.hidden * least_culled) << degrees;
  }
}

TEST(Visibility, OnTheFarmItMissesNextToNothing) {
  const Tally tally = tally_pairs(level::load_level("farm"));
  EXPECT_LE(tally.missed, tally.visible / 1000);
  EXPECT_GT(tally.culled, 0);
}

TEST(Visibility, NothingIsKnownOutsideTheLevel) {
  const VisibilitySet set(*game::prepare_arena(maze(0), {}));
  std::vector<CellId> cells;
  EXPECT_FALSE(set.flood(up * 5000, Box{}.moved(up * 5000), cells));
  const Box sky{{100, 100, 50}, {100, 100, 5000}};
  EXPECT_FALSE(set.flood({100, 100, 300}, sky, cells)) << "from the roof";
  EXPECT_TRUE(set.flood({100, 100, 50}, sky, cells)) << "from under it";
}

}  // namespace
}  // namespace tallyho::net
