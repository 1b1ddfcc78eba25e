#include "server/level/gltf_names.hpp"

#include <algorithm>
#include <array>

#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr auto nameable_classes = std::to_array<std::string_view>(
    {"func_illusionary", "func_vault_landing", "info_chicken", "info_fox", "info_fox_den",
     "info_player_deathmatch", "info_player_start", "info_teleport_destination", "target_position",
     "trigger_coop", "trigger_hurt", "trigger_push", "trigger_teleport", "trigger_vault"});

void drop_copy_number(std::string_view& name) {
  name = name.substr(0, name.find_last_not_of("0123456789._- ()") + 1);
}

/// Takes the suffix off, if the name has it.
bool take_suffix(std::string_view& name, std::string_view suffix) {
  if (name.size() <= suffix.size() || !name.ends_with(suffix)) return false;
  const char joint = name[name.size() - suffix.size() - 1];
  if (joint != '-' && joint != '_' && joint != '$') return false;
  name.remove_suffix(suffix.size());
  drop_copy_number(name);
  return true;
}

}  // namespace

NameMarks marks_in(std::string_view name) {
  const std::string lower = to_lower(name);
  std::string_view stem = lower;
  drop_copy_number(stem);

  NameMarks marks;
  marks.left_out = take_suffix(stem, "noimp");
  if (take_suffix(stem, "convcol") || take_suffix(stem, "convcolonly")) {
    marks.collision = Collision::convex;
  } else if (take_suffix(stem, "navmesh") || take_suffix(stem, "occonly")) {
    marks.collision = Collision::none;
  } else if (!take_suffix(stem, "col")) {
    take_suffix(stem, "colonly");
  }
  for (const std::string_view team : {"red", "blue"}) {
    if (take_suffix(stem, team)) marks.team = team;
  }
  if (std::ranges::count(nameable_classes, stem) > 0) marks.class_name = stem;
  return marks;
}

}  // namespace tallyho::level
