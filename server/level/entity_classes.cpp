#include "server/level/entity_classes.hpp"

#include <algorithm>
#include <array>

namespace tallyho::level {
namespace {

using Key = EntityKey;

constexpr Key number_key(std::string_view name, std::string_view usual, std::string_view meaning) {
  return {name, KeyType::number, usual, meaning};
}

constexpr Key own_name{"targetname", KeyType::name, "", "Name"};
constexpr Key activates{"target", KeyType::target, "", "What it activates"};
constexpr Key facing = number_key("angle", "0", "The way it faces, in degrees");
constexpr Key heading = number_key("angle", "0", "The way it moves, in degrees: -1 up, -2 down");
constexpr Key delay_key = number_key("delay", "0", "Seconds until it activates its target");
constexpr Key shootable = number_key("health", "0", "Above 0, a shot activates it, and no touch");
constexpr Key blocked = number_key("dmg", "2", "Damage to a player who blocks it");

constexpr std::array spawn_keys{facing, Key{"team", KeyType::team, "", "Team; both if unset"}};
constexpr std::array marker_keys{facing};
constexpr std::array point_keys{own_name, facing};
constexpr std::array coop_keys{Key{"team", KeyType::team, "", "Team"}};
constexpr std::array vault_keys{Key{"target", KeyType::target, "", "Its landings"}};
constexpr std::array landing_keys{
    own_name, number_key("weight", "0.5", "From 0, the near edge, to 1, the far one")};
constexpr std::array pad_keys{Key{"target", KeyType::target, "", "The peak of the arc"}, heading,
                              number_key("speed", "1000", "With no target, a tenth of the speed")};
constexpr std::array teleporter_keys{Key{"target", KeyType::target, "", "The destination"}};
constexpr std::array hurt_keys{
    number_key("dmg", "10000", "Damage each second; a negative one heals")};
constexpr std::array water_keys{number_key("skin", "-3", "-3 water, -4 slime, -5 lava")};

constexpr std::array door_keys{
    own_name,
    activates,
    heading,
    number_key("speed", "100", "Units a second"),
    number_key("wait", "3", "Seconds until it closes; -1 never"),
    number_key("lip", "8", "Units of it that still show when it is open"),
    blocked,
    shootable,
    delay_key,
    Key{"team", KeyType::name, "", "Doors that share this move as one"}};
constexpr std::array door_flags{EntityFlag{1, "Starts open"},
                                EntityFlag{4, "Does not move with doors that it touches"},
                                EntityFlag{32, "Stays open until it is activated again"}};
constexpr std::array lift_keys{
    own_name, number_key("height", "", "How far it sinks; its own height less 8 if unset"),
    number_key("speed", "150", "Units a second"), number_key("wait", "3", "Seconds at the top"),
    blocked};
constexpr std::array lift_flags{EntityFlag{1, "Does not wait for a rider at the top"}};
constexpr std::array button_keys{activates,
                                 heading,
                                 number_key("speed", "40", "Units a second"),
                                 number_key("wait", "1", "Seconds until it comes back; -1 never"),
                                 number_key("lip", "4", "Units of it that show when it is pressed"),
                                 shootable,
                                 delay_key};
constexpr std::array train_keys{own_name, Key{"target", KeyType::target, "", "Its first corner"},
                                number_key("speed", "100", "Units a second"), blocked};
constexpr std::array corner_keys{own_name, Key{"target", KeyType::target, "", "The next corner"},
                                 number_key("wait", "0", "Seconds that a train stops here"),
                                 number_key("speed", "", "The train's speed to the next corner")};
constexpr std::array bobbing_keys{number_key("height", "32", "Units that it goes each way"),
                                  number_key("speed", "4", "Seconds for one cycle"),
                                  number_key("phase", "0", "How far it lags, from 0 to 1")};
constexpr std::array bobbing_flags{EntityFlag{1, "Along X"}, EntityFlag{2, "Along Y"}};
constexpr std::array relay_keys{own_name, activates, delay_key};
constexpr std::array trigger_keys{own_name, activates, delay_key,
                                  number_key("wait", "0.2", "Seconds until it works again")};

constexpr EntityClass of_team(std::string_view name, Role role, Team team) {
  return {.name = name, .role = role, .form = Form::point, .team = team};
}

constexpr auto class_table = std::to_array<EntityClass>({
    {"worldspawn", Role::solid, Form::body, "The level itself"},
    {"func_detail", Role::solid, Form::body, "Solid, like the world"},
    {"func_wall", Role::solid, Form::body, "Solid, like the world"},
    {"func_water", Role::liquid, Form::volume, "A liquid to swim in", water_keys},
    {"func_ladder", Role::ladder, Form::volume, "A player who touches it can climb"},

    {"info_player_deathmatch", Role::spawn, Form::point, "A spawn point", spawn_keys},
    {"info_player_start", Role::spare_spawn, Form::point,
     "A spawn point, if the level has no others", spawn_keys},
    {"info_chicken", Role::chicken, Form::point, "Where a chicken appears", marker_keys},
    {"info_fox", Role::fox, Form::point, "Where a fox appears", marker_keys},
    {"info_fox_den", Role::den, Form::point, "Where foxes take their prey"},
    {"trigger_coop", Role::coop, Form::volume, "Where a team's chickens score", coop_keys},

    {"trigger_vault", Role::vault, Form::volume, "Jumping inside it vaults to a landing",
     vault_keys},
    {"func_vault_landing", Role::landing, Form::volume, "Where a vault ends", landing_keys},
    {"trigger_push", Role::pad, Form::volume, "Throws players", pad_keys},
    {"target_position", Role::point, Form::point, "The peak of a pad's arc", point_keys},
    {"trigger_teleport", Role::teleporter, Form::volume, "Sends players to its target",
     teleporter_keys},
    {"info_teleport_destination", Role::point, Form::point, "Where a teleporter sets the soles",
     point_keys},
    {"trigger_hurt", Role::hurt, Form::volume, "Kills, harms or heals", hurt_keys},

    {"func_door", Role::door, Form::body,
     "Slides open as a player nears or, if it has a name, when it is activated", door_keys,
     door_flags},
    {"func_plat", Role::lift, Form::body, "A lift. Draw it at the top", lift_keys, lift_flags},
    {"func_button", Role::button, Form::body, "Activates its target when it is pressed",
     button_keys},
    {"func_train", Role::train, Form::body, "Its lowest corner follows a path of path_corner",
     train_keys},
    {"path_corner", Role::path_corner, Form::point, "A point on a train's path", corner_keys},
    {"func_bobbing", Role::bobbing, Form::body, "Swings up and down", bobbing_keys, bobbing_flags},
    {"trigger_multiple", Role::trigger, Form::volume, "Activates its target at each touch",
     trigger_keys},
    {"trigger_once", Role::trigger_once, Form::volume, "Activates its target once in a match",
     relay_keys},
    {"trigger_relay", Role::relay, Form::point, "Passes an activation on", relay_keys},

    // Other games' names for the same things.
    {"func_breakable", Role::solid, Form::body},
    {"func_constructible", Role::solid, Form::body},
    {"func_detail_fence", Role::solid, Form::body},
    {"func_detail_wall", Role::solid, Form::body},
    {"func_explosive", Role::solid, Form::body},
    {"func_group", Role::solid, Form::body},
    {"func_static", Role::solid, Form::body},
    {"func_wall_toggle", Role::solid, Form::body},
    {"script_mover", Role::solid, Form::body},
    {"info_player_coop", Role::spare_spawn, Form::point},
    of_team("info_player_team1", Role::spawn, Team::red),
    of_team("info_player_team2", Role::spawn, Team::blue),
    of_team("team_ctf_redplayer", Role::spawn, Team::red),
    of_team("team_ctf_blueplayer", Role::spawn, Team::blue),
    of_team("team_ctf_redspawn", Role::spawn, Team::red),
    of_team("team_ctf_bluespawn", Role::spawn, Team::blue),
    of_team("team_ctf_redflag", Role::flag, Team::red),
    of_team("team_ctf_blueflag", Role::flag, Team::blue),
    of_team("item_flag_team1", Role::flag, Team::red),
    of_team("item_flag_team2", Role::flag, Team::blue),
    {"info_notnull", Role::point, Form::point},
    {"info_null", Role::point, Form::point},
    {"info_target", Role::point, Form::point},
    {"misc_teleporter_dest", Role::point, Form::point},
    {"misc_teleporter", Role::point_teleporter, Form::point},
    {"trigger_heal", Role::heal, Form::volume},
    {"func_door_secret", Role::secret_door, Form::body},
    {"func_invisible_user", Role::trigger, Form::volume},
    {"trigger_secret", Role::trigger_once, Form::volume},
    {"target_relay", Role::relay, Form::point},
    {"target_delay", Role::delay, Form::point},
    {"multisource", Role::counter, Form::point},
    {"target_counter", Role::counter, Form::point},
    {"trigger_counter", Role::counter, Form::point},
    {"multi_manager", Role::multi_manager, Form::point},
    {"target_hurt", Role::relayed_hurt, Form::point},
    {"target_kill", Role::relayed_kill, Form::point},
    {"target_push", Role::relayed_push, Form::point},
    {"target_teleporter", Role::relayed_teleport, Form::point},

    // Frozen where they were drawn, these would shut off parts of the level.
    {"func_door_rotating", Role::rotating, Form::point},
    {"func_pendulum", Role::rotating, Form::point},
    {"func_rotating", Role::rotating, Form::point},
    {"func_train_rotating", Role::rotating, Form::point},
    {"momentary_door", Role::rotating, Form::point},
    {"rotate_object", Role::rotating, Form::point},

    // The func_ classes that are not solid.
    {"func_illusionary", Role::ignored, Form::point},
    {"func_areaportal", Role::ignored, Form::point},
    {"func_bomb_target", Role::ignored, Form::point},
    {"func_brushmodel", Role::ignored, Form::point},
    {"func_buyzone", Role::ignored, Form::point},
    {"func_detail_illusionary", Role::ignored, Form::point},
    {"func_friction", Role::ignored, Form::point},
    {"func_hostage_rescue", Role::ignored, Form::point},
    {"func_illusionary_visblocker", Role::ignored, Form::point},
    {"func_killbox", Role::ignored, Form::point},
    {"func_monsterclip", Role::ignored, Form::point},
    {"func_mortar_field", Role::ignored, Form::point},
    {"func_tankcontrols", Role::ignored, Form::point},
    {"func_viscluster", Role::ignored, Form::point},
});

}  // namespace

std::span<const EntityClass> entity_classes() { return class_table; }

const EntityClass* find_class(std::string_view name) {
  const auto* found = std::ranges::find(class_table, name, &EntityClass::name);
  return found == class_table.end() ? nullptr : found;
}

Role role_of(std::string_view class_name) {
  if (const EntityClass* known = find_class(class_name)) return known->role;
  return class_name.starts_with("func_") ? Role::solid : Role::ignored;
}

Form form_of(std::string_view class_name) {
  if (const EntityClass* known = find_class(class_name)) return known->form;
  return class_name.starts_with("func_") ? Form::body : Form::point;
}

}  // namespace tallyho::level
