// One of the server's own bots: what it notices of the match, and the input that comes of that.
#pragma once

#include "server/game/match.hpp"
#include "shared/bot_ai/bot_controller.hpp"

namespace tallyho::bots {

/// Plays one player of a match. It always knows where its teammates, the animals and the packs are,
/// but an enemy only while it sees or hears them.
class Bot {
 public:
  Bot(Slot slot, const bot_ai::BotController& controller) : slot_(slot), controller_(controller) {}

  /// Once a tick, while its player is in the world. `router` is on the graph of the match's arena.
  game::UserCommand next_command(const game::Match& match, nav::Router& router);

 private:
  void look_round(const game::Player& self, const game::Match& match);
  void keep_watch(const game::Player& self, const game::Match& match);

  Slot slot_;
  bot_ai::BotController controller_;
  std::vector<Entity> noticed_;  ///< in this tick
};

}  // namespace tallyho::bots
