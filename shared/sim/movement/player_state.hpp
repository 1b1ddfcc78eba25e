// The predicted state of a player, and the table of its fields.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "shared/sim/collision/geometry.hpp"
#include "shared/sim/movement/ability.hpp"
#include "shared/sim/movement/input.hpp"
#include "shared/sim/weapons/inventory.hpp"

namespace tallyho {

constexpr std::size_t max_skills = 16;
using AddedSkillLevels = std::array<std::uint8_t, max_skills - count_of<Skill>>;

/// The vault under way; all zero when there is none.
struct VaultArc {
  Vec3 from;
  Vec3 to;
  float height = 0;      ///< of the arc's middle above the straight line
  float exit_speed = 0;  ///< the horizontal speed that the player came in with
  Angle from_yaw = 0;
  Angle to_yaw = 0;

  friend bool operator==(const VaultArc&, const VaultArc&) = default;
};

/// Everything about a player that the client predicts. Timers count ticks, never clock time.
struct PlayerState {
  Vec3 position;  ///< the centre of the soles
  Vec3 velocity;
  Angle yaw = 0;
  Angle pitch = 0;
  Buttons held = 0;  ///< last tick's buttons, to tell a fresh press
  Life life = Life::alive;
  PlayerClass player_class = PlayerClass::soldier;
  std::uint8_t first_aid_level = 0;
  Duck duck = Duck::standing;
  bool on_ground = false;
  bool launched = false;
  std::uint16_t duck_ticks = 0;
  std::uint16_t air_ticks = 0;  ///< since the ground was last touched; saturates
  std::uint16_t knockback_ticks = 0;
  std::uint16_t push_ticks = 0;
  std::uint16_t charge_spent_ticks = 0;  ///< until the charge bar is full
  VaultArc vault;
  BuiltInAbilityTimers abilities{};
  MoverId ground_mover = no_mover;  ///< that the player stands on
  Medium medium = Medium::air;
  bool in_teleporter_exit = false;  ///< has come by one that `loops`, and has yet to step clear
  AddedSkillLevels added_skill_levels{};
  AddedAbilityTimers added_abilities{};
  Inventory inventory;

  AbilityTimers& timers(Ability ability) { return timers_in(*this, ability); }
  const AbilityTimers& timers(Ability ability) const { return timers_in(*this, ability); }
  std::uint8_t& level_in(Skill skill) { return level_of(*this, skill); }
  std::uint8_t level_in(Skill skill) const { return level_of(*this, skill); }

 private:
  // Simulation 1 fixed the layout of the built-in rows.
  template <typename State>
  static auto timers_in(State& state, Ability ability) -> decltype(state.abilities[0]) {
    assert(index_of(ability) < max_abilities);
    return is_known(ability) ? state.abilities[index_of(ability)]
                             : state.added_abilities[index_of(ability) - count_of<Ability>];
  }
  template <typename State>
  static auto level_of(State& state, Skill skill) -> decltype(state.added_skill_levels[0]) {
    assert(index_of(skill) < max_skills);
    return is_known(skill) ? state.first_aid_level : state.added_skill_levels[index_of(skill) - 1];
  }
};

/// The table of PlayerState's fields, in their order. Comparing, hashing, recording and sending all
/// go through it, and nothing compiles while it lacks one. The schema has each under the same name.
// clang-format off
#define TALLYHO_PLAYER_STATE_FIELDS(FIELD) \
  FIELD(position), \
  FIELD(velocity), \
  FIELD(yaw), \
  FIELD(pitch), \
  FIELD(held), \
  FIELD(life), \
  FIELD(player_class), \
  FIELD(first_aid_level), \
  FIELD(duck), \
  FIELD(on_ground), \
  FIELD(launched), \
  FIELD(duck_ticks), \
  FIELD(air_ticks), \
  FIELD(knockback_ticks), \
  FIELD(push_ticks), \
  FIELD(charge_spent_ticks), \
  FIELD(vault), \
  FIELD(abilities), \
  FIELD(ground_mover), \
  FIELD(medium), \
  FIELD(in_teleporter_exit), \
  FIELD(added_skill_levels), \
  FIELD(added_abilities), \
  FIELD(inventory)
// clang-format on

/// Simulation 1 has these first fields alone, and leaves the rest at their defaults.
constexpr std::size_t simulation_1_fields = 18;

/// References to every field of a PlayerState, as a tuple.
auto player_state_fields(auto& state) {
#define TALLYHO_NAME(name) name
  auto& [TALLYHO_PLAYER_STATE_FIELDS(TALLYHO_NAME)] = state;
  return std::tie(TALLYHO_PLAYER_STATE_FIELDS(TALLYHO_NAME));
#undef TALLYHO_NAME
}

/// With the later fields at their defaults.
PlayerState as_simulation_1(const PlayerState& state);

constexpr bool is_liquid(Medium medium) {
  return medium == Medium::water || medium == Medium::slime || medium == Medium::lava;
}

/// The first `simulation_1_fields` of them.
auto simulation_1_fields_of(auto& state) {
  return [all = player_state_fields(state)]<std::size_t... index>(std::index_sequence<index...>) {
    return std::tie(std::get<index>(all)...);
  }
  (std::make_index_sequence<simulation_1_fields>());
}

struct StateDifference {
  std::string field;  ///< such as "velocity.x" or "jump.wait_ticks"
  double first = 0;
  double second = 0;
};

/// The first field in which any bit differs, so 0 differs from -0. Cheap when none does.
std::optional<StateDifference> first_difference(const PlayerState& a, const PlayerState& b);

}  // namespace tallyho
