#include "server/level/gltf_names.hpp"

#include "server/level/entity_classes.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// Those that editors are offered, but for the world, and one that makes a mesh not solid.
bool is_nameable(std::string_view name) {
  const EntityClass* known = find_class(name);
  return name == "func_illusionary" ||
         (known != nullptr && !known->description.empty() && name != "worldspawn");
}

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
  if (is_nameable(stem)) {
    marks.class_name = stem;
  } else {
    marks.is_ladder = stem == "ladder" || take_suffix(stem, "ladder");
  }
  return marks;
}

}  // namespace tallyho::level
