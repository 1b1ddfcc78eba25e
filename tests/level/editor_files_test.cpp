// Makes the files in server/level/trenchbroom from the reader's table of classes, and fails when
// they are stale. To write them again, run it with UPDATE_DOCS=1.
#include <cstdlib>

#include <nlohmann/json.hpp>

#include "server/level/entity_classes.hpp"
#include "shared/util/io/file.hpp"
#include "tests/level/map_text.hpp"
#include "tests/support/files.hpp"

namespace tallyho::level {
namespace {

std::vector<EntityClass> offered_classes() {
  std::vector<EntityClass> offered;
  std::ranges::copy_if(entity_classes(), std::back_inserter(offered),
                       [](const EntityClass& one) { return !one.description.empty(); });
  return offered;
}

/// A point's box, around its origin, and its colour.
std::string_view look_of(const EntityClass& point) {
  if (point.role == Role::spawn || point.role == Role::spare_spawn)
    return "size(-15 -15 -24, 15 15 32) color(64 200 64)";
  if (point.name == "info_teleport_destination")
    return "size(-15 -15 0, 15 15 56) color(150 64 200)";
  if (point.role == Role::chicken || point.role == Role::fox || point.role == Role::den)
    return "size(-16 -16 -16, 16 16 16) color(240 140 32)";
  return "size(-8 -8 -8, 8 8 8) color(64 160 200)";
}

std::string definition_of(const EntityKey& key) {
  const auto line = [&](std::string_view type, std::string_view rest) {
    return fmt::format("  {}({}) : \"{}\"{}\n", key.name, type, key.description, rest);
  };
  if (key.type == KeyType::team)
    return line("choices", " =\n  [\n    \"red\" : \"Red\"\n    \"blue\" : \"Blue\"\n  ]");
  if (key.type == KeyType::target) return line("target_destination", "");
  if (key.type == KeyType::name)
    return line(key.name == "targetname" ? "target_source" : "string", "");
  return line("float", key.usual.empty() ? "" : fmt::format(" : \"{}\"", key.usual));
}

std::string entity_definitions() {
  std::string text =
      "// Tallyho's entities. Generated from the level reader's table: do not edit.\n";
  for (const EntityClass& one : offered_classes()) {
    text +=
        one.form == Form::point ? fmt::format("\n@PointClass {}", look_of(one)) : "\n@SolidClass";
    text += fmt::format(" = {} : \"{}\"\n[\n", one.name, one.description);
    for (const EntityKey& key : one.keys) text += definition_of(key);
    if (!one.flags.empty()) text += "  spawnflags(flags) =\n  [\n";
    for (const EntityFlag& flag : one.flags)
      text += fmt::format("    {} : \"{}\" : 0\n", flag.bit, flag.description);
    text += one.flags.empty() ? "]\n" : "  ]\n]\n";
  }
  return text;
}

/// Volumes and clip are drawn so that the level shows through them.
std::string game_config() {
  auto config = nlohmann::ordered_json::parse(R"({
    "version": 9,
    "name": "Tallyho",
    "fileformats": [{"format": "Standard"}, {"format": "Valve"}],
    "filesystem": {"searchpath": ".", "packageformat": {"extension": ".pk3", "format": "zip"}},
    "materials": {"root": "textures", "extensions": [".jpg", ".jpeg", ".png", ".tga"]},
    "entities": {"definitions": ["Tallyho.fgd"], "defaultcolor": "0.6 0.6 0.6 1.0"},
    "tags": {"brush": [], "brushface": [
      {"name": "Clip", "attribs": ["transparent"], "match": "material", "pattern": "clip"}]}})");
  for (const EntityClass& one : offered_classes()) {
    if (one.form != Form::volume) continue;
    config["tags"]["brush"].push_back({{"name", one.name},
                                       {"attribs", {"transparent"}},
                                       {"match", "classname"},
                                       {"pattern", one.name}});
  }
  config["softMapBounds"] = fmt::format("-{0} -{0} -{0} {0} {0} {0}", world_extent / 4);
  return config.dump(2) + "\n";
}

TEST(EditorFiles, AreThoseThatTheTableGives) {
  for (const auto& [name, wanted] :
       {std::pair{"Tallyho.fgd", entity_definitions()}, {"GameConfig.cfg", game_config()}}) {
    const std::string path = test::project_file(std::string("server/level/trenchbroom/") + name);
    if (std::getenv("UPDATE_DOCS") != nullptr) write_file(path, wanted);
    EXPECT_TRUE(read_file(path, mebibyte) == wanted) << name << " is stale: run with UPDATE_DOCS=1";
  }
}

TEST(EditorFiles, OfferTheValuesThatTheReaderWouldAssume) {
  const std::string others =
      point_text("path_corner", {0, 0, 99}, "'targetname' 'a' 'target' 'b'") +
      point_text("path_corner", {0, 99, 0}, "'targetname' 'b' 'target' 'a'") +
      volume_text("func_door", "'targetname' 'a'", {{300, 0, 0}, {399, 8, 99}});
  for (const EntityClass& one : offered_classes()) {
    if (one.form == Form::point) continue;
    const std::string aim = one.role == Role::pad ? "" : "'target' 'a' ";
    std::string keys = aim;
    for (const EntityKey& key : one.keys) {
      if (!key.usual.empty()) keys += fmt::format("'{}' '{}' ", key.name, key.usual);
    }
    EXPECT_EQ(yard_with(volume_text(one.name, keys) + others).geometry,
              yard_with(volume_text(one.name, aim) + others).geometry)
        << one.name;
  }
}

TEST(EditorFiles, OfferEveryClassOfTheFarm) {
  const std::string definitions = entity_definitions();
  constexpr std::string_view key = R"("classname" ")";
  const std::string_view farm = farm_map();
  for (auto at = farm.find(key); at != std::string_view::npos; at = farm.find(key, at)) {
    at += key.size();
    const std::string_view name = farm.substr(at, farm.find('"', at) - at);
    // TrenchBroom keeps its own groups in func_group.
    if (name == "func_group") continue;
    EXPECT_TRUE(mentions(definitions, fmt::format("= {} :", name)));
  }
}

}  // namespace
}  // namespace tallyho::level
