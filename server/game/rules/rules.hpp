// The game's rules, each a function over the match's state, by the file that holds it.
#pragma once

#include "server/game/match_state.hpp"
#include "shared/sim/match/hazard.hpp"

namespace tallyho::game {

// ---- players.cpp ----

void admit(MatchState& match, Slot slot, const JoinInfo& join_info);

/// Takes back one who left, as they were: coming back is no heal, recharge or early respawn.
void readmit(MatchState& match, Slot slot, const JoinInfo& join_info, Player former);

void dismiss(MatchState& match, Player& player);

/// A change costs what a death does, so it is no way to a heal or out of a fight.
void change_side(MatchState& match, Player& player, Team team, PlayerClass player_class);

/// Passes on a line of chat as plain text, unless the player is over the chat rate.
bool chat_from_player(MatchState& match, Player& speaker, std::string_view text, bool team_only);

void chat_from_server(MatchState& match, std::string_view text);

// ---- spawning.cpp ----

/// Starts a new life at a spawn point. A spectator, or a player whose respawn is not yet due,
/// watches from there instead.
void spawn(MatchState& match, Player& player, Intervention cause);

/// Spawns a player whose client has loaded the level.
void finish_loading(MatchState& match, Player& player);

/// Spawns those who have been down for long enough.
void respawn_players(MatchState& match);

/// Moves a player to a spot, as Match::place has it.
void place_player(MatchState& match, Player& player, Vec3 position, Vec3 velocity, int health);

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

/// Is done with packs and grenades that have left the world.
void lose_fallen_bodies(MatchState& match);

// ---- rifle.cpp ----

/// Judges a shot against where its targets stood on the shooter's screen.
void fire_rifle(MatchState& match, const AbilityUse& use);

// ---- grenades.cpp ----

void throw_grenade(MatchState& match, const AbilityUse& use);

/// Sets off the grenades whose fuse has burnt down.
void explode_grenades(MatchState& match);

// ---- health.cpp ----

/// The most health that a player of a class can have.
int health_cap(PlayerClass player_class, const MatchSettings& settings);

/// Whether one player's weapons act on another, or on themselves.
bool can_hurt(const MatchState& match, const Player& attacker, const Player& victim);

/// Takes health from a living player, who goes down at 0. `attacker` is null for the level.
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

/// Scores each chicken that is held inside its holder's own coop.
void deliver_chickens(MatchState& match);

// ---- score.cpp ----

/// Adds to the player's score and their team's.
void award_score(MatchState& match, Player& player, int score);

/// Adds First Aid XP, and announces each level that it brings.
void award_xp(MatchState& match, Player& player, int xp);

/// Adds First Aid XP in silence. A new level takes effect at once.
void add_xp(const MatchState& match, Player& player, int xp);

// ---- phases.cpp ----

/// Ends the warm-up once someone on a team has the level, and play at its time or score limit.
void advance_phase(MatchState& match);

/// Starts a new match with the same players. Only their XP carries over.
void restart(MatchState& match, std::shared_ptr<const Arena> arena);

// ---- entities.cpp ----

/// Fills `entities` with everything in the world, as others see it.
void list_entities(MatchState& match);

}  // namespace tallyho::game
