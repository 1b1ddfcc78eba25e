// Counts the times that one client's prediction may be wrong through no fault of its own.
#pragma once

#include <optional>
#include <utility>

#include "server/game/player.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::net {

/// The match's interventions, and those that come of what this client could not know.
class ClientInterventions {
 public:
  explicit ClientInterventions(const game::Player& player)
      : of_match_(player.interventions.count), told_(player.interventions) {}

  void add(Intervention cause) { added_ = cause; }

  /// Adds one if a mover has been changed by anything but the player's own steps.
  void note_movers(const Movers& movers, const game::Player& player) {
    const std::uint32_t by_others = movers.changes() - player.mover_changes;
    if (std::exchange(changes_by_others_, by_others) != by_others) add(Intervention::mover);
  }

  /// For the next snapshot. Where there are two causes, the match's is named.
  Interventions take(const game::Player& player) {
    const auto [count, latest] = player.interventions;
    const auto more = static_cast<std::uint16_t>(count - std::exchange(of_match_, count));
    if (more > 0) {
      told_ = {static_cast<std::uint16_t>(told_.count + more), latest};
    } else if (added_) {
      told_ = {static_cast<std::uint16_t>(told_.count + 1), *added_};
    }
    added_.reset();
    return told_;
  }

 private:
  std::uint16_t of_match_;
  std::uint32_t changes_by_others_ = 0;
  std::optional<Intervention> added_;
  Interventions told_;
};

}  // namespace tallyho::net
