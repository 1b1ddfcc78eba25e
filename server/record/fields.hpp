// The parts of each struct, in stored order: one list for writing, reading and hashing. Each binds
// every member, so a struct that gains one stops compiling here until it is accounted for.
#pragma once

#include <concepts>
#include <tuple>

#include "server/level/level.hpp"
#include "server/record/records.hpp"

namespace tallyho::record {

template <typename Value, typename Struct>
concept Is = std::same_as<std::remove_const_t<Value>, Struct>;

// The stored format. A change to these needs a new format version.

auto fields(Is<Vec3> auto& value) {
  auto& [x, y, z] = value;
  return std::tie(x, y, z);
}

auto fields(Is<Input> auto& value) {
  auto& [forward, right, yaw, pitch, buttons] = value;
  return std::tie(forward, right, yaw, pitch, buttons);
}

auto fields(Is<game::UserCommand> auto& value) {
  auto& [slot, input, rewind, filler] = value;
  return std::tie(slot, input, rewind, filler);
}

auto fields(Is<Start> auto& value) {
  auto& [build, map, tick_rate, tick, utc, seed, settings] = value;
  return std::tie(build, map, tick_rate, tick, utc, seed, settings);
}

auto fields(Is<Anchor> auto& value) {
  auto& [tick, utc] = value;
  return std::tie(tick, utc);
}

auto fields(Is<TickRecord> auto& value) {
  auto& [commands, hash] = value;
  return std::tie(commands, hash);
}

auto fields(Is<Arrival> auto& value) {
  auto& [slot, name, account, team, player_class, first_aid_xp] = value;
  return std::tie(slot, name, account, team, player_class, first_aid_xp);
}

auto fields(Is<Departure> auto& value) {
  auto& [slot] = value;
  return std::tie(slot);
}

auto fields(Is<View> auto& value) {
  auto& [slot, team, player_class, life, health, round_trip_ms, score, position, velocity] = value;
  return std::tie(slot, team, player_class, life, health, round_trip_ms, score, position, velocity);
}

auto fields(Is<Overruled> auto& value) {
  auto& [slot, cause] = value;
  return std::tie(slot, cause);
}

auto fields(Is<Note> auto& value) {
  auto& [text] = value;
  return std::tie(text);
}

auto fields(Is<End> auto&) { return std::tie(); }

auto fields(Is<LevelBytes> auto& value) {
  auto& [bytes] = value;
  return std::tie(bytes);
}

auto fields(Is<CommandBytes> auto& value) {
  auto& [bytes] = value;
  return std::tie(bytes);
}

// What only the same build reads. These are free to change.

auto fields(Is<AbilityTimers> auto& value) {
  auto& [uses_spent, running, cooldown, wait] = value;
  return std::tie(uses_spent, running, cooldown, wait);
}

auto fields(Is<VaultArc> auto& value) {
  auto& [from, to, height, exit_speed, from_yaw, to_yaw] = value;
  return std::tie(from, to, height, exit_speed, from_yaw, to_yaw);
}

auto fields(Is<PlayerState> auto& value) { return player_state_fields(value); }

auto fields(Is<Standing> auto& value) {
  auto& [slot, name, team, player_class, score, kills, deaths, first_aid_xp, first_aid_level] =
      value;
  return std::tie(slot, name, team, player_class, score, kills, deaths, first_aid_xp,
                  first_aid_level);
}

auto fields(Is<Interventions> auto& value) {
  auto& [count, latest] = value;
  return std::tie(count, latest);
}

auto fields(Is<game::PlayerRef> auto& value) {
  auto& [slot, serial] = value;
  return std::tie(slot, serial);
}

/// The generation is left out: it is for clients, and no rule reads it.
auto fields(Is<game::Player> auto& value) {
  auto& [standing, state, interventions, health, serial, generation, warps, wounds, last_enemy,
         credited_packs, respawn_at, regenerate_at, free_change_until, chat_rested_at] = value;
  return std::tie(standing, state, interventions, health, serial, warps, wounds, last_enemy,
                  credited_packs, respawn_at, regenerate_at, free_change_until, chat_rested_at);
}

auto fields(Is<game::JoinInfo> auto& value) {
  auto& [name, team, player_class, first_aid_xp] = value;
  return std::tie(name, team, player_class, first_aid_xp);
}

/// Its commands are in a TickRecord.
auto fields(Is<game::command::Step> auto&) { return std::tie(); }

auto fields(Is<game::command::Join> auto& value) {
  auto& [slot, join_info] = value;
  return std::tie(slot, join_info);
}

auto fields(Is<game::command::Resume> auto& value) {
  auto& [slot, join_info, former] = value;
  return std::tie(slot, join_info, former);
}

auto fields(Is<game::command::Leave> auto& value) {
  auto& [slot] = value;
  return std::tie(slot);
}

auto fields(Is<game::command::Choose> auto& value) {
  auto& [slot, team, player_class] = value;
  return std::tie(slot, team, player_class);
}

auto fields(Is<game::command::Place> auto& value) {
  auto& [slot, position, velocity, health] = value;
  return std::tie(slot, position, velocity, health);
}

auto fields(Is<game::command::Say> auto& value) {
  auto& [speaker, text, team_only] = value;
  return std::tie(speaker, text, team_only);
}

auto fields(Is<game::command::RestoreXp> auto& value) {
  auto& [slot, first_aid_xp] = value;
  return std::tie(slot, first_aid_xp);
}

auto fields(Is<game::command::Ready> auto& value) {
  auto& [slot] = value;
  return std::tie(slot);
}

/// Its arena is the file's own.
auto fields(Is<game::command::ChangeArena> auto& value) {
  auto& [arena, tick, seed, joins, players] = value;
  return std::tie(tick, seed, joins, players);
}

auto fields(Is<Box> auto& value) {
  auto& [min, max] = value;
  return std::tie(min, max);
}

auto fields(Is<Coop> auto& value) {
  auto& [team, bounds] = value;
  return std::tie(team, bounds);
}

auto fields(Is<level::Marker> auto& value) {
  auto& [position, yaw, line] = value;
  return std::tie(position, yaw, line);
}

/// A struct with members of its own and of a base cannot be bound.
auto fields(Is<level::Spawn> auto& value) {
  return std::tie(value.position, value.yaw, value.line, value.team);
}

/// Its brushes are packed apart, and what is only for messages is left out.
auto fields(Is<level::Level> auto& value) {
  auto& [name, file, geometry, bounds, spawns, hurt_volumes, coops, foxes, chickens, dens, counts,
         warnings] = value;
  return std::tie(name, bounds, spawns, coops, foxes, chickens, dens);
}

}  // namespace tallyho::record
