#include <fmt/core.h>

#include "server/game/modes/lua/api.hpp"
#include "server/game/rules/rules.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::game::lua {
namespace {

constexpr Range<int> any_amount{0, 1000000};
/// Of a call that sweeps a hull a few times, or looks at every spawn point.
constexpr std::int64_t placement_cost = 1000;

const SimSettings& sim_of(lua_State* lua) { return ScriptMode::of(lua).settings().sim; }

int push_carried_object(lua_State* lua, Player& player) {
  const std::span<const Object> all = match_of(lua).objects.all();
  Sandbox::of(lua).charge(std::ssize(all) / 8);
  const auto found = std::ranges::find(all, player.slot(), &Object::carrier);
  return results(lua, found != all.end() ? &*found : nullptr);
}

int push_carried_animal(lua_State* lua, Player& player) {
  const EntityId id = match_of(lua).animals.held_by(player.slot());
  if (id == no_entity) return 0;
  return results(lua, name_of(id < first_chicken_id ? EntityKind::fox : EntityKind::chicken));
}

// ---- Health and place. Most do nothing to a player who is not alive. ----

int hurt_player(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const int amount = check_amount(lua, 2, any_amount);
  Player* attacker = lua_isnoneornil(lua, 3) ? nullptr : &check_player(lua, 3);
  if (player.is_alive()) hurt(match_of(lua), player, amount, attacker);
  return 0;
}

int heal_player(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const int amount = check_amount(lua, 2, any_amount);
  const int cap = health_cap(player.state, match_of(lua).settings);
  return results(lua, player.is_alive() ? heal(player, amount, cap) : 0);
}

int teleport(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const Vec3 position = check_position(lua, 2);
  const Angle yaw =
      lua_isnoneornil(lua, 3) ? player.state.yaw : from_degrees(check_number(lua, 3, {-1e9, 1e9}));
  Sandbox::of(lua).charge(placement_cost);
  const auto room = player.is_alive() ? room_to_stand(match_of(lua).world(), sim_of(lua), position)
                                      : std::nullopt;
  if (room) teleport_player(match_of(lua), player, *room, yaw);
  return results(lua, room.has_value());
}

int push_player(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const Vec3 velocity = check_position(lua, 2);
  if (!player.is_alive()) return 0;
  knock_back(player.state, velocity, sim_of(lua));
  player.count(Intervention::knockback);
  return 0;
}

int respawn(lua_State* lua) {
  Player& player = check_player(lua, 1);
  MatchState& match = match_of(lua);
  const bool is_at_once = lua_isnoneornil(lua, 2);
  const double seconds = is_at_once ? 0 : check_number(lua, 2, {0, 86400});
  if (player.is_loading() || player.team() == Team::spectator || (player.is_alive() && !is_at_once))
    return 0;
  Sandbox::of(lua).charge(placement_cost);
  player.respawn_at = match.after(static_cast<int>(seconds * 1000));
  if (is_at_once) spawn(match, player, Intervention::respawn);
  return 0;
}

/// At no cost to the player.
void reassign(lua_State* lua, Player& player, Team team, PlayerClass player_class) {
  if (team == player.team() && player_class == player.standing.player_class) return;
  Sandbox::of(lua).charge(placement_cost);
  player.free_change_until = match_of(lua).tick + 1;
  change_side(match_of(lua), player, team, player_class);
}

int set_team(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const bool watches = check_text(lua, 2) == name_of(Team::spectator);
  // The bots' teams are kept even by counting those who were sent to each.
  if (player.is_bot()) return results(lua, false);
  reassign(lua, player, watches ? Team::spectator : check_team(lua, 2),
           player.standing.player_class);
  return results(lua, true);
}

int set_class(lua_State* lua) {
  Player& player = check_player(lua, 1);
  reassign(lua, player, player.team(), check_row(lua, 2, sim_of(lua).classes));
  return 0;
}

int set_goal(lua_State* lua) {
  Player& player = check_player(lua, 1);
  player.goal = lua_isnoneornil(lua, 2) ? std::nullopt : std::optional(check_position(lua, 2));
  return 0;
}

int deliver_chicken(lua_State* lua) {
  const Player& player = check_player(lua, 1);
  MatchState& match = match_of(lua);
  return results(lua, match.animals.deliver(player.slot(), player.team(), match.events));
}

// ---- Weapons ----

template <void (*change)(PlayerState&, Weapon, const SimSettings&)>
int change_weapons(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const Weapon weapon = check_weapon(lua, 2);
  if (!player.is_alive()) return 0;
  const Inventory before = player.state.inventory;
  change(player.state, weapon, sim_of(lua));
  if (player.state.inventory != before) player.count(Intervention::inventory);
  return 0;
}

int has_weapon(lua_State* lua) {
  return results(lua, carries(check_player(lua, 1).state, check_weapon(lua, 2), sim_of(lua)));
}

int give_ammo(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const Weapon weapon = check_weapon(lua, 2);
  const int rounds = check_amount(lua, 3, any_amount);
  const int given =
      player.is_alive() ? give_ammunition(player.state, weapon, rounds, sim_of(lua)) : 0;
  if (given > 0) player.count(Intervention::inventory);
  return results(lua, given);
}

// ---- Score and the account ----

int add_player_score(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const int score = check_amount(lua, 2, {-any_amount.max, any_amount.max});
  MatchState& match = match_of(lua);
  if (match.phase == Phase::play && player.team() != Team::spectator)
    award_score(match, player, score);
  return 0;
}

int add_player_xp(lua_State* lua) {
  Player& player = check_player(lua, 1);
  const Skill skill = check_row(lua, 2, sim_of(lua).skills);
  award_xp(match_of(lua), player, skill, check_amount(lua, 3, any_amount));
  return 0;
}

int read_skill(lua_State* lua) {
  const Player& player = check_player(lua, 1);
  const auto [xp, level] = player.standing.skills[index_of(check_row(lua, 2, sim_of(lua).skills))];
  return results(lua, level, xp);
}

/// Each script has keys of its own.
std::string check_key(lua_State* lua, int index) {
  std::string key = fmt::format("{}.{}", ScriptMode::of(lua).name(), check_text(lua, index));
  if (plain_line(key, max_value_key_bytes) != key) {
    fail(lua, fmt::format("with the script's name, a key is up to {} bytes of plain text",
                          max_value_key_bytes));
  }
  return key;
}

int load_value(lua_State* lua) {
  const AccountValues& values = check_player(lua, 1).values;
  const auto found = values.find(check_key(lua, 2));
  if (found == values.end()) {
    lua_pushnil(lua);
  } else if (const auto* text = std::get_if<std::string>(&found->second)) {
    push_text(lua, *text);
  } else {
    lua_pushinteger(lua, std::get<std::int64_t>(found->second));
  }
  return 1;
}

int store_value(lua_State* lua) {
  constexpr std::int64_t cost = 200;
  Player& player = check_player(lua, 1);
  const std::string key = check_key(lua, 2);
  AccountValue value;
  if (lua_type(lua, 3) == LUA_TSTRING) {
    value = plain_line(check_text(lua, 3), max_value_text_bytes);
  } else if (!lua_isnoneornil(lua, 3)) {
    value = std::int64_t{luaL_checkinteger(lua, 3)};
  }
  Sandbox::of(lua).charge(cost);
  if (player.lacks_values) return results(lua, false);
  if (value == AccountValue{}) {
    player.values.erase(key);
  } else if (player.values.size() < max_account_values || player.values.contains(key)) {
    player.values[key] = value;
  } else {
    return results(lua, false);
  }
  match_of(lua).credit(player, {.values = {{key, value}}});
  return results(lua, true);
}

int kick(lua_State* lua) {
  constexpr int a_year = 365 * 24 * 60;
  const Player& player = check_player(lua, 1);
  const std::string reason =
      lua_isnoneornil(lua, 2) ? "" : plain_line(check_text(lua, 2), max_chat_bytes);
  const int minutes = lua_isnoneornil(lua, 3) ? 0 : check_amount(lua, 3, {0, a_year});
  const bool is_asked = !player.is_bot() && ScriptMode::of(lua).may_send(false);
  if (is_asked) match_of(lua).requests.emplace_back(request::Kick{player.ref(), reason, minutes});
  return results(lua, is_asked);
}

}  // namespace

std::span<const Property<Player>> player_properties() {
  // clang-format off
  static constexpr auto properties = std::to_array<Property<Player>>({
      {"id", [](lua_State* lua, Player& it) { return results(lua, int{it.slot()}); }},
      {"name", [](lua_State* lua, Player& it) {
         return results(lua, std::string_view(it.standing.name)); }},
      {"team", [](lua_State* lua, Player& it) { return results(lua, it.team()); }},
      {"class", [](lua_State* lua, Player& it) {
         return results(lua, sim_of(lua).classes.name_of(it.standing.player_class)); }},
      {"bot", [](lua_State* lua, Player& it) { return results(lua, it.is_bot()); }},
      {"alive", [](lua_State* lua, Player& it) { return results(lua, it.is_alive()); }},
      {"health", [](lua_State* lua, Player& it) { return results(lua, it.health); }},
      {"max_health", [](lua_State* lua, Player& it) {
         return results(lua, health_cap(it.state, match_of(lua).settings)); }},
      {"position", [](lua_State* lua, Player& it) { return results(lua, it.state.position); }},
      {"eye", [](lua_State* lua, Player& it) {
         return results(lua, eye_of(it.state, sim_of(lua))); }},
      {"velocity", [](lua_State* lua, Player& it) { return results(lua, it.state.velocity); }},
      {"direction", [](lua_State* lua, Player& it) {
         return results(lua, direction_of(it.state.yaw, it.state.pitch)); }},
      {"on_ground", [](lua_State* lua, Player& it) { return results(lua, it.state.on_ground); }},
      {"score", [](lua_State* lua, Player& it) { return results(lua, it.standing.score); }},
      {"kills", [](lua_State* lua, Player& it) { return results(lua, it.standing.kills); }},
      {"deaths", [](lua_State* lua, Player& it) { return results(lua, it.standing.deaths); }},
      {"weapon", [](lua_State* lua, Player& it) {
         return results(lua, weapon_in_hand(it.state, sim_of(lua))); }},
      {"carrying", push_carried_object},
      {"animal", push_carried_animal},
  });
  // clang-format on
  return properties;
}

std::span<const luaL_Reg> player_methods() {
  static constexpr auto methods = std::to_array<luaL_Reg>({
      {"hurt", hurt_player},
      {"heal", heal_player},
      {"teleport", teleport},
      {"push", push_player},
      {"respawn", respawn},
      {"set_team", set_team},
      {"set_class", set_class},
      {"set_goal", set_goal},
      {"deliver_chicken", deliver_chicken},
      {"give_weapon", change_weapons<give_weapon>},
      {"take_weapon", change_weapons<take_weapon>},
      {"has_weapon", has_weapon},
      {"give_ammo", give_ammo},
      {"add_score", add_player_score},
      {"add_xp", add_player_xp},
      {"skill", read_skill},
      {"load", load_value},
      {"store", store_value},
      {"kick", kick},
  });
  return methods;
}

}  // namespace tallyho::game::lua
