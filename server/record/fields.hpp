// The parts of each struct, in order, for hashing and for reading format version 1. Each binds
// every member, so a struct that gains one stops compiling here until it is accounted for.
#pragma once

#include <concepts>
#include <tuple>

#include "server/game/player.hpp"
#include "server/level/level.hpp"

namespace tallyho::record {

template <typename Value, typename Struct>
concept Is = std::same_as<std::remove_const_t<Value>, Struct>;

auto fields(Is<Vec3> auto& value) {
  auto& [x, y, z] = value;
  return std::tie(x, y, z);
}

auto fields(Is<AbilityTimers> auto& value) {
  auto& [uses_spent, running, cooldown, wait] = value;
  return std::tie(uses_spent, running, cooldown, wait);
}

auto fields(Is<VaultArc> auto& value) {
  auto& [from, to, height, exit_speed, from_yaw, to_yaw] = value;
  return std::tie(from, to, height, exit_speed, from_yaw, to_yaw);
}

/// Those of simulation 1. `add_later_fields` has the rest.
auto fields(Is<PlayerState> auto& value) { return simulation_1_fields_of(value); }

/// What was released has only the first skill, and no `bot`.
auto fields(Is<Standing> auto& value) {
  auto& [slot, name, team, player_class, score, kills, deaths, skills, bot] = value;
  return std::tie(slot, name, team, player_class, score, kills, deaths, skills[0].xp,
                  skills[0].level);
}

auto fields(Is<SkillProgress> auto& value) {
  auto& [xp, level] = value;
  return std::tie(xp, level);
}

auto fields(Is<Ammunition> auto& value) {
  auto& [rounds_fired, spare_change] = value;
  return std::tie(rounds_fired, spare_change);
}

auto fields(Is<Inventory> auto& value) {
  auto& [selected, carried_changes, switch_ticks, reload_ticks, ammunition] = value;
  return std::tie(selected, carried_changes, switch_ticks, reload_ticks, ammunition);
}

auto fields(Is<Interventions> auto& value) {
  auto& [count, latest] = value;
  return std::tie(count, latest);
}

auto fields(Is<game::PlayerRef> auto& value) {
  auto& [slot, serial] = value;
  return std::tie(slot, serial);
}

/// The generation, the spawns and the mover changes are left out: they are for clients, and no rule
/// reads them. The values and the goal are a script's, and are hashed only where there is one.
auto fields(Is<game::Player> auto& value) {
  auto& [standing, state, interventions, health, serial, generation, warps, spawns, wounds,
         last_enemy, credited_packs, respawn_at, regenerate_at, free_change_until, chat_rested_at,
         harmed_at, mover_changes, values, lacks_values, goal] = value;
  return std::tie(standing, state, interventions, health, serial, warps, wounds, last_enemy,
                  credited_packs, respawn_at, regenerate_at, free_change_until, chat_rested_at);
}

/// Hashes what simulation 2 has besides. The state of the tables counts only once it is in use,
/// which saves a game that has none the time.
void add_later_fields(auto& add, const PlayerState& state) {
  const auto add_if_used = [&add]<typename Field>(const Field& field) {
    if (std::is_scalar_v<Field> || field != Field{}) add(field);
  };
  const auto all = player_state_fields(state);
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    (add_if_used(std::get<simulation_1_fields + index>(all)), ...);
  }
  (std::make_index_sequence<std::tuple_size_v<decltype(all)> - simulation_1_fields>());
}

auto fields(Is<Box> auto& value) {
  auto& [min, max] = value;
  return std::tie(min, max);
}

/// A struct with members of its own and of a base cannot be bound.
auto fields(Is<level::Spawn> auto& value) {
  return std::tie(value.position, value.yaw, value.line, value.team);
}

}  // namespace tallyho::record
