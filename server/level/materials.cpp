#include "server/level/materials.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr auto passable_textures = std::to_array<std::string_view>(
    {"aaatrigger", "antiportal", "areaportal", "botclip", "clusterportal", "donotenter", "fog",
     "hint", "hintskip", "lightgrid", "nodrawnonsolid", "nodrop", "origin", "slimecaulk", "trigger",
     "watercaulk"});

constexpr auto undrawn_textures =
    std::to_array<std::string_view>({"bevel", "cushion", "invisible", "noshader", "null", "skip"});
/// Such as caulk_shadow, nodrawnonsolid and clipmonster.
constexpr auto undrawn_prefixes = std::to_array<std::string_view>({"caulk", "clip", "nodraw"});

std::string_view leaf_of(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

constexpr std::int64_t lava_flag = 8;
constexpr std::int64_t slime_water_and_mist_flags = 16 | 32 | 64;
constexpr std::int64_t player_clip_flag = 0x10000;
constexpr std::int64_t monster_clip_flag = 0x20000;
constexpr std::int64_t origin_flag = 0x1000000;

Material liquid_named(std::string_view name) {
  return name.starts_with("lava") ? Material::lava : Material::passable;
}

}  // namespace

Material material_of_texture(std::string_view name) {
  const std::string lower = to_lower(name);
  const std::string_view path = lower;
  const std::string_view leaf = leaf_of(path);

  if (leaf.starts_with('*') || leaf.starts_with('!')) return liquid_named(leaf.substr(1));
  if (path.starts_with("liquids/") || leaf == "lavacaulk") return liquid_named(leaf);
  // Quake's skip is an unseen solid. In the later games, whose textures have folders, it is air.
  if (leaf == "skip" && leaf != path) return Material::passable;
  return std::ranges::count(passable_textures, leaf) > 0 ? Material::passable : Material::solid;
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

Material material_of_contents(std::int64_t flags) {
  if (flags & lava_flag) return Material::lava;
  if (flags & player_clip_flag) return Material::solid;
  const std::int64_t passable = slime_water_and_mist_flags | monster_clip_flag | origin_flag;
  return flags & passable ? Material::passable : Material::solid;
}

}  // namespace tallyho::level
