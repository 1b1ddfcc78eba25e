// What a backend is told of a finished match.
#pragma once

#include "server/ops/agones.hpp"
#include "server/ops/monitor.hpp"

namespace tallyho::ops {

struct MatchResult {
  std::string id;  ///< unique, and in order of time
  store::UnixTime started_at = 0;
  store::UnixTime ended_at = 0;
  Team winner = Team::spectator;  ///< for a draw
  Report report;
  std::vector<PlayerReport> leavers;
  std::optional<GameServer> game_server;
};

/// Follows each match, for what its last state does not show.
class ResultCollector {
 public:
  /// Past it, the first to have left is left out.
  static constexpr std::size_t max_leavers = 1024;

  /// After each step. Gives a result when that has ended the match.
  std::optional<MatchResult> collect(const game::MatchView& match, const net::NetServer& net,
                                     const Monitor& monitor);

 private:
  void note_leaver(const net::ConnectionEvent& event);
  MatchResult finish(Team winner, const Monitor& monitor);

  store::UnixTime started_at_ = 0;
  std::vector<PlayerReport> leavers_;
};

}  // namespace tallyho::ops
