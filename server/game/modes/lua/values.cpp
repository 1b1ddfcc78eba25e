#include <cmath>

#include <fmt/format.h>

#include "server/game/event_table.hpp"
#include "server/game/modes/lua/api.hpp"

namespace tallyho::game::lua {
namespace {

/// What a script holds of a player or an object.
struct Handle {
  UserdataRank rank = 0;
  EntityId id = no_entity;
  std::uint64_t serial = 0;
};

/// The names of the two metatables in the registry, and of a table of every handle by its rank.
constexpr const char* player_type = "player";
constexpr const char* object_type = "object";
constexpr const char* handle_cache = "handles";

/// Players come first, in the order in which they joined.
constexpr UserdataRank first_object_rank = UserdataRank{1} << 62;

void push_handle(lua_State* lua, const char* type, const Handle& handle) {
  const auto key = static_cast<lua_Integer>(handle.rank);
  lua_getfield(lua, LUA_REGISTRYINDEX, handle_cache);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
    lua_pop(lua, 1);
    new (lua_newuserdatauv(lua, sizeof handle, 0)) Handle(handle);
    luaL_setmetatable(lua, type);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, key);
  }
  lua_remove(lua, -2);
}

const Handle* to_handle(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TUSERDATA ? static_cast<Handle*>(lua_touserdata(lua, index))
                                               : nullptr;
}

[[noreturn]] void fail_for_type(lua_State* lua, int index, std::string_view expected) {
  fail(lua, fmt::format("expected {}, but got {}", expected, luaL_typename(lua, index)));
}

/// Its upvalue has each method, and the index of each property.
template <typename Subject, auto properties, auto find, auto check>
int index_handle(lua_State* lua) {
  lua_pushvalue(lua, 2);
  const int type = lua_rawget(lua, lua_upvalueindex(1));
  if (type == LUA_TFUNCTION) return 1;
  if (type == LUA_TNUMBER) return properties()[lua_tointeger(lua, -1)].push(lua, check(lua, 1));
  const std::string_view name = check_text(lua, 2);
  if (name == "exists") return results(lua, find(lua, 1) != nullptr);
  std::vector<std::string_view> names;
  for (const Property<Subject>& property : properties()) names.emplace_back(property.name);
  fail(lua, no_such("property or method", name, names));
}

int refuse_assignment(lua_State* lua) {
  fail(lua, "a player or an object is changed by its methods; keep your own data in a table");
}

int name_handle(lua_State* lua) {
  const Handle& handle = *to_handle(lua, 1);
  push_text(lua, fmt::format("{} {}", handle.rank < first_object_rank ? player_type : object_type,
                             handle.id));
  return 1;
}

void add_functions(lua_State* lua, std::span<const luaL_Reg> functions) {
  for (const auto& [name, function] : functions) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
  }
}

template <typename Subject>
void add_type(lua_State* lua, const char* type, lua_CFunction index,
              std::span<const Property<Subject>> properties, std::span<const luaL_Reg> methods) {
  luaL_newmetatable(lua, type);
  add_functions(lua, {{{"__newindex", refuse_assignment}, {"__tostring", name_handle}}});
  Fields(lua, -1).set("__metatable", std::string_view(type));
  lua_newtable(lua);
  add_functions(lua, methods);
  for (int place = 0; const Property<Subject>& property : properties)
    Fields(lua, -1).set(property.name, place++);
  lua_pushcclosure(lua, index, 1);
  lua_setfield(lua, -2, "__index");
  lua_pop(lua, 1);
}

/// A player goes under `role`, and an object, a zone or an animal under its kind.
void set_party(const Fields& fields, const char* role, EntityId id, MatchState& match) {
  if (id < max_slots) {
    fields.set(role, match.players.find(id));
  } else if (const Object* object = match.objects.find(id)) {
    fields.set(object->role == Object::Role::zone ? "zone" : "object", object);
  } else if (id >= first_fox_id && id < first_object_id) {
    fields.set(id < first_chicken_id ? "fox" : "chicken", int{id});
  }
}

void set_value(const Fields& fields, const Event& event, const SimSettings& sim) {
  using enum EventType;
  switch (event.type) {
    case phase_changed:
      fields.set("phase", name_of(static_cast<Phase>(event.value)));
      if (event.team != Team::spectator) fields.set("winner", event.team);
      return;
    case ability:
    case jumped:
      return fields.set("ability", sim.abilities.name_of(static_cast<Ability>(event.value)));
    case killed: return fields.set("hazard", static_cast<Hazard>(event.value));
    case put_down: return fields.set("lost", event.value != 0);
    case xp_gained:
    case level_up:
      fields.set("skill", sim.skills.name_of(event.skill));
      return fields.set(event.type == level_up ? "level" : "amount", event.value);
    case damaged:
    case item_taken:
    case landed:
    case pack_taken:
    case scored: return fields.set("amount", event.value);
    default: return;
  }
}

}  // namespace

std::string no_such(std::string_view what, std::string_view name,
                    std::span<const std::string_view> names) {
  const auto nearest = nearest_name(name.substr(0, max_name_bytes), names);
  return fmt::format("there is no {} {}{}", what, quote(name),
                     nearest ? "; did you mean " + quote(*nearest) + "?" : "");
}

void push(lua_State* lua, bool value) { lua_pushboolean(lua, value ? 1 : 0); }
void push(lua_State* lua, int value) { lua_pushinteger(lua, value); }
void push(lua_State* lua, float value) { lua_pushnumber(lua, value); }
void push(lua_State* lua, std::string_view text) { push_text(lua, text); }
void push(lua_State* lua, Team team) { push_text(lua, name_of(team)); }

void push(lua_State* lua, Vec3 vector) {
  lua_createtable(lua, 0, 3);
  const Fields fields(lua, -1);
  fields.set("x", vector.x);
  fields.set("y", vector.y);
  fields.set("z", vector.z);
}

void push(lua_State* lua, Hazard hazard) {
  hazard == Hazard::none ? lua_pushnil(lua) : push_text(lua, name_of(hazard));
}

void push(lua_State* lua, Weapon weapon) {
  if (weapon == Weapon::none) return lua_pushnil(lua);
  push_text(lua, ScriptMode::of(lua).settings().sim.weapons.name_of(weapon));
}

void push(lua_State* lua, const Player* player) {
  if (player == nullptr) return lua_pushnil(lua);
  push_handle(lua, player_type,
              {player->serial % first_object_rank, player->slot(), player->serial});
}

void push(lua_State* lua, const Object* object) {
  if (object == nullptr) return lua_pushnil(lua);
  push_handle(lua, object_type, {first_object_rank + object->serial, object->id, object->serial});
}

void push_event(lua_State* lua, const Event& event) {
  MatchState& match = match_of(lua);
  lua_createtable(lua, 0, 4);
  const Fields fields(lua, -1);
  set_party(fields, "player", event.actor, match);
  set_party(fields, "target", event.target, match);
  if (event.position != Vec3{} || row_of(event.type).has_position)
    fields.set("position", event.position);
  fields.set("weapon", event.weapon);
  set_value(fields, event, match.settings.sim);
}

double check_number(lua_State* lua, int index, Range<double> range) {
  if (lua_type(lua, index) != LUA_TNUMBER) fail_for_type(lua, index, "a number");
  const double number = lua_tonumber(lua, index);
  if (number >= range.min && number <= range.max) return number;
  fail(lua, fmt::format("{} is outside {} to {}", number, range.min, range.max));
}

int check_amount(lua_State* lua, int index, Range<int> range) {
  const Range<double> wide{static_cast<double>(range.min), static_cast<double>(range.max)};
  return static_cast<int>(std::lround(check_number(lua, index, wide)));
}

Vec3 check_position(lua_State* lua, int index) {
  if (const Handle* handle = to_handle(lua, index)) {
    return handle->rank < first_object_rank ? check_player(lua, index).state.position
                                            : check_object(lua, index).position;
  }
  if (!lua_istable(lua, index)) fail_for_type(lua, index, "a position");
  const Fields fields(lua, index);
  const auto axis = [&](const char* name) {
    const auto value = fields.number(name, {-2 * double{world_extent}, 2 * double{world_extent}});
    if (!value) fail(lua, "a position has an x, a y and a z");
    return static_cast<float>(*value);
  };
  return Box{}.grown(world_extent).closest_point({axis("x"), axis("y"), axis("z")});
}

Team check_team(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING) fail_for_type(lua, index, "a team");
  const std::optional<Team> team = from_name<Team>(check_text(lua, index));
  if (team && team != Team::spectator) return *team;
  fail(lua, quote(check_text(lua, index)) + " is not red or blue");
}

Weapon check_weapon(lua_State* lua, int index) {
  const Weapon weapon = check_row(lua, index, ScriptMode::of(lua).settings().sim.weapons);
  if (weapon == Weapon::none) fail(lua, "'none' is no weapon");
  return weapon;
}

Player* to_player(lua_State* lua, int index) {
  const Handle* handle = to_handle(lua, index);
  if (handle == nullptr || handle->rank >= first_object_rank) return nullptr;
  return match_of(lua).players.find(PlayerRef{handle->id, handle->serial});
}

Object* to_object(lua_State* lua, int index) {
  const Handle* handle = to_handle(lua, index);
  if (handle == nullptr || handle->rank < first_object_rank) return nullptr;
  Object* object = match_of(lua).objects.find(handle->id);
  return object != nullptr && object->serial == handle->serial ? object : nullptr;
}

Player& check_player(lua_State* lua, int index) {
  if (Player* player = to_player(lua, index)) return *player;
  if (luaL_testudata(lua, index, player_type) == nullptr) fail_for_type(lua, index, "a player");
  fail(lua, "the player has left; test player.exists first");
}

Object& check_object(lua_State* lua, int index) {
  if (Object* object = to_object(lua, index)) return *object;
  if (luaL_testudata(lua, index, object_type) == nullptr) fail_for_type(lua, index, "an object");
  fail(lua, "the object has been removed; test object.exists first");
}

Fields::Fields(lua_State* lua, int index, std::initializer_list<std::string_view> allowed)
    : Fields(lua, index) {
  if (!lua_istable(lua, index_)) fail_for_type(lua, index_, "a table");
  // The first by name, as Lua's own order differs from run to run.
  std::optional<std::string_view> unknown;
  for (lua_pushnil(lua); lua_next(lua, index_) != 0; lua_pop(lua, 1)) {
    const std::string_view name = lua_type(lua, -2) == LUA_TSTRING ? check_text(lua, -2) : "";
    if (std::ranges::count(allowed, name) == 0) unknown = std::min(name, unknown.value_or(name));
  }
  if (unknown) fail(lua, no_such("field", *unknown, allowed));
}

std::optional<bool> Fields::flag(const char* name) const {
  return read(name, [](lua_State* lua, int index) { return lua_toboolean(lua, index) != 0; });
}

std::optional<double> Fields::number(const char* name, Range<double> range) const {
  return read(name, [&](lua_State* lua, int index) { return check_number(lua, index, range); });
}

std::optional<std::string> Fields::line(const char* name, std::size_t max_bytes) const {
  return read(name, [&](lua_State* lua, int index) {
    if (lua_isstring(lua, index) == 0) fail_for_type(lua, index, "text");
    return plain_line(check_text(lua, index), max_bytes);
  });
}

Vec3 Fields::required_position(const char* name) const {
  if (const std::optional<Vec3> given = position(name)) return *given;
  fail(lua_, fmt::format("the field {} is missing", name));
}

void open_api(lua_State* lua) {
  // Weak, so that a handle goes once the script has let go of it. No script can tell that it has.
  lua_newtable(lua);
  lua_newtable(lua);
  Fields(lua, -1).set("__mode", std::string_view("v"));
  lua_setmetatable(lua, -2);
  lua_setfield(lua, LUA_REGISTRYINDEX, handle_cache);

  add_type(lua, player_type, index_handle<Player, player_properties, to_player, check_player>,
           player_properties(), player_methods());
  add_type(lua, object_type, index_handle<Object, object_properties, to_object, check_object>,
           object_properties(), object_methods());
  lua_newtable(lua);
  add_functions(lua, match_functions());
  add_functions(lua, world_functions());
  lua_setglobal(lua, "tallyho");
  lua_register(lua, "print", print_to_log);
}

}  // namespace tallyho::game::lua
