#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Passes on a line of chat as plain text, unless the player is over the chat rate.
bool chat_from_player(MatchState& match, Player& speaker, std::string_view text, bool team_only);

void chat_from_server(MatchState& match, std::string_view text);

}  // namespace tallyho::game
