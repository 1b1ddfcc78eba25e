#include <filesystem>

#include <nlohmann/json.hpp>

#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/step.hpp"
#include "tests/level/map_text.hpp"
#include "tests/support/files.hpp"

namespace tallyho::level {
namespace {

using nlohmann::json;

template <typename Number>
std::string raw_bytes(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Writes a glTF whose mesh 0 is a square floor that reaches one metre from its origin.
struct TinyGltf {
  explicit TinyGltf(std::string_view nodes = R"([{"mesh": 0}])") {
    root = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]})");
    root["nodes"] = json::parse(nodes);
    for (std::size_t i = 0; i < root["nodes"].size(); ++i) root["scenes"][0]["nodes"].push_back(i);
    add_mesh({-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1}, {0, 1, 2, 0, 2, 3});
  }

  std::size_t add_view(const std::string& bytes) {
    root["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary += bytes;
    root["buffers"][0]["byteLength"] = binary.size();
    return root["bufferViews"].size() - 1;
  }

  std::size_t add_accessor(const std::string& bytes, std::size_t count, int component,
                           const char* type) {
    root["accessors"].push_back({{"bufferView", add_view(bytes)},
                                 {"count", count},
                                 {"componentType", component},
                                 {"type", type}});
    return root["accessors"].size() - 1;
  }

  void add_mesh(const std::vector<float>& xyz, const std::vector<std::uint32_t>& indices,
                int mode = 4) {
    json primitive{{"mode", mode}};
    primitive["attributes"]["POSITION"] =
        add_accessor(raw_bytes(xyz), xyz.size() / 3, 5126, "VEC3");
    if (!indices.empty()) {
      primitive["indices"] = add_accessor(raw_bytes(indices), indices.size(), 5125, "SCALAR");
    }
    root["meshes"].push_back({{"primitives", json::array({primitive})}});
  }

  TinyGltf& set(const char* pointer, std::string_view value) {
    root[json::json_pointer(pointer)] = json::parse(value);
    return *this;
  }

  std::string glb() const {
    const std::string text = root.dump();
    const auto size = [](std::size_t n) {
      return raw_bytes(std::vector{static_cast<std::uint32_t>(n)});
    };
    return "glTF" + size(2) + size(28 + text.size() + binary.size()) + size(text.size()) + "JSON" +
           text + size(binary.size()) + std::string("BIN\0", 4) + binary;
  }

  Level load() const { return parse_level(glb(), "tiny.glb"); }

  json root;
  std::string binary;
};

std::ptrdiff_t triangles_facing_up(const Level& level) {
  const auto& vertices = level.geometry.mesh.vertices;
  return std::ranges::count_if(level.geometry.mesh.triangles, [&](const auto& corners) {
    const Vec3 first = vertices[corners[0]];
    return cross(vertices[corners[1]] - first, vertices[corners[2]] - first).z > 0;
  });
}

TEST(GltfReader, TurnsMetresWithYUpIntoUnitsWithZUp) {
  const TinyGltf gltf(R"([{"mesh": 0, "translation": [1, 2, 3], "scale": [2, 1, 1]}])");
  EXPECT_EQ(gltf.load().bounds, (Box{{-32, -128, 64}, {96, -64, 64}}));
  EXPECT_EQ(parse_level(gltf.glb(), "a.glb", {.gltf_scale = 1}).bounds,
            (Box{{-1, -4, 2}, {3, -2, 2}}));
  EXPECT_EQ(gltf.load().counts.triangles, 2);
}

TEST(GltfReader, NamesSurfacesByMaterialOrElseByMesh) {
  TinyGltf gltf;
  gltf.set("/meshes/0/name", R"("Floor")").set("/materials", R"([{"name": "Oak"}, {"name": 7}])");
  const auto names_with = [&](const char* material) {
    return gltf.set("/meshes/0/primitives/0/material", material).load().surfaces.names;
  };
  EXPECT_EQ(names_with("0"), std::vector<std::string>{"Oak"});
  EXPECT_EQ(names_with("1"), std::vector<std::string>{"Floor"});
  EXPECT_EQ(names_with("9"), std::vector<std::string>{"Floor"});
}

TEST(GltfReader, ChildrenInheritTheirParentsTransforms) {
  TinyGltf gltf(R"([{"children": [1], "rotation": [0, 0.7071, 0, 0.7071]},
                    {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]}])");
  const Level level = gltf.set("/scenes/0/nodes", "[0]").load();
  EXPECT_TRUE(is_near(level.bounds.centre(), {0, 320, 0}, 0.001F));
}

TEST(GltfReader, AFloorFacesUpEvenWhenMirrored) {
  const Level level = TinyGltf(R"([{"mesh": 0, "scale": [-1, 1, 1]}])").load();
  EXPECT_EQ(triangles_facing_up(level), 2);
}

TEST(GltfReader, StripsAndFansGiveTrianglesAndLinesDoNot) {
  TinyGltf gltf(R"([{"mesh": 1}, {"mesh": 2}, {"mesh": 3}, {"mesh": 4}])");
  const std::vector<float> square{-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1};
  gltf.add_mesh(square, {0, 1, 3, 2}, 5);
  gltf.add_mesh(square, {}, 6);
  gltf.add_mesh(square, {}, 1);
  gltf.add_mesh(square, {0, 0, 1});
  const Level level = gltf.load();
  EXPECT_EQ(level.counts.triangles, 5);
  EXPECT_EQ(level.geometry.mesh.triangles.size(), 4U);
  EXPECT_EQ(level.geometry.mesh.vertices.size(), 4U);
  EXPECT_EQ(triangles_facing_up(level), 4);
}

TEST(GltfReader, ReadsStridesAndSparseAccessors) {
  TinyGltf gltf;
  const auto spaced =
      gltf.add_view(raw_bytes<float>({0, 0, 0, 99, 0, 0, 1, 99, 1, 0, 1, 99, 1, 0, 0, 99}));
  gltf.root["bufferViews"][spaced]["byteStride"] = 16;
  json& accessor = gltf.root["accessors"][0];
  accessor["bufferView"] = spaced;
  accessor["sparse"]["count"] = 1;
  accessor["sparse"]["values"]["bufferView"] = gltf.add_view(raw_bytes<float>({1, 5, 1}));
  accessor["sparse"]["indices"] = {{"bufferView", gltf.add_view("\2")}, {"componentType", 5121}};
  EXPECT_EQ(gltf.load().bounds, (Box{{0, -32, 0}, {32, 0, 160}}));
}

TEST(GltfReader, EntitiesComeFromExtrasOrNames) {
  const Level level = TinyGltf(R"([
    {"mesh": 0, "scale": [30, 1, 30]},
    {"name": "Info_Player_Deathmatch_blue.001", "translation": [1, 0, 0], "rotation": [0, 1, 0, 1]},
    {"extras": {"classname": "info_player_deathmatch", "angle": 180, "team": "red"}},
    {"name": "info_fox2", "mesh": 0, "translation": [0, 0, -2]},
    {"name": "trigger_coop_red", "translation": [0, 1, 0]},
    {"extras": {"classname": "trigger_vault", "target": "func_vault_landing.7"}},
    {"name": "func_vault_landing.7", "scale": [2, 1, 1]},
    {"name": "info_board"}])")
                          .load();
  EXPECT_EQ(level.warnings, std::vector<std::string>{});
  EXPECT_EQ(SolidList(level.geometry).size(), 2U);
  EXPECT_TRUE(is_near(level.spawns.at(0).position, {32, 0, 0}));
  EXPECT_EQ(level.spawns.at(0).yaw, quarter_turn);
  EXPECT_EQ(level.spawns.at(0).team, Team::blue);
  EXPECT_EQ(level.spawns.at(1).yaw, from_degrees(180));
  EXPECT_TRUE(is_near(level.foxes.at(0).position, {0, 64, 0}));
  EXPECT_EQ(level.coops.at(0).bounds, (Box{{-32, -32, 0}, {32, 32, 64}}));
  EXPECT_EQ(level.geometry.vaults.at(0).zones.at(0).bounds.size(), (Vec3{128, 64, 64}));
}

TEST(GltfReader, AWarningNamesTheNode) {
  const Level level =
      TinyGltf(R"([{"name": "Gate", "extras": {"classname": "trigger_vault"}}])").load();
  EXPECT_TRUE(mentions(level.warnings.at(0), "tiny.glb: trigger_vault 'Gate' has no"));
}

TEST(GltfReader, FollowsGodotsSuffixes) {
  const std::vector<std::pair<std::string, std::size_t>> cases = {
      {"Rock", 2},           {"Rock-col", 2},   {"Rock-colonly", 2}, {"Rock-convcolonly", 1},
      {"Rock_convcol.2", 1}, {"Rock-noimp", 0}, {"Rock-navmesh", 0}, {"Rocknoimp", 2}};
  for (const auto& [name, solids] : cases) {
    TinyGltf gltf(R"([{"mesh": 1}])");
    gltf.add_mesh({0, 0, 0, 3, 0, 0, 0, 3, 0, 0, 0, 3}, {0, 1, 2, 0, 2, 3});
    gltf.root["nodes"][0]["name"] = name;
    const Level level = gltf.load();
    EXPECT_EQ(SolidList(level.geometry).size(), solids) << name;
    EXPECT_EQ(level.counts.triangles, 2);
    EXPECT_EQ(World(level.geometry).is_solid({}, {20, -20, 20}), solids == 1) << name;
  }
  TinyGltf nested(R"([{"name": "Tree-noimp", "children": [1]}, {"mesh": 0}])");
  EXPECT_EQ(nested.set("/scenes/0/nodes", "[0]").load().geometry, Geometry{});
}

TEST(GltfReader, TakesWhatExportersWrite) {
  const Geometry plain = TinyGltf().load().geometry;
  for (const auto& [pointer, value] : std::vector<std::pair<const char*, const char*>>{
           {"/extensionsRequired", R"(["KHR_node_visibility", "EXT_mesh_gpu_instancing"])"},
           {"/images", R"([{"uri": "../textures/a.png"}])"},
           {"/nodes/0/mesh", "0.0"},
           {"/scenes/0/nodes", "[0.0]"},
           {"/accessors/1/count", "6.0"},
           {"/meshes/0/primitives/0/attributes/POSITION", "0.0"},
       }) {
    EXPECT_EQ(TinyGltf().set(pointer, value).load().geometry, plain) << pointer;
  }
}

TEST(GltfReader, AHiddenNodeAndItsChildrenAreSolidButNotDrawn) {
  TinyGltf gltf(R"([{"children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
                    {"mesh": 0}])");
  EXPECT_EQ(gltf.set("/scenes/0/nodes", "[0]").load().surfaces.triangles,
            std::vector<SurfaceId>(2, no_surface));
}

TEST(GltfReader, EachGpuInstanceIsSolid) {
  TinyGltf gltf(R"([{"mesh": 0, "translation": [0, 1, 0]}])");
  gltf.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", gltf.add_accessor(raw_bytes<float>({0, 0, 0, 10, 0, 0}), 2, 5126, "VEC3")},
      {"ROTATION", gltf.add_accessor(raw_bytes<float>({0, 0, 0, 1, 0, 1, 0, 1}), 2, 5126, "VEC4")},
      {"SCALE", gltf.add_accessor(raw_bytes<float>({1, 1, 1, 3, 1, 1}), 2, 5126, "VEC3")}};
  const Level level = gltf.load();
  EXPECT_EQ(level.counts.triangles, 4);
  EXPECT_EQ(triangles_facing_up(level), 4);
  EXPECT_EQ(level.bounds, (Box{{-32, -96, 32}, {352, 96, 32}}));
}

TEST(GltfReader, GodotsCollidersAreSolidButNotDrawn) {
  const auto with_shape = [](const char* shape, const char* use = "collider") {
    TinyGltf gltf(R"([{"mesh": 0}, {"translation": [0, 5, 0]}])");
    gltf.root["nodes"][1]["extensions"]["OMI_physics_body"][use]["shape"] = 0;
    return gltf.set("/extensions/OMI_physics_shape/shapes/0", shape).load();
  };
  for (const auto& [shape, size] : std::vector<std::pair<const char*, Vec3>>{
           {R"({"type": "box", "box": {"size": [1, 2, 3]}})", {32, 96, 64}},
           {R"({"type": "sphere", "sphere": {"radius": 2}})", {128, 128, 128}},
           {R"({"type": "cylinder", "cylinder": {"radius": 1, "height": 4}})", {64, 64, 128}},
           {R"({"type": "capsule", "capsule": {"radius": 1, "height": 4}})", {64, 64, 128}},
       }) {
    const Level level = with_shape(shape);
    EXPECT_TRUE(is_near(level.geometry.solids.at(0).bounds.size(), size)) << shape;
    EXPECT_TRUE(is_near(level.geometry.solids.at(0).bounds.centre(), {0, 0, 160})) << shape;
    EXPECT_TRUE(level.surfaces.faces.empty());
    EXPECT_TRUE(with_shape(shape, "trigger").geometry.solids.empty());
  }
  const Level meshed = with_shape(R"({"type": "trimesh", "trimesh": {"mesh": 0}})");
  EXPECT_EQ(meshed.surfaces.triangles, (std::vector<SurfaceId>{0, 0, no_surface, no_surface}));
  EXPECT_EQ(meshed.counts.triangles, 2);
  EXPECT_TRUE(mentions(with_shape(R"({"type": "cone"})").warnings.at(0), "unknown type 'cone'"));
}

TEST(GltfReader, AColliderThatRepeatsItsMeshAddsNothing) {
  TinyGltf gltf(
      R"([{"extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}}, {"mesh": 0}])");
  gltf.set("/extensions/OMI_physics_shape/shapes/0",
           R"({"type": "trimesh", "trimesh": {"mesh": 0}})");
  EXPECT_EQ(gltf.load().surfaces.triangles, (std::vector<SurfaceId>{0, 0}));
}

TEST(GltfReader, MoversLiquidsAndLaddersHaveTheSameClasses) {
  TinyGltf gltf(R"([
    {"name": "func_door.001", "mesh": 1},
    {"name": "Gate", "mesh": 0, "translation": [9, 0, 0], "extras": {"classname": "func_door"}},
    {"extras": {"classname": "trigger_once", "target": "Gate"}},
    {"name": "func_train", "mesh": 1, "translation": [0, 9, 0], "extras": {"target": "A"}},
    {"name": "A", "translation": [0, 9, 0], "extras": {"classname": "path_corner", "target": "B"}},
    {"name": "B", "translation": [0, 10, 0], "extras": {"classname": "path_corner", "target": "A"}},
    {"name": "func_water"}, {"name": "func_ladder"}, {"name": "Rope_Ladder.001", "mesh": 1}])");
  gltf.add_mesh({0, 0, 0, 3, 0, 0, 0, 3, 0, 0, 0, 3}, {0, 2, 1, 0, 3, 2, 0, 1, 3, 1, 2, 3});
  const Level level = gltf.load();
  const Geometry& geometry = level.geometry;
  EXPECT_EQ(level.warnings, std::vector<std::string>{});
  ASSERT_EQ(geometry.movers.size(), 3U);
  EXPECT_EQ(geometry.movers[0].solids.size(), 1U);
  EXPECT_EQ(geometry.movers[0].path.back().offset, (Vec3{88, 0, 0}));
  EXPECT_EQ(geometry.actuators[0].triggers.size(), 1U);
  EXPECT_EQ(level.surfaces.movers.at(1).size(), 2U);
  EXPECT_TRUE(geometry.actuators[1].triggers.empty());
  EXPECT_EQ(geometry.actuators[2].links, (std::vector<ActuatorLink>{{1, 0}}));
  EXPECT_EQ(geometry.movers[2].path, (std::vector<Keyframe>{{0, {}}, {320, up * 32}, {640, {}}}));
  EXPECT_EQ(geometry.liquids.size(), 1U);
  EXPECT_EQ(geometry.ladders.size(), 2U);
  EXPECT_EQ(geometry.mesh.triangles.size(), 4U);
}

TEST(GltfReader, AHullWithTooManySidesDoesNotSpoilTheLevel) {
  Random random(1);
  std::vector<float> ball;
  for (int corner = 0; corner < 900; ++corner) {
    const Vec3 way = direction_of(wrap_angle(random.below(65536)), wrap_angle(random.below(65536)));
    ball.insert(ball.end(), {9 * way.x, 9 * way.y, 9 * way.z});
  }
  TinyGltf gltf(R"([{"name": "Ladder-convcol", "mesh": 1}])");
  gltf.add_mesh(ball, {});
  const Geometry geometry = gltf.load().geometry;
  EXPECT_EQ(geometry.mesh.triangles.size(), 300U);
  EXPECT_TRUE(geometry.ladders.at(0).bounds.contains({280, 280, 280}));
}

TEST(GltfReader, ReadsBuffersOnlyFromItsOwnFolder) {
  const test::TempFolder folder;
  std::filesystem::create_directories(folder.file("level/data"));
  TinyGltf gltf;
  const std::string outside = folder.write("level.bin", gltf.binary);
  folder.write("level/data/my floor.bin", gltf.binary);
  std::filesystem::create_symlink(outside, folder.file("level/link.bin"));
  const auto error_with = [&](const std::string& uri) {
    gltf.root["buffers"][0]["uri"] = uri;
    return error_in(gltf.root.dump(), folder.file("level/a.gltf"));
  };
  for (const std::string& uri : std::vector<std::string>{
           "../level.bin", "%2E%2E%2Flevel.bin", outside, "link.bin", "file://" + outside}) {
    EXPECT_TRUE(mentions(error_with(uri), "outside its own folder")) << uri;
  }
  EXPECT_TRUE(mentions(error_with("data"), "its buffer 'data' is missing"));
  EXPECT_TRUE(mentions(error_with("data:text/html,x"), "cannot be decoded"));
  EXPECT_EQ(error_with("data/my%20floor.bin"), "(no error)");
}

TEST(GltfReader, ABrokenFileNamesTheCause) {
  struct Damage {
    const char* pointer;
    const char* value;
    const char* cause;
  };
  for (const auto& [pointer, value, cause] : std::vector<Damage>{
           {"/asset/version", R"("1.0")", "only version 2"},
           {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])", "requires the extension"},
           {"/nodes/0/extensions/OMI_physics_body/collider/shape", "0", "refers to shape 0"},
           {"/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "1", "wrong type"},
           {"/buffers", "[7]", "not valid glTF"},
           {"/buffers/0/byteLength", "9999", "buffer 0 is cut short"},
           {"/scene", "3", "it refers to scene 3, but has 1"},
           {"/nodes/0/children", "[0]", "is its own ancestor"},
           {"/nodes/0/mesh", "5", "it refers to mesh 5"},
           {"/nodes/0/scale", "[1, 1]", "malformed transform"},
           {"/nodes/0/scale", "[1e9, 1, 1]", "is not within 65536 units"},
           {"/accessors/0/count", "3", "it refers to vertex 3, but has 3"},
           {"/accessors/0/count", "5", "too short for its accessor"},
           {"/accessors/0/count", "5000000", "limit of 4000000 vertices"},
           {"/accessors/1/count", "3000000", "limit of 500000 triangles"},
           {"/accessors/0/type", R"("VEC2")", "is of the wrong type"},
           {"/bufferViews/0/byteOffset", "18446744073709551615", "past the end of its buffer"},
       }) {
    EXPECT_TRUE(mentions(error_in(TinyGltf().set(pointer, value).glb(), "bad.glb"), cause));
  }
  EXPECT_TRUE(mentions(error_in("{\n\n\"asset\" 1}", "bad.gltf"), "bad.gltf:3: not valid JSON"));
  EXPECT_TRUE(mentions(error_in(repeated("[", 99999), "bad.gltf"), "nests deeper"));
  const std::string sound = TinyGltf().glb();
  for (std::size_t size = 4; size < sound.size(); size += 5) {
    EXPECT_TRUE(mentions(error_in(sound.substr(0, size), "bad.glb"), "cut short")) << size;
  }
}

TEST(GltfReader, RunningUpAMeshIsAsSmoothAsUpOneBrush) {
  constexpr std::uint32_t side = 31;
  std::vector<float> xyz;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const auto [row, column] = std::div(static_cast<int>(i), side);
    const float x = 1.37F * static_cast<float>(row - 15);
    const float z = 1.37F * static_cast<float>(column - 15);
    xyz.insert(xyz.end(), {x, 0.3F * x + 0.11F * z, z});
    if (row == 0 || column == 0) continue;
    indices.insert(indices.end(), {i, i - 1, i - side - 1, i, i - side - 1, i - side});
  }
  TinyGltf gltf(R"([{"mesh": 1}])");
  gltf.add_mesh(xyz, indices);
  const World mesh(gltf.load().geometry);
  const World slab({{Brush{Box{}.grown(999), {{normalized(Vec3{-0.3F, 0.11F, 1}), 0}}}}});

  Random random(1);
  for (int run = 0; run < 20; ++run) {
    const Input input{.forward = full_axis, .yaw = wrap_angle(random.below(65536))};
    PlayerState on_mesh;
    on_mesh.position = {0, 0, 20};
    PlayerState on_slab = on_mesh;
    for (int tick = 0; tick < 100; ++tick) {
      on_mesh = step(on_mesh, input, {}, mesh).state;
      on_slab = step(on_slab, input, {}, slab).state;
      ASSERT_TRUE(is_near(on_mesh.velocity, on_slab.velocity, 1)) << run << " " << tick;
    }
    EXPECT_TRUE(is_near(on_mesh.position, on_slab.position, 1));
  }
}

}  // namespace
}  // namespace tallyho::level
