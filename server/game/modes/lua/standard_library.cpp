#include <algorithm>
#include <bit>
#include <list>
#include <numeric>
#include <tuple>
#include <vector>

#include <fmt/core.h>

#include "server/game/modes/lua/pattern_cost.hpp"
#include "server/game/modes/lua/sandbox.hpp"

namespace tallyho::game::lua {
namespace {

/// Goes on to Lua's own function, which a replacement has as its upvalue.
int call_original(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

/// A script chooses these numbers, so they may be anything.
void charge_for(lua_State* lua, double instructions) {
  constexpr auto most = static_cast<double>(2 * instructions_per_tick);
  Sandbox::of(lua).charge(static_cast<std::int64_t>(std::clamp(instructions, 0.0, most)));
}

double sorting_cost(std::uint64_t count) {
  return static_cast<double>(count) * static_cast<double>(4 + std::bit_width(count));
}

// ---- The order of keys, which in Lua's own tables depends on addresses and the clock ----

/// Booleans, numbers, strings, players and objects, and then tables and functions by age.
using KeyRank = std::tuple<int, lua_Number, lua_Integer, std::string_view>;

KeyRank rank_of(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN: return {0, 0, lua_toboolean(lua, index), ""};
    case LUA_TNUMBER: return {1, lua_tonumber(lua, index), lua_tointeger(lua, index), ""};
    case LUA_TSTRING: return {2, 0, 0, check_text(lua, index)};
    case LUA_TUSERDATA: return {3, 0, *static_cast<UserdataRank*>(lua_touserdata(lua, index)), ""};
    default:
      if (lua_iscfunction(lua, index) != 0)
        fail(lua, "a table with a built-in function as a key has no order to go through it in");
      return {4, 0, Sandbox::serial_of(lua, index), ""};
  }
}

/// Its upvalues are the keys, and how many of them it has been through.
int next_listed(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_Integer done = lua_tointeger(lua, lua_upvalueindex(2));
  while (lua_rawgeti(lua, lua_upvalueindex(1), ++done) != LUA_TNIL) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, 1) != LUA_TNIL) {
      lua_pushinteger(lua, done);
      lua_replace(lua, lua_upvalueindex(2));
      return 2;
    }
    lua_pop(lua, 2);
  }
  return 1;
}

int ordered_pairs(lua_State* lua) {
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pop(lua, 1);
    return call_original(lua);
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  lua_newtable(lua);
  std::vector<std::pair<KeyRank, lua_Integer>> keys;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    lua_copy(lua, -2, -1);
    keys.emplace_back(rank_of(lua, -1), keys.size() + 1);
    lua_rawseti(lua, 2, keys.back().second);
  }
  charge_for(lua, sorting_cost(keys.size()));
  std::ranges::sort(keys);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  for (lua_Integer place = 0; const auto& [rank, found_at] : keys) {
    lua_rawgeti(lua, 2, found_at);
    lua_rawseti(lua, 3, ++place);
  }
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_listed, 2);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

int ordered_next(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const KeyRank after = lua_isnil(lua, 2) ? KeyRank{-1, 0, 0, ""} : rank_of(lua, 2);
  KeyRank least{5, 0, 0, ""};
  double count = 0;
  lua_pushnil(lua);
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; ++count) {
    lua_pop(lua, 1);
    const KeyRank rank = rank_of(lua, -1);
    if (rank <= after || rank >= least) continue;
    least = rank;
    lua_copy(lua, -1, 3);
  }
  charge_for(lua, 4 * count);
  if (lua_isnil(lua, 3)) return 1;
  lua_pushvalue(lua, 3);
  lua_rawget(lua, 1);
  return 2;
}

/// Lua's own picks its pivots by the clock. A list's merge sort is stable, and is safe with a
/// comparison that contradicts itself.
int stable_sort(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 2);
  const lua_Integer count = std::max<lua_Integer>(0, luaL_len(lua, 1));
  charge_for(lua, sorting_cost(count));
  lua_createtable(lua, static_cast<int>(count), 0);
  std::list<lua_Integer> order;
  for (lua_Integer index = 1; index <= count; ++index) {
    lua_geti(lua, 1, order.emplace_back(index));
    lua_rawseti(lua, 3, index);
  }
  order.sort([lua](lua_Integer first, lua_Integer second) {
    lua_settop(lua, 3);
    lua_pushvalue(lua, 2);
    lua_rawgeti(lua, 3, first);
    lua_rawgeti(lua, 3, second);
    if (lua_isnil(lua, 2)) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1) != 0;
  });
  for (lua_Integer place = 0; const lua_Integer index : order) {
    lua_rawgeti(lua, 3, index);
    lua_seti(lua, 1, ++place);
  }
  return 0;
}

// ---- Addresses, the collector and the random generator ----

int plain_tostring(lua_State* lua) {
  luaL_checkany(lua, 1);
  push_as_text(lua, 1);
  return 1;
}

int plain_format(lua_State* lua) {
  const std::string_view format = check_text(lua, 1);
  for (std::size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at >= format.size()) break;
    if (format[at] == 'p') fail(lua, "%p would differ from run to run");
  }
  for (int index = 2; index <= lua_gettop(lua); ++index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) continue;
    push_as_text(lua, index);
    lua_replace(lua, index);
  }
  return call_original(lua);
}

/// A finalizer runs with no hook, and both show when garbage is collected.
int plain_setmetatable(lua_State* lua) {
  for (const char* field : {"__gc", "__mode"}) {
    if (!lua_istable(lua, 2)) break;
    lua_pushstring(lua, field);
    if (lua_rawget(lua, 2) != LUA_TNIL) fail(lua, fmt::format("a script may not use {}", field));
    lua_pop(lua, 1);
  }
  return call_original(lua);
}

int seeded_random(lua_State* lua) {
  const std::uint64_t bits = Sandbox::of(lua).random().next();
  const int count = lua_gettop(lua);
  if (count == 0) {
    lua_pushnumber(lua, static_cast<lua_Number>(bits >> 11) * 0x1p-53);
    return 1;
  }
  const lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, count > 1 ? 2 : 1);
  luaL_argcheck(lua, low <= high, count, "interval is empty");
  const std::uint64_t size = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  const std::uint64_t drawn = static_cast<std::uint64_t>(low) + (size == 0 ? bits : bits % size);
  lua_pushinteger(lua, static_cast<lua_Integer>(drawn));
  return 1;
}

int reseed(lua_State* lua) {
  if (lua_gettop(lua) > 0)
    Sandbox::of(lua).random() = Random(std::bit_cast<std::uint64_t>(luaL_checknumber(lua, 1)));
  return 0;
}

// ---- Loops that Lua runs in C ----

void charge_for_pattern(lua_State* lua, Search search, lua_Integer start) {
  const std::string_view subject = check_text(lua, 1);
  const auto size = static_cast<lua_Integer>(subject.size());
  const lua_Integer offset =
      start > 0 ? start - 1 : (start == 0 || start < -size ? 0 : size + start);
  const auto cost = pattern_cost(subject, check_text(lua, 2), static_cast<std::size_t>(offset),
                                 search, Sandbox::of(lua).budget());
  if (!cost) fail(lua, "a pattern may not refer back to a capture");
  Sandbox::of(lua).charge(*cost);
}

int metered_find(lua_State* lua) {
  const std::string_view text = check_text(lua, 2);
  if (lua_toboolean(lua, 4) != 0 || text.find_first_of("^$*+?.([%-") == std::string_view::npos) {
    const std::size_t compared_bytes = check_text(lua, 1).size() * (1 + text.size() / 32);
    charge_for(lua, static_cast<double>(compared_bytes));
  } else {
    charge_for_pattern(lua, Search::first, luaL_optinteger(lua, 3, 1));
  }
  return call_original(lua);
}

template <Search search>
int metered_match(lua_State* lua) {
  charge_for_pattern(lua, search, search == Search::every ? 1 : luaL_optinteger(lua, 3, 1));
  return call_original(lua);
}

int metered_rep(lua_State* lua) {
  const auto count = static_cast<double>(luaL_checkinteger(lua, 2));
  const std::size_t each = check_text(lua, 1).size() + lua_rawlen(lua, 3);
  if (count * static_cast<double>(each) > 2 * max_string_bytes)
    fail(lua, fmt::format("it would make a string of over {} KiB", max_string_bytes >> 10));
  charge_for(lua, count);
  return call_original(lua);
}

/// Only an insertion or a removal that is not at the end shifts anything.
template <int arguments_with_position>
int metered_shift(lua_State* lua) {
  if (lua_gettop(lua) >= arguments_with_position) {
    if (luaL_getmetafield(lua, 1, "__len") != LUA_TNIL)
      fail(lua, "a table with __len can be changed only at its end");
    charge_for(lua, static_cast<double>(lua_rawlen(lua, 1)));
  }
  return call_original(lua);
}

/// For a function that goes from one index to another, by default over the whole table.
template <int first_argument>
int metered_range(lua_State* lua) {
  const auto first = static_cast<double>(luaL_optinteger(lua, first_argument, 1));
  const auto last = static_cast<double>(luaL_optinteger(lua, first_argument + 1, luaL_len(lua, 1)));
  charge_for(lua, last - first);
  return call_original(lua);
}

// ---- The library ----

struct Change {
  const char* name = nullptr;
  lua_CFunction replacement = nullptr;  ///< null to remove it
};

/// Not with luaL_requiref, or Lua would search for functions' names in an order of its own.
void open_library(lua_State* lua, const char* name, lua_CFunction open,
                  std::initializer_list<Change> changes) {
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
  for (const auto& [function, replacement] : changes) {
    if (replacement == nullptr) {
      lua_pushnil(lua);
    } else {
      lua_getfield(lua, -1, function);
      lua_pushcclosure(lua, replacement, 1);
    }
    lua_setfield(lua, -2, function);
  }
  lua_setglobal(lua, name);
}

}  // namespace

void push_as_text(lua_State* lua, int index) {
  const bool has_address = lua_istable(lua, index) || lua_isfunction(lua, index);
  if (has_address && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
    const std::uint64_t serial =
        lua_iscfunction(lua, index) != 0 ? 0 : Sandbox::serial_of(lua, index);
    return push_text(lua, fmt::format("{}: {}", luaL_typename(lua, index), serial));
  }
  if (has_address) lua_pop(lua, 1);
  luaL_tolstring(lua, index, nullptr);
}

void open_standard_library(lua_State* lua) {
  // The handler of an xpcall would run inside the hook, where no other hook could stop it.
  open_library(lua, LUA_GNAME, luaopen_base,
               {{"collectgarbage"},
                {"dofile"},
                {"load"},
                {"loadfile"},
                {"print"},
                {"warn"},
                {"xpcall"},
                {"next", ordered_next},
                {"pairs", ordered_pairs},
                {"setmetatable", plain_setmetatable},
                {"tostring", plain_tostring}});
  open_library(lua, LUA_STRLIBNAME, luaopen_string,
               {{"dump"},
                {"find", metered_find},
                {"format", plain_format},
                {"gmatch", metered_match<Search::unanchored>},
                {"gsub", metered_match<Search::every>},
                {"match", metered_match<Search::first>},
                {"rep", metered_rep}});
  open_library(lua, LUA_TABLIBNAME, luaopen_table,
               {{"concat", metered_range<3>},
                {"insert", metered_shift<3>},
                {"move", metered_range<2>},
                {"remove", metered_shift<2>},
                {"sort", stable_sort},
                {"unpack", metered_range<2>}});
  open_library(lua, LUA_MATHLIBNAME, luaopen_math,
               {{"random", seeded_random}, {"randomseed", reseed}});
  open_library(lua, LUA_UTF8LIBNAME, luaopen_utf8, {});
}

}  // namespace tallyho::game::lua
