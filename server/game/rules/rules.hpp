// The game's rules, each a function over the match's state, by the file that holds it.
#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

// ---- players.cpp ----

void admit(MatchState& match, Slot slot, const JoinInfo& join_info);

/// Takes back one who left, as they were: coming back is no heal, recharge or early respawn.
void readmit(MatchState& match, Slot slot, const JoinInfo& join_info, Player former);

void dismiss(MatchState& match, Player& player);

/// A change costs what a death does, so it is no way to a heal or out of a fight.
void change_side(MatchState& match, Player& player, Team team, PlayerClass player_class);

/// Of people, the last to have joined first. Bots make up the numbers by themselves.
std::vector<command::Choose> moves_to_even_teams(const MatchState& match);

/// Passes on a line of chat as plain text, unless the player is over the chat rate.
bool chat_from_player(MatchState& match, Player& speaker, std::string_view text, bool team_only);

void chat_from_server(MatchState& match, std::string_view text);

// ---- spawning.cpp ----

/// Starts a new life at a spawn point. A spectator, a player whose respawn is not yet due, and one
/// whom a mode refuses, watch from there instead.
void spawn(MatchState& match, Player& player, Intervention cause);

/// Spawns a player whose client has loaded the level.
void finish_loading(MatchState& match, Player& player);

/// Spawns those who have been down for long enough.
void respawn_players(MatchState& match);

/// Moves a player to a spot, as Match::place has it.
void place_player(MatchState& match, Player& player, Vec3 position, Vec3 velocity, int health);

/// Where a standing player has room at `position`, or a little above it.
std::optional<Vec3> room_to_stand(const WorldView& world, const SimSettings& sim, Vec3 position);

/// Moves a living player to a spot that has room, at rest.
void teleport_player(MatchState& match, Player& player, Vec3 position, Angle yaw);

// ---- movement.cpp ----

/// Takes one step for each command, and notes in `ability_uses` what those steps set off.
void move_players(MatchState& match, std::span<const UserCommand> commands);

/// Notes where players and foxes are, for the rules that look for them now or in the past.
void record_hitboxes(MatchState& match);

/// Marks a break in a player's path, which neither a rewind nor a client's interpolation crosses.
void reset_history(MatchState& match, Player& player);

// ---- level.cpp ----

/// As at the start of the arena's level.
void reset_movers(MatchState& match);

/// Brings the movers to this tick, for all that is not predicted.
void place_movers(MatchState& match);

/// Activates a mover that has been shot, if it answers to that.
void shoot_mover(MatchState& match, MoverId mover);

/// After a step from `from`: hurt volumes, slime, lava, crushing, and leaving the world.
void suffer_hazards(MatchState& match, Player& player, Vec3 from, const StepResult& step);

/// Is done with packs and projectiles that have left the world.
void lose_fallen_bodies(MatchState& match);

// ---- weapons.cpp ----

/// What a ray or a projectile meets first.
struct Impact {
  Vec3 point;
  EntityId target = no_entity;  ///< a player or a fox
  MoverId mover = no_mover;
  bool is_hit = false;  ///< of anything, the level included
};

/// A shot, or a projectile, at the moment that it takes effect.
struct Attack {
  Player& attacker;
  Weapon weapon = Weapon::none;
  float damage_factor = 1;  ///< of the attacker's skills
};

void fire_weapon(MatchState& match, const AbilityUse& use, Weapon weapon);

/// Of one pellet: the aim, within the weapon's spread.
Vec3 draw_direction(MatchState& match, const AbilityUse& use, Weapon weapon);

/// Between two points of `level`, with the targets as they were `ticks_ago`.
Impact first_impact(MatchState& match, const Player& shooter, const WorldView& level, Vec3 from,
                    Vec3 to, float ticks_ago, const SeenMovers& seen);

/// Acts on whatever `pellets` of the attack have hit, with their damage scaled by `strength` on
/// average. They came along `direction`.
void strike(MatchState& match, const Attack& attack, const Impact& impact, Vec3 direction,
            int pellets = 1, float strength = 1);

/// Hurts and knocks back those whom it can see. `projectile` may be no_entity.
void blast(MatchState& match, const Attack& attack, Vec3 centre, EntityId projectile);

// ---- hitscan.cpp ----

/// Judges a shot against where its targets stood on the shooter's screen.
void fire_rays(MatchState& match, const AbilityUse& use, Weapon weapon);

// ---- projectiles.cpp ----

void launch_projectiles(MatchState& match, const AbilityUse& use, Weapon weapon);

/// Moves those that do not bounce, and sets off those that hit or whose fuse has burnt down.
void advance_projectiles(MatchState& match);

// ---- health.cpp ----

/// What a player spawns with, by class and skills.
int full_health(const PlayerState& state, const MatchSettings& settings);

/// The most that they can have.
int health_cap(const PlayerState& state, const MatchSettings& settings);

/// Whether one player's weapons act on another, or on themselves.
bool can_hurt(const MatchState& match, const Player& attacker, const Player& victim);

/// Takes health from a living player, who goes down at 0, unless a mode says otherwise. `attacker`
/// is null for the level.
void hurt(MatchState& match, Player& victim, int damage, Player* attacker,
          Weapon weapon = Weapon::none, Hazard hazard = Hazard::none);

/// Puts a living player down until they respawn or are revived. `killer` is null for the level.
void kill(MatchState& match, Player& victim, Player* killer, Weapon weapon = Weapon::none,
          Hazard hazard = Hazard::none);

/// Raises health by up to `amount`, but not past `limit`. Returns the gain.
int heal(Player& player, int amount, int limit);

/// Whether treating the player now would earn a medic anything.
bool is_worth_credit(const MatchState& match, const Player& patient);

/// Medics heal by themselves.
void regenerate_medics(MatchState& match);

// ---- medic.cpp ----

/// Throws a health pack, which always starts on the thrower's side of any wall.
void toss_pack(MatchState& match, const AbilityUse& use);

/// Sinks old packs into the ground, and then is done with them.
void age_packs(MatchState& match);

/// Gives each pack to the nearest player who can use it, and credits its thrower.
void pick_up_packs(MatchState& match);

/// Raises the nearest downed teammate within the medic's reach.
void revive_teammate(MatchState& match, const AbilityUse& use);

// ---- carrying.cpp ----

/// Puts down what the player holds, or else picks up the animal within reach.
void use_hands(MatchState& match, const AbilityUse& use);

/// Moves held animals along with their holders.
void carry_animals(MatchState& match);

/// The animal and the objects that the player carries.
void drop_everything(MatchState& match, const Player& player);

// ---- objects.cpp ----

/// The floor under a point, with any mover that is there now. Nothing over a hazard or the void.
std::optional<Vec3> safe_floor_under(const MatchState& match, Vec3 point);

/// Notes who has begun to touch each object, and who is in each zone, and hands out items.
void touch_objects(MatchState& match);

/// Each of these takes it from whoever carries it. Only a drop says so with an event.
void give_object(MatchState& match, Object& object, const Player& carrier);
void drop_object(MatchState& match, Object& object);
void move_object(Object& object, Vec3 position);
void remove_object(MatchState& match, EntityId id);

/// For a player who is leaving.
void leave_zones(MatchState& match, const Player& player);

// ---- items.cpp ----

/// What one of a level's entities gives, if it is an item.
std::optional<Item> item_of(const level::LevelEntity& entity, const MatchSettings& settings);

void add_level_items(MatchState& match);

/// Gives an item that is there to a player who touches it, if they can use it.
void offer_item(MatchState& match, Object& object, Player& player);

// ---- score.cpp ----

/// Adds to the player's score and, in most modes, their team's. No score goes below 0.
void award_score(MatchState& match, Player& player, int score);
void award_team_score(MatchState& match, Team team, int score);

/// Adds XP, and announces each level that it brings.
void award_xp(MatchState& match, Player& player, Skill skill, int xp);

/// Adds XP in silence, and the values that the player lacks. A new level takes effect at once.
void add_progress(const MatchState& match, Player& player, const Progress& progress);

/// After the XP that each level takes may have changed.
void update_levels(const MatchState& match, Player& player);

// ---- phases.cpp ----

/// Ends the warm-up once someone on a team has the level, and play at its time or score limit.
void advance_phase(MatchState& match);

/// Ends play. Team::spectator stands for a draw.
void end_play(MatchState& match, Team winner);
Team leading_team(const MatchState& match);

/// Makes the modes, fills the level as they ask, and starts them. `spawns` takes the place of the
/// level's animals.
void set_up_level(MatchState& match, const std::optional<AnimalSpawns>& spawns);

/// Starts a new match with the same players. Only their progress carries over.
void restart(MatchState& match, std::shared_ptr<const Arena> arena, const Ruleset& ruleset);

/// Tells the modes of the events that they have yet to hear, and of those that this causes.
void tell_modes(MatchState& match);

// ---- entities.cpp ----

/// Fills `entities` with everything in the world, as others see it.
void list_entities(MatchState& match);

}  // namespace tallyho::game
