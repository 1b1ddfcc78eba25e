#include <fmt/core.h>

#include "server/game/modes/lua/api.hpp"
#include "server/game/rules/rules.hpp"

namespace tallyho::game::lua {
namespace {

constexpr std::size_t max_log_bytes = 1000;
constexpr std::size_t max_message_bytes = 1024;
constexpr std::size_t max_hud_key_bytes = 64;

Callback check_callback(lua_State* lua, int index) {
  luaL_checktype(lua, index, LUA_TFUNCTION);
  lua_pushvalue(lua, index);
  return luaL_ref(lua, LUA_REGISTRYINDEX);
}

// ---- What a script may also do as it loads ----

int configure(lua_State* lua) {
  ModeOptions& options = ScriptMode::of(lua).options_to_set();
  const Fields fields(lua, 1, {"animals", "items", "team_score"});
  options = {fields.flag("animals").value_or(options.animals),
             fields.flag("items").value_or(options.items),
             fields.flag("team_score").value_or(options.team_score)};
  return 0;
}

int on(lua_State* lua) {
  const std::string_view event = check_text(lua, 1);
  ScriptMode::of(lua).add_handler(event, check_callback(lua, 2));
  return 0;
}

int add_command(lua_State* lua) {
  const std::string word = to_lower(check_text(lua, 1));
  if (word.empty() || word.size() > max_name_bytes || word.find_first_of("/ ") != std::string::npos)
    fail(lua, "a command's name is one short word, without the slash");
  ScriptMode::of(lua).add_command(word, check_callback(lua, 2));
  return 0;
}

template <bool repeats>
int set_timer(lua_State* lua) {
  const double seconds = check_number(lua, 1, {0, 86400});
  return results(lua, ScriptMode::of(lua).add_timer(check_callback(lua, 2), seconds, repeats));
}

int cancel(lua_State* lua) {
  if (!lua_isnoneornil(lua, 1)) ScriptMode::of(lua).cancel_timer(luaL_checkinteger(lua, 1));
  return 0;
}

int read_setting(lua_State* lua) {
  Sandbox::of(lua).charge(500);
  const Setting* setting = ScriptMode::of(lua).find_setting(check_text(lua, 1));
  if (setting == nullptr) fail(lua, "the game has no setting " + quote(check_text(lua, 1)));
  const std::string value = setting->print();
  if (setting->type == SettingType::boolean) return results(lua, value == "true");
  if (setting->type != SettingType::number || lua_stringtonumber(lua, value.c_str()) == 0)
    push_text(lua, value);
  return 1;
}

/// The host's text is read as the type that the default has.
int read_option(lua_State* lua) {
  const auto& options = ScriptMode::of(lua).ruleset().options;
  const auto found = options.find(to_lower(check_text(lua, 1)));
  lua_settop(lua, 2);
  if (found == options.end()) return 1;
  const auto& [name, value] = *found;
  if (lua_type(lua, 2) == LUA_TNUMBER) {
    if (lua_stringtonumber(lua, value.c_str()) == 0)
      fail(lua, fmt::format("options.{}: {} is not a number", name, quote(value)));
  } else if (lua_isboolean(lua, 2)) {
    if (value != "true" && value != "false")
      fail(lua, fmt::format("options.{}: {} is neither true nor false", name, quote(value)));
    push(lua, value == "true");
  } else {
    push_text(lua, value);
  }
  return 1;
}

int list_maps(lua_State* lua) {
  lua_newtable(lua);
  for (lua_Integer count = 0; const std::string& map : ScriptMode::of(lua).ruleset().maps) {
    Sandbox::of(lua).charge(4);
    push_text(lua, map);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

// ---- The match ----

int match_time(lua_State* lua) {
  const MatchState& match = match_of(lua);
  lua_pushnumber(lua, static_cast<double>(match.level_tick()) / match.settings.sim.tick_rate);
  return 1;
}

int match_phase(lua_State* lua) { return results(lua, name_of(match_of(lua).phase)); }

int list_players(lua_State* lua) {
  const std::span<const Player> all = match_of(lua).players.all();
  const auto team = lua_isnoneornil(lua, 1) ? std::nullopt : std::optional(check_team(lua, 1));
  Sandbox::of(lua).charge(4 * std::ssize(all));
  lua_createtable(lua, static_cast<int>(all.size()), 0);
  for (lua_Integer count = 0; const Player& player : all) {
    if (team && player.team() != team) continue;
    push(lua, &player);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int read_team_score(lua_State* lua) {
  return results(lua, match_of(lua).team_scores[index_of(check_team(lua, 1))]);
}

int add_team_score(lua_State* lua) {
  MatchState& match = match_of(lua);
  const Team team = check_team(lua, 1);
  const int score = check_amount(lua, 2, {-1000000, 1000000});
  if (match.phase == Phase::play) award_team_score(match, team, score);
  return 0;
}

int end_match(lua_State* lua) {
  MatchState& match = match_of(lua);
  const Team winner = lua_isnoneornil(lua, 1) ? leading_team(match) : check_team(lua, 1);
  if (match.phase == Phase::play) end_play(match, winner);
  return 0;
}

int change_map(lua_State* lua) {
  const std::string map(check_text(lua, 1));
  const bool is_asked = std::ranges::count(ScriptMode::of(lua).ruleset().maps, map) > 0 &&
                        ScriptMode::of(lua).may_send(true);
  if (is_asked) match_of(lua).requests.emplace_back(request::ChangeMap{map});
  return results(lua, is_asked);
}

// ---- To players ----

/// Null for everybody.
const Player* check_addressee(lua_State* lua, int index) {
  return lua_isnoneornil(lua, index) ? nullptr : &check_player(lua, index);
}

int emit_line(lua_State* lua, Event event, const Player* to) {
  event.text = trim(plain_line(check_text(lua, 1), max_chat_bytes));
  event.target = to != nullptr ? to->slot() : no_entity;
  Sandbox::of(lua).charge(100);
  const bool is_sent = !event.text.empty() && ScriptMode::of(lua).may_send(to == nullptr);
  if (is_sent) match_of(lua).emit(std::move(event));
  return results(lua, is_sent);
}

int say(lua_State* lua) { return emit_line(lua, {EventType::chat}, check_addressee(lua, 2)); }

int announce(lua_State* lua) {
  if (lua_isnoneornil(lua, 2)) return emit_line(lua, {EventType::announced}, nullptr);
  const Fields fields(lua, 2, {"team", "to"});
  return emit_line(lua, {.type = EventType::announced, .team = fields.team("team")},
                   fields.read("to", check_addressee).value_or(nullptr));
}

int send_message(lua_State* lua) {
  const auto kind = static_cast<std::uint16_t>(check_amount(lua, 1, {0, 65535}));
  const ByteView data = as_bytes(check_text(lua, 2));
  if (data.size() > max_message_bytes)
    fail(lua, fmt::format("a message holds up to {} bytes", max_message_bytes));
  const Player* to = check_addressee(lua, 3);
  const bool is_sent = ScriptMode::of(lua).may_send(to == nullptr);
  if (is_sent) {
    match_of(lua).requests.emplace_back(request::Send{
        to != nullptr ? std::optional(to->ref()) : std::nullopt, kind, {data.begin(), data.end()}});
  }
  return results(lua, is_sent);
}

/// The kind, the entity and the box of a HUD item that is at that place.
HudItem check_anchor(lua_State* lua, int index) {
  const Vec3 position = check_position(lua, index);
  HudItem item{.kind = HudKind::marker, .box = {position, position}};
  if (const Player* player = to_player(lua, index)) item.entity = player->slot();
  if (const Object* object = to_object(lua, index)) {
    item.entity = object->id;
    if (object->role == Object::Role::zone)
      item = {.kind = HudKind::zone, .entity = object->id, .box = object->box()};
  }
  return item;
}

HudEntry check_audience(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TSTRING) return {.team = check_team(lua, index)};
  return {.player = check_player(lua, index).slot()};
}

int show_on_hud(lua_State* lua) {
  const Mode* owner = &ScriptMode::of(lua);
  Hud& hud = match_of(lua).hud;
  const std::string key(check_text(lua, 1));
  if (key.size() > max_hud_key_bytes)
    fail(lua, fmt::format("the name of a HUD item is up to {} bytes", max_hud_key_bytes));
  Sandbox::of(lua).charge(50 + std::ssize(hud.all()) / 4);
  if (lua_isnoneornil(lua, 2)) {
    hud.remove_if([&](const HudEntry& entry) { return entry.owner == owner && entry.key == key; });
    return 0;
  }
  const Fields fields(lua, 2, {"text", "team", "progress", "at", "to"});
  HudEntry entry = fields.read("to", check_audience).value_or(HudEntry{});
  entry.item = fields.read("at", check_anchor).value_or(HudItem{});
  entry.item.text = fields.line("text", max_hud_text_bytes).value_or("");
  entry.item.team = fields.team("team");
  if (const auto progress = fields.number("progress", {-1e9, 1e9}))
    entry.item.progress = static_cast<float>(std::clamp(*progress, 0.0, 1.0));
  entry.owner = owner;
  entry.key = key;
  if (!hud.put(std::move(entry)))
    fail(lua, fmt::format("the HUD has room for {} items", max_hud_items));
  return 0;
}

}  // namespace

int print_to_log(lua_State* lua) {
  std::string line;
  for (int index = 1, count = lua_gettop(lua); index <= count && line.size() < max_log_bytes;
       ++index) {
    push_as_text(lua, index);
    line.append(index > 1 ? " " : "").append(check_text(lua, -1));
    lua_pop(lua, 1);
  }
  Sandbox::of(lua).charge(100);
  ScriptMode::of(lua).log(plain_line(line, max_log_bytes));
  return 0;
}

std::span<const luaL_Reg> match_functions() {
  static constexpr auto functions = std::to_array<luaL_Reg>({
      {"configure", configure},
      {"on", on},
      {"command", add_command},
      {"after", set_timer<false>},
      {"every", set_timer<true>},
      {"cancel", cancel},
      {"setting", read_setting},
      {"option", read_option},
      {"maps", list_maps},
      {"time", match_time},
      {"phase", match_phase},
      {"players", list_players},
      {"score", read_team_score},
      {"add_score", add_team_score},
      {"end_match", end_match},
      {"change_map", change_map},
      {"say", say},
      {"announce", announce},
      {"send", send_message},
      {"hud", show_on_hud},
  });
  return functions;
}

}  // namespace tallyho::game::lua
