// The enums that the simulation shares with the wire.
// Written by protocol/schema/generate_enums.py: edit the schema instead.
#pragma once

#include <cstdint>

#include "shared/util/names.hpp"

// clang-format off
namespace tallyho {

enum class Team : std::uint8_t {
  red,
  blue,
  spectator,
};

constexpr auto names_of(Team) {
  return std::to_array<std::string_view>({
      "red", "blue", "spectator"
  });
}

enum class PlayerClass : std::uint8_t {
  soldier,
  medic,
};

constexpr auto names_of(PlayerClass) {
  return std::to_array<std::string_view>({
      "soldier", "medic"
  });
}

enum class Weapon : std::uint8_t {
  /// a hazard, a fall, or a change of side
  none,
  rifle,
  grenade,
  shotgun,
  rocket_launcher,
};

constexpr auto names_of(Weapon) {
  return std::to_array<std::string_view>({
      "none", "rifle", "grenade", "shotgun", "rocket_launcher"
  });
}

enum class Skill : std::uint8_t {
  first_aid,
};

constexpr auto names_of(Skill) {
  return std::to_array<std::string_view>({
      "first_aid"
  });
}

/// What a player moves in or on, other than the ground. The liquids are in order of harm.
enum class Medium : std::uint8_t {
  air,
  water,
  slime,
  lava,
  ladder,
};

constexpr auto names_of(Medium) {
  return std::to_array<std::string_view>({
      "air", "water", "slime", "lava", "ladder"
  });
}

enum class ActuatorKind : std::uint8_t {
  /// a touch holds it open, and opens it again while it closes
  door,
  /// a touch holds it at the far end
  lift,
  button,
  train,
  bobbing,
  /// it has no mover
  trigger,
};

constexpr auto names_of(ActuatorKind) {
  return std::to_array<std::string_view>({
      "door", "lift", "button", "train", "bobbing", "trigger"
  });
}

/// What an actuator does once it has reached the far end of its travel.
enum class Cycle : std::uint8_t {
  /// after its wait
  returns,
  stays,
  /// it returns when it is next activated
  toggles,
  /// it goes on from the start
  loops,
};

constexpr auto names_of(Cycle) {
  return std::to_array<std::string_view>({
      "returns", "stays", "toggles", "loops"
  });
}

/// Each names the fields of an event that it fills.
enum class EventType : std::uint8_t {
  /// actor, team, text: the name, value: 1 for a bot
  joined,
  /// actor, team, text: the name, value: 1 for a bot
  left,
  /// actor, team
  team_changed,
  /// actor, value: the class.
  class_changed,
  /// actor, position
  spawned,
  /// actor (none for the server), text
  chat,
  /// actor, team, text
  team_chat,
  /// value: the phase, team: the winner, if any
  phase_changed,
  /// actor, value: the ability
  ability,
  /// actor, position
  teleported,
  /// actor (none for the world), target, value: health lost, weapon
  damaged,
  /// actor (none for the world), target, position, weapon
  killed,
  /// actor, target: the grenade or other projectile, position, weapon
  grenade_thrown,
  /// actor, target: the grenade or other projectile, position, weapon
  grenade_exploded,
  /// actor, target: the pack, position
  pack_thrown,
  /// actor, target: the pack, value: health gained
  pack_taken,
  /// actor: the thrower, target: the receiver, value: score
  pack_credited,
  /// actor, target
  revived,
  /// actor, team, value: score gained.
  scored,
  /// actor, value: XP gained, skill
  xp_gained,
  /// actor, value: the new level, skill
  level_up,
  /// actor, target: the animal or object.
  picked_up,
  /// actor, target: the animal or object.
  put_down,
  /// actor, target: the chicken, team
  chicken_delivered,
  /// actor: the fox, target: the chicken
  chicken_caught,
  /// actor: the fox, target: the chicken
  chicken_lost,
  /// actor, target: whoever was hit, if anyone, position: of the impact, weapon. With no actor it
  /// was only heard, and the position is roughly where it was fired.
  shot,
  /// actor, position, value: the ability, which is one that leaves the ground
  jumped,
  /// actor, position, value: the speed of the fall, in the server's units a second
  landed,
  /// text: a line to show boldly for a moment, team: whose colour to show it in
  announced,
  /// actor, target: the item, position, weapon (none for health), value: health or rounds gained
  item_taken,
  /// actor, target: the object.
  touched,
  /// actor, target: the zone.
  entered,
  /// actor, target: the zone.
  exited,
};

constexpr auto names_of(EventType) {
  return std::to_array<std::string_view>({
      "joined", "left", "team_changed", "class_changed", "spawned", "chat", "team_chat",
      "phase_changed", "ability", "teleported", "damaged", "killed", "grenade_thrown",
      "grenade_exploded", "pack_thrown", "pack_taken", "pack_credited", "revived", "scored",
      "xp_gained", "level_up", "picked_up", "put_down", "chicken_delivered", "chicken_caught",
      "chicken_lost", "shot", "jumped", "landed", "announced", "item_taken", "touched", "entered",
      "exited"
  });
}

enum class Phase : std::uint8_t {
  warm_up,
  play,
  scoreboard,
};

constexpr auto names_of(Phase) {
  return std::to_array<std::string_view>({
      "warm_up", "play", "scoreboard"
  });
}

enum class HudKind : std::uint8_t {
  /// a line at the edge of the screen
  text,
  /// a label over an entity or a position, seen through walls
  marker,
  /// the same, over a box that is outlined in the world
  zone,
};

constexpr auto names_of(HudKind) {
  return std::to_array<std::string_view>({
      "text", "marker", "zone"
  });
}

enum class Button : std::uint8_t {
  jump,
  crouch,
  fly,
  fire,
  /// a soldier's grenade or a medic's pack
  special,
  revive,
  use,
  reload,
  next_weapon,
  /// this and the next three are for abilities that a config adds
  action_1,
  action_2,
  action_3,
  action_4,
};

constexpr auto names_of(Button) {
  return std::to_array<std::string_view>({
      "jump", "crouch", "fly", "fire", "special", "revive", "use", "reload", "next_weapon",
      "action_1", "action_2", "action_3", "action_4"
  });
}

/// A player who is down falls and slides but does nothing. A spectator flies through walls.
enum class Life : std::uint8_t {
  alive,
  down,
  spectating,
};

constexpr auto names_of(Life) {
  return std::to_array<std::string_view>({
      "alive", "down", "spectating"
  });
}

enum class Duck : std::uint8_t {
  /// crouched on the ground, with no speed cap
  ducked,
  /// going down, with no speed cap
  ducking,
  /// crouched in the air
  duck_jump,
  standing,
  duck_jump_land,
  duck_jump_finish,
};

constexpr auto names_of(Duck) {
  return std::to_array<std::string_view>({
      "ducked", "ducking", "duck_jump", "standing", "duck_jump_land", "duck_jump_finish"
  });
}

/// Why the server changed a player's predicted state other than by stepping the player's input.
enum class Intervention : std::uint8_t {
  respawn,
  knockback,
  death,
  revive,
  level_up,
  class_change,
  team_change,
  map_change,
  missing_input,
  /// another player, or a shot, has started or stopped one
  mover,
  /// the client's simulation or settings are older than the server's
  older_simulation,
  /// an item or a script has given or taken a weapon or ammunition
  inventory,
  /// a script has moved the player
  script,
};

constexpr auto names_of(Intervention) {
  return std::to_array<std::string_view>({
      "respawn", "knockback", "death", "revive", "level_up", "class_change", "team_change",
      "map_change", "missing_input", "mover", "older_simulation", "inventory", "script"
  });
}

/// Those that share a button are tried in this order. A config's own follow on.
enum class Ability : std::uint8_t {
  walk,
  vault,
  wall_jump,
  jump,
  fly,
  /// firing the weapon in hand, whichever that is
  rifle,
  grenade,
  pack,
  revive,
};

constexpr auto names_of(Ability) {
  return std::to_array<std::string_view>({
      "walk", "vault", "wall_jump", "jump", "fly", "rifle", "grenade", "pack", "revive"
  });
}

/// Each says what an entity's `state` holds.
enum class EntityKind : std::uint8_t {
  /// its class
  player,
  /// 1 while it sinks away
  pack,
  /// 0
  grenade,
  /// its stage of growth, from 0
  chicken,
  /// 0 wandering, 1 hunting, 2 carrying, 3 held
  fox,
  /// the weapon that fired it, which is not the grenade
  projectile,
  /// its shape
  object,
  /// the health that it gives
  health_item,
  /// the weapon that it is for
  ammo_item,
  /// the weapon that it gives
  weapon_item,
};

constexpr auto names_of(EntityKind) {
  return std::to_array<std::string_view>({
      "player", "pack", "grenade", "chicken", "fox", "projectile", "object", "health_item",
      "ammo_item", "weapon_item"
  });
}

/// How to draw an object that a script has made.
enum class ObjectShape : std::uint8_t {
  flag,
  crate,
  ball,
};

constexpr auto names_of(ObjectShape) {
  return std::to_array<std::string_view>({
      "flag", "crate", "ball"
  });
}

enum class FoxState : std::uint8_t {
  wander,
  hunt,
  carry,
  held,
};

constexpr auto names_of(FoxState) {
  return std::to_array<std::string_view>({
      "wander", "hunt", "carry", "held"
  });
}

}  // namespace tallyho
