#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// The most health that a player of a class can have.
int health_cap(PlayerClass player_class, const MatchSettings& settings);

/// Whether one player's weapons act on another, or on themselves.
bool can_hurt(const MatchState& match, const Player& attacker, const Player& victim);

/// Takes health from a living player, who goes down at 0. `attacker` is null for the level.
void hurt(MatchState& match, Player& victim, int damage, Player* attacker);

/// Puts a living player down until they respawn or are revived. `killer` is null for the level.
void kill(MatchState& match, Player& victim, Player* killer);

/// Raises health by up to `amount`, but not past `limit`. Returns the gain.
int heal(Player& player, int amount, int limit);

/// Whether treating the player now would earn a medic anything.
bool is_worth_credit(const MatchState& match, const Player& patient);

/// Medics heal by themselves.
void regenerate_medics(MatchState& match);

}  // namespace tallyho::game
