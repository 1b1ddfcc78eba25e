#include "protocol/codec/server/level_packer.hpp"
#include "tests/level/map_text.hpp"
#include "tests/support/process.hpp"

namespace tallyho::level {
namespace {

/// A smaller one than the 350 cells that must download in 3 MB, held to the same rate.
TEST(Terrain, StaysAWeldedMeshThatPacksSmall) {
  constexpr std::size_t cells = 100;
  const test::TempFolder folder;
  const std::string path = folder.file("terrain.glb");
  const test::Outcome made = test::Process({test::project_file("tests/level/make_terrain.py"), path,
                                            "--cells", std::to_string(cells)})
                                 .finish();
  ASSERT_EQ(made.exit_code, 0) << made.err;

  const Level level = load_level(path);
  EXPECT_TRUE(level.geometry.solids.empty());
  EXPECT_EQ(level.geometry.mesh.triangles.size(), 2 * cells * cells);
  EXPECT_EQ(level.geometry.mesh.vertices.size(), (cells + 1) * (cells + 1));
  EXPECT_EQ(level.spawns.size(), 16U);

  const Bytes package = protocol::pack_level(level.geometry, &level.surfaces);
  EXPECT_LT(package.size(), 3'000'000 * cells * cells / 350 / 350);
  EXPECT_TRUE(protocol::unpack_level(package)->geometry == level.geometry);
}

}  // namespace
}  // namespace tallyho::level
