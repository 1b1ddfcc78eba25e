#include "server/level/materials.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr auto passable_textures = std::to_array<std::string_view>(
    {"aaatrigger", "antiportal", "areaportal", "botclip", "clipmonster", "clusterportal",
     "donotenter", "fog", "hint", "hintskip", "lightgrid", "monsterclip", "nodrawnonsolid",
     "nodrop", "trigger"});

constexpr auto undrawn_textures =
    std::to_array<std::string_view>({"bevel", "cushion", "invisible", "noshader", "null", "skip"});
/// Such as caulk_shadow, nodrawnonsolid and clipmonster.
constexpr auto undrawn_prefixes = std::to_array<std::string_view>({"caulk", "clip", "nodraw"});

std::string_view leaf_of(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

// Contents flags, on which the games agree unless one is named.
constexpr std::uint32_t solid_flag = 1;
constexpr std::uint32_t quake_2_window_flag = 2;
constexpr std::uint32_t lava_flag = 8;
constexpr std::uint32_t slime_flag = 16;
constexpr std::uint32_t water_flag = 32;
constexpr std::uint32_t mist_flag = 64;
constexpr std::uint32_t missile_clip_flag = 0x80;
constexpr std::uint32_t player_clip_flag = 0x10000;
constexpr std::uint32_t monster_clip_flag = 0x20000;
constexpr std::uint32_t origin_flag = 0x1000000;
constexpr std::uint32_t quake_3_translucent_flag = 0x20000000;

// Surface flags.
constexpr std::uint32_t quake_3_ladder_flag = 8;
constexpr std::uint32_t quake_2_translucent_flags = 0x10 | 0x20;

constexpr Material air{.contents = 0};

Material liquid_named(std::string_view name) {
  if (name.find("lava") != std::string_view::npos) return {0, Medium::lava};
  return {0, name.find("slime") != std::string_view::npos ? Medium::slime : Medium::water};
}

Medium liquid_flagged(std::uint32_t contents) {
  if (contents & lava_flag) return Medium::lava;
  if (contents & slime_flag) return Medium::slime;
  return contents & water_flag ? Medium::water : Medium::air;
}

/// Weapon clip is a wall that cannot be seen: its games stop players with it too.
Contents contents_of_clip(std::string_view leaf) {
  if (leaf.find("missile") != std::string_view::npos) return stops_shots;
  return leaf.find("weap") != std::string_view::npos ? stops_all_but_sight : stops_movement;
}

}  // namespace

Material merged(const Material& a, const Material& b) {
  Contents contents = a.contents | b.contents;
  if (a.contents == stops_all_but_sight || b.contents == stops_all_but_sight)
    contents = stops_all_but_sight;
  if (a.contents == 0 || b.contents == 0) contents = 0;
  return {contents, std::max(a.medium, b.medium), a.is_ladder || b.is_ladder,
          a.is_origin || b.is_origin};
}

Material material_of_texture(std::string_view name) {
  const std::string lower = to_lower(name);
  const std::string_view path = lower;
  const std::string_view leaf = leaf_of(path);

  if (leaf.starts_with('*') || leaf.starts_with('!') || path.starts_with("liquids/") ||
      leaf == "lavacaulk" || leaf == "slimecaulk" || leaf == "watercaulk") {
    return liquid_named(leaf);
  }
  if (leaf == "origin") return {.contents = 0, .is_origin = true};
  // Quake's skip is an unseen solid. In the later games, whose textures have folders, it is air.
  if (leaf == "skip" && leaf != path) return air;
  if (std::ranges::count(passable_textures, leaf) > 0) return air;
  if (path.starts_with("common/ladder")) return {.contents = stops_movement, .is_ladder = true};
  if (leaf == "ladder") return {.is_ladder = true};
  if (leaf.starts_with("clip") || leaf.ends_with("clip")) return {contents_of_clip(leaf)};
  // Such a texture has holes, as a fence has.
  return leaf.starts_with('{') ? Material{stops_all_but_sight} : Material{};
}

bool is_drawn_texture(std::string_view name) {
  const std::string lower = to_lower(name);
  const std::string_view leaf = leaf_of(lower);
  const std::string_view folder =
      leaf_of(std::string_view(lower).substr(0, lower.size() - leaf.size() - 1));
  const bool has_folder = leaf.size() < lower.size();
  // In Quake any name that starts so is sky. The later games, which have folders, have skylights.
  const bool is_numbered = leaf.find_first_not_of("0123456789", 3) == std::string_view::npos;
  if (leaf.starts_with("sky") && (!has_folder || is_numbered)) return false;
  if (has_folder && folder == "skies") return false;
  if (has_folder && folder == "common" && (leaf.starts_with("ladder") || leaf.starts_with("slick")))
    return false;
  return std::ranges::count(undrawn_textures, leaf) == 0 && !leaf.ends_with("clip") &&
         std::ranges::none_of(undrawn_prefixes,
                              [&](auto prefix) { return leaf.starts_with(prefix); });
}

std::optional<Material> material_of_face_flags(std::uint32_t contents, std::uint32_t surface) {
  if (const Medium liquid = liquid_flagged(contents); liquid != Medium::air)
    return Material{0, liquid};
  if (contents & player_clip_flag) return Material{stops_movement};
  if (contents & origin_flag) return Material{.contents = 0, .is_origin = true};
  if (contents & (mist_flag | monster_clip_flag)) return air;
  if ((contents & quake_2_window_flag) || (surface & quake_2_translucent_flags))
    return Material{stops_all_but_sight};
  return std::nullopt;
}

Material material_of_shader(std::uint32_t contents, std::uint32_t surface) {
  Material material{.contents = 0, .is_ladder = (surface & quake_3_ladder_flag) != 0};
  if (contents & player_clip_flag) material.contents |= stops_movement;
  if (contents & missile_clip_flag) material.contents |= stops_shots;
  if (contents & solid_flag)
    material.contents =
        contents & quake_3_translucent_flag ? stops_all_but_sight : stops_everything;
  if (material.contents == 0) material.medium = liquid_flagged(contents);
  return material;
}

}  // namespace tallyho::level
