// The values that pass between a script and the match, and the tables of functions that it calls.
// docs/scripts.md is their reference. Whatever reads an argument raises a Lua error on a bad one.
#pragma once

#include "server/game/modes/lua/script_mode.hpp"

namespace tallyho::game::lua {

// ---- values.cpp ----

inline MatchState& match_of(lua_State* lua) { return ScriptMode::of(lua).match(); }

/// "there is no weapon 'rifel'; did you mean 'rifle'?"
std::string no_such(std::string_view what, std::string_view name,
                    std::span<const std::string_view> names);

void push(lua_State* lua, bool value);
void push(lua_State* lua, int value);
void push(lua_State* lua, float value);
void push(lua_State* lua, std::string_view text);
void push(lua_State* lua, Vec3 vector);
void push(lua_State* lua, Team team);
/// Each of these four is nil when there is none. A player or an object is always the same value.
void push(lua_State* lua, Hazard hazard);
void push(lua_State* lua, Weapon weapon);
void push(lua_State* lua, const Player* player);
void push(lua_State* lua, const Object* object);
void push_event(lua_State* lua, const Event& event);

/// Pushes the results of a function, and counts them.
template <typename... Values>
int results(lua_State* lua, const Values&... values) {
  (push(lua, values), ...);
  return sizeof...(values);
}

double check_number(lua_State* lua, int index, Range<double> range);
/// Rounded, so that a script need not take care to give a whole number.
int check_amount(lua_State* lua, int index, Range<int> range);
/// A table of x, y and z, or where a player or an object is.
Vec3 check_position(lua_State* lua, int index);
/// Red or blue.
Team check_team(lua_State* lua, int index);

template <typename Id, typename Row>
Id check_row(lua_State* lua, int index, const Table<Id, Row>& rows) {
  const Result<Id> id = rows.find(check_text(lua, index));
  if (!id) fail(lua, id.error().message);
  return *id;
}

Weapon check_weapon(lua_State* lua, int index);

/// Null for any other value, and for one that has gone.
Player* to_player(lua_State* lua, int index);
Object* to_object(lua_State* lua, int index);
Player& check_player(lua_State* lua, int index);
Object& check_object(lua_State* lua, int index);

/// The named fields of a table on the stack.
class Fields {
 public:
  Fields(lua_State* lua, int index) : lua_(lua), index_(lua_absindex(lua, index)) {}
  /// For an argument, which may have no other fields, so that a slip is never passed over.
  Fields(lua_State* lua, int index, std::initializer_list<std::string_view> allowed);

  void set(const char* name, const auto& value) const {
    push(lua_, value);
    lua_setfield(lua_, index_, name);
  }

  /// What `check` makes of the field's place on the stack; nothing if it is nil.
  template <typename Check>
  auto read(const char* name, const Check& check) const {
    std::optional<decltype(check(lua_, 0))> value;
    if (lua_getfield(lua_, index_, name) != LUA_TNIL) value = check(lua_, lua_gettop(lua_));
    lua_pop(lua_, 1);
    return value;
  }

  std::optional<bool> flag(const char* name) const;
  std::optional<double> number(const char* name, Range<double> range) const;
  /// As one line of plain text, cut to length.
  std::optional<std::string> line(const char* name, std::size_t max_bytes) const;
  std::optional<Vec3> position(const char* name) const { return read(name, check_position); }
  Vec3 required_position(const char* name) const;
  /// Team::spectator for none.
  Team team(const char* name) const { return read(name, check_team).value_or(Team::spectator); }

 private:
  lua_State* lua_;
  int index_;
};

/// One of the things that a script can read of a player or an object.
template <typename Subject>
struct Property {
  const char* name = nullptr;
  int (*push)(lua_State*, Subject&) = nullptr;
};

/// Makes the global `tallyho`, `print`, and the types of players and objects.
void open_api(lua_State* lua);

// ---- player_api.cpp ----

std::span<const Property<Player>> player_properties();
std::span<const luaL_Reg> player_methods();

// ---- world_api.cpp ----

std::span<const Property<Object>> object_properties();
std::span<const luaL_Reg> object_methods();
std::span<const luaL_Reg> world_functions();

// ---- match_api.cpp ----

std::span<const luaL_Reg> match_functions();
int print_to_log(lua_State* lua);

}  // namespace tallyho::game::lua
