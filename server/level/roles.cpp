// Which entities take part in a match, and as what.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "server/level/build.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// The id of the group or layer that holds the entity. The default layer's is empty.
std::string_view holder_of(const SourceEntity& entity) {
  const std::string_view group = entity.text("_tb_group");
  return group.empty() ? entity.text("_tb_layer") : group;
}

bool is_unexported_layer(const SourceEntity& entity) {
  return entity.text("_tb_layer_omit_from_export") == "1";
}

/// The ids of layers that are not exported, and of the groups within them at any depth.
std::set<std::string, std::less<>> unexported_holders(Source& source) {
  std::multimap<std::string_view, std::string_view> groups_within;
  std::vector<std::string_view> pending;
  for (const SourceEntity& entity : source.entities()) {
    const std::string_view id = entity.text("_tb_id");
    if (is_unexported_layer(entity)) pending.push_back(id);
    if (entity.text("_tb_type") == "_tb_group") groups_within.emplace(holder_of(entity), id);
  }
  std::set<std::string, std::less<>> holders;
  while (!pending.empty()) {
    const std::string_view id = pending.back();
    pending.pop_back();
    if (!holders.emplace(id).second) continue;
    for (auto [group, end] = groups_within.equal_range(id); group != end; ++group) {
      pending.push_back(group->second);
    }
  }
  return holders;
}

/// `game_type` is Quake III's name for the kind of team game.
bool is_for_other_games(const SourceEntity& entity, const Dialect& dialect,
                        std::string_view game_type) {
  constexpr int not_in_deathmatch_flag = 2048;
  const auto is_set = [&](std::string_view key) {
    return parse_number(entity.text(key)).value_or(0) != 0;
  };
  const auto lists_ours = [&](std::string_view key) {
    return entity.text(key).find(game_type) != std::string_view::npos;
  };
  if (!dialect.is_quake_3_family() && entity.has_flag(not_in_deathmatch_flag)) return true;
  return is_set("notteam") || is_set("notq3a") || lists_ours("!gametype") ||
         (!entity.text("gametype").empty() && !lists_ours("gametype"));
}

/// Whether its game begins without it, or lets players through it.
bool starts_absent(const SourceEntity& entity, const Dialect& dialect) {
  const std::string_view name = entity.class_name();
  const bool first_flag = entity.has_flag(1);
  if (name == "func_constructible") return !first_flag;                  // START_BUILT
  if (name == "script_mover") return first_flag || !entity.has_flag(2);  // TRIGGERSPAWN, SOLID
  if (name == "func_wall_toggle") return first_flag;
  if (name == "func_explosive") return first_flag || dialect.game == Game::quake_2;
  if (name == "func_static") {
    // Quake III has no such flag, and no use for a name here.
    return first_flag &&
           (dialect.game == Game::enemy_territory || !entity.text("targetname").empty());
  }
  if (name == "func_wall" && dialect.game == Game::quake_2)
    return entity.has_flag(1 | 2) && !entity.has_flag(4);  // TRIGGER_SPAWN, TOGGLE, START_ON
  if (name == "trigger_teleport") return first_flag && dialect.game == Game::quake_3;  // SPECTATOR
  return (name == "func_door" || name == "func_train") &&
         entity.has_flag(dialect.passable_mover_flag);
}

/// The class that an unknown one is likely a slip for.
std::optional<std::string_view> class_meant_by(std::string_view name) {
  constexpr std::size_t most_slips = 2;
  std::vector<std::string_view> names;
  for (const EntityClass& known : entity_classes()) {
    if (!known.description.empty() || known.team) names.push_back(known.name);
  }
  const std::optional<std::string_view> nearest = nearest_name(name, names);
  return nearest && edit_distance(name, *nearest) <= most_slips ? nearest : std::nullopt;
}

void warn_if_misspelt(Source& source, const SourceEntity& entity) {
  if (entity.class_name().size() > max_shown_class_bytes) return;
  if (const std::optional<std::string_view> meant = class_meant_by(entity.class_name()))
    source.warn(entity, fmt::format("is not a known class: did you mean {}?", *meant));
}

/// Short keys are passed over, as are such as "angles" and "mangle": other games mean those.
void warn_of_misspelt_keys(Source& source, const SourceEntity& entity) {
  constexpr std::size_t shortest_key = 5;
  for (const EntityKey& known : find_class(entity.class_name())->keys) {
    const std::size_t size = known.name.size();
    if (size < shortest_key || entity.keys.contains(known.name)) continue;
    for (const auto& [key, value] : entity.keys) {
      if (key.size() <= size + 1 && key.find(known.name) == std::string::npos &&
          edit_distance(key, known.name) <= size / 3) {
        source.warn(entity,
                    fmt::format("has the key {}: did you mean {}?", quote(key), known.name));
      }
    }
  }
}

void note_what_is_ignored(Source& source, const SourceEntity& entity, Level& level) {
  const bool is_known = find_class(entity.class_name()) != nullptr;
  if (is_known && entity.role != Role::ignored && entity.role != Role::rotating)
    return warn_of_misspelt_keys(source, entity);
  const int count = ++level.ignored[plain_line(entity.class_name(), max_shown_class_bytes)];
  // The search for a like name is too slow to make for any number of classes.
  if (!is_known && count == 1 && level.ignored.size() <= max_unworkable)
    warn_if_misspelt(source, entity);
}

}  // namespace

void drop_omitted_entities(Source& source) {
  const auto holders = unexported_holders(source);
  std::deque<SourceEntity>& entities = source.entities();
  std::erase_if(entities, [&](const SourceEntity& entity) {
    if (entity.text("_tb_type") == "_tb_layer") return is_unexported_layer(entity);
    return holders.contains(holder_of(entity));
  });

  const Dialect& dialect = source.dialect();
  const auto has_any = [&](Role role, std::string_view game_type) {
    return std::ranges::any_of(entities, [&](const SourceEntity& entity) {
      return role_of(entity.class_name()) == role &&
             !is_for_other_games(entity, dialect, game_type);
    });
  };
  const std::string_view game_type = has_any(Role::flag, "ctf") ? "ctf" : "team";
  // A level that was never meant for teams can still be played from the spawn points that it has.
  const bool keeps_spawns = !has_any(Role::spawn, game_type);
  std::erase_if(entities, [&](const SourceEntity& entity) {
    if (entity.class_name() == "worldspawn") return false;
    if (keeps_spawns && role_of(entity.class_name()) == Role::spawn) return false;
    return is_for_other_games(entity, dialect, game_type) || starts_absent(entity, dialect);
  });
}

void assign_roles(Source& source, Level& level) {
  for (SourceEntity& entity : source.entities()) {
    const std::string_view name = entity.class_name();
    entity.role = role_of(name);
    const bool has_shapes = !entity.shapes.empty() || !entity.triangles.empty();
    if (name.empty() && has_shapes) source.warn(entity, "has no classname, and is left out");
    if (entity.role == Role::rotating && has_shapes)
      source.warn(entity, "rotates, which no brush can here, and is left out");

    if (!name.empty()) note_what_is_ignored(source, entity, level);
    if (entity.role != Role::solid && form_of(name) != Form::point)
      source.make_triangles_brushes(entity);
  }
}

}  // namespace tallyho::level
