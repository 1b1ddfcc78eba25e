#include <fmt/core.h>

#include "server/game/modes/lua/api.hpp"
#include "server/game/rules/rules.hpp"

namespace tallyho::game::lua {
namespace {

constexpr std::int64_t trace_cost = 200;

// ---- The level ----

int level_name(lua_State* lua) {
  return results(lua, std::string_view(match_of(lua).arena->level.name));
}

void push_level_entity(lua_State* lua, const level::LevelEntity& entity) {
  Sandbox::of(lua).charge(20 + 4 * std::ssize(entity.keys));
  lua_newtable(lua);
  const Fields fields(lua, -1);
  fields.set("class", std::string_view(entity.class_name));
  fields.set("position", entity.position);
  fields.set("yaw", to_degrees(entity.yaw));
  if (entity.bounds) {
    fields.set("min", entity.bounds->min);
    fields.set("max", entity.bounds->max);
  }
  lua_newtable(lua);
  for (const auto& [key, value] : entity.keys)
    Fields(lua, -1).set(key.c_str(), std::string_view(value));
  lua_setfield(lua, -2, "keys");
}

int level_entities(lua_State* lua) {
  const std::vector<level::LevelEntity>& all = match_of(lua).arena->level.entities;
  const std::string wanted = lua_isnoneornil(lua, 1) ? "" : to_lower(check_text(lua, 1));
  Sandbox::of(lua).charge(std::ssize(all));
  lua_newtable(lua);
  for (lua_Integer count = 0; const level::LevelEntity& entity : all) {
    if (!wanted.empty() && entity.class_name != wanted) continue;
    push_level_entity(lua, entity);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int team_base(lua_State* lua) {
  return results(lua, match_of(lua).arena->bases[index_of(check_team(lua, 1))]);
}

int spawn_points(lua_State* lua) {
  const std::vector<level::Spawn>& all = match_of(lua).arena->level.spawns;
  Sandbox::of(lua).charge(20 * std::ssize(all));
  lua_newtable(lua);
  for (lua_Integer count = 0; const level::Spawn& spawn : all) {
    lua_newtable(lua);
    const Fields fields(lua, -1);
    fields.set("position", spawn.position);
    fields.set("yaw", to_degrees(spawn.yaw));
    if (spawn.team) fields.set("team", *spawn.team);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int distance_between(lua_State* lua) {
  return results(lua, distance(check_position(lua, 1), check_position(lua, 2)));
}

int floor_under(lua_State* lua) {
  const Vec3 point = check_position(lua, 1);
  Sandbox::of(lua).charge(trace_cost);
  const std::optional<Vec3> floor = safe_floor_under(match_of(lua), point);
  floor ? push(lua, *floor) : lua_pushnil(lua);
  return 1;
}

int trace_ray(lua_State* lua) {
  MatchState& match = match_of(lua);
  const Vec3 from = check_position(lua, 1);
  const Vec3 to = check_position(lua, 2);
  const Player* ignored = lua_isnoneornil(lua, 3) ? nullptr : &check_player(lua, 3);
  Sandbox::of(lua).charge(trace_cost);
  const Trace wall = match.world().ray(from, to, stops_shots);
  const auto hits = match.player_boxes.along(from, wall.end, 0, {});
  const auto hit = std::ranges::find_if(hits, [&](const Hitboxes::Hit& one) {
    return match.players[one.target].is_alive() && &match.players[one.target] != ignored;
  });
  if (hit == hits.end() && !wall.hit()) {
    lua_pushnil(lua);
    return 1;
  }
  lua_newtable(lua);
  const Fields fields(lua, -1);
  if (hit == hits.end()) {
    fields.set("position", wall.end);
    fields.set("normal", wall.normal);
  } else {
    fields.set("position", lerp(from, wall.end, hit->fraction));
    fields.set("player", &match.players[hit->target]);
  }
  return 1;
}

// ---- What a script puts there ----

int add_to_world(lua_State* lua, Object object) {
  Objects& objects = match_of(lua).objects;
  Sandbox::of(lua).charge(100 + std::ssize(objects.all()));
  object.owner = &ScriptMode::of(lua);
  const Object* added = objects.add(std::move(object));
  if (added == nullptr)
    fail(lua, fmt::format("a match has room for {} objects, items and zones", max_objects));
  return results(lua, added);
}

ObjectShape check_shape(lua_State* lua, int index) {
  const Result<ObjectShape> shape = parse_name<ObjectShape>(check_text(lua, index));
  if (!shape) fail(lua, shape.error().message);
  return *shape;
}

int add_object(lua_State* lua) {
  const Fields fields(lua, 1, {"position", "shape", "team"});
  return add_to_world(lua, {.position = fields.required_position("position"),
                            .shape = fields.read("shape", check_shape).value_or(ObjectShape::crate),
                            .team = fields.team("team")});
}

int add_zone(lua_State* lua) {
  const Fields fields(lua, 1, {"position", "width", "height", "min", "max"});
  Object zone{.role = Object::Role::zone};
  if (const std::optional<Vec3> min = fields.position("min")) {
    const Vec3 max = fields.required_position("max");
    const Box box = Box{*min, *min}.merged({max, max});
    zone.position = {box.centre().x, box.centre().y, box.min.z};
    zone.reach = box.moved(-zone.position);
  } else {
    const auto half =
        static_cast<float>(fields.number("width", {0, world_extent}).value_or(256) / 2);
    const auto height =
        static_cast<float>(fields.number("height", {0, world_extent}).value_or(128));
    zone.position = fields.required_position("position");
    zone.reach = {{-half, -half, 0}, {half, half, height}};
  }
  return add_to_world(lua, std::move(zone));
}

int add_item(lua_State* lua) {
  const Fields fields(lua, 1, {"class", "position", "amount", "respawn_seconds"});
  const std::string name = to_lower(fields.line("class", max_chat_bytes).value_or(""));
  std::optional<Item> item = item_of({.class_name = name}, ScriptMode::of(lua).settings());
  if (!item) fail(lua, quote(name) + " is not the class of an item, as item_health is");
  if (const auto amount = fields.number("amount", {1, max_rounds}))
    item->amount = static_cast<int>(*amount);
  if (const auto seconds = fields.number("respawn_seconds", {0, 86400}))
    item->respawn_ms = static_cast<int>(*seconds * 1000);
  return add_to_world(lua, {.role = Object::Role::item,
                            .position = fields.required_position("position"),
                            .item = *item});
}

int add_animal(lua_State* lua) {
  const std::optional<EntityKind> kind = from_name<EntityKind>(check_text(lua, 1));
  if (kind != EntityKind::fox && kind != EntityKind::chicken)
    fail(lua, quote(check_text(lua, 1)) + " is not fox or chicken");
  const Vec3 position = check_position(lua, 2);
  Sandbox::of(lua).charge(5 * trace_cost);
  const EntityId id = match_of(lua).animals.add(*kind, position);
  id != no_entity ? push(lua, int{id}) : lua_pushnil(lua);
  return 1;
}

// ---- Objects ----

int give_to(lua_State* lua) {
  Object& object = check_object(lua, 1);
  const Player& player = check_player(lua, 2);
  if (object.role != Object::Role::object) fail(lua, "an item or a zone cannot be carried");
  if (player.is_alive()) give_object(match_of(lua), object, player);
  return results(lua, player.is_alive());
}

int drop(lua_State* lua) {
  Object& object = check_object(lua, 1);
  Sandbox::of(lua).charge(trace_cost);
  if (object.carrier != no_entity) drop_object(match_of(lua), object);
  return 0;
}

int move_to(lua_State* lua) {
  // First, as reading a table can run a function of the script's that moves the objects.
  const Vec3 position = check_position(lua, 2);
  Object& object = check_object(lua, 1);
  move_object(object, position);
  if (object.role == Object::Role::zone) match_of(lua).hud.move_zone(object.id, object.box());
  return 0;
}

int remove_from_world(lua_State* lua) {
  MatchState& match = match_of(lua);
  Sandbox::of(lua).charge(std::ssize(match.objects.all()) + std::ssize(match.hud.all()));
  remove_object(match, check_object(lua, 1).id);
  return 0;
}

int players_touching(lua_State* lua) {
  const Object& object = check_object(lua, 1);
  Sandbox::of(lua).charge(4 * std::ssize(object.contacts));
  lua_newtable(lua);
  for (lua_Integer count = 0; const Slot slot : object.contacts) {
    const Player& player = match_of(lua).players[slot];
    if (!player.is_alive()) continue;
    push(lua, &player);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int push_object_team(lua_State* lua, Object& object) {
  return object.team != Team::spectator ? results(lua, object.team) : 0;
}

int push_carrier(lua_State* lua, Object& object) {
  return results(lua, match_of(lua).players.find(object.carrier));
}

}  // namespace

std::span<const Property<Object>> object_properties() {
  static constexpr auto properties = std::to_array<Property<Object>>({
      {"id", [](lua_State* lua, Object& it) { return results(lua, int{it.id}); }},
      {"position", [](lua_State* lua, Object& it) { return results(lua, it.position); }},
      {"team", push_object_team},
      {"carrier", push_carrier},
  });
  return properties;
}

std::span<const luaL_Reg> object_methods() {
  static constexpr auto methods = std::to_array<luaL_Reg>({
      {"give_to", give_to},
      {"drop", drop},
      {"move_to", move_to},
      {"remove", remove_from_world},
      {"players", players_touching},
  });
  return methods;
}

std::span<const luaL_Reg> world_functions() {
  static constexpr auto functions = std::to_array<luaL_Reg>({
      {"level_name", level_name},
      {"entities", level_entities},
      {"base", team_base},
      {"spawn_points", spawn_points},
      {"distance", distance_between},
      {"floor", floor_under},
      {"trace", trace_ray},
      {"add_object", add_object},
      {"add_zone", add_zone},
      {"add_item", add_item},
      {"add_animal", add_animal},
  });
  return functions;
}

}  // namespace tallyho::game::lua
