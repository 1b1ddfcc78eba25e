#pragma once

#include "server/net/sessions/session.hpp"

namespace tallyho::net {

/// Tells clients of events and of changes to the scoreboard. It gathers them for a moment first,
/// since each reliable message costs an acknowledgement, and encodes what everyone gets only once.
class Bulletins {
 public:
  /// Once a tick, after the step.
  void publish(const game::Match& match, const Sessions& sessions);

 private:
  void route(const Event& event, const game::Match& match, const Sessions& sessions);
  void note_changes(const game::Match& match);
  void send_initial_state();
  void send_changes();
  void send_private_events();
  protocol::Bulletin whole_scoreboard() const;

  protocol::Bulletin changes_;
  /// As everyone was last told, by slot.
  std::vector<std::optional<Standing>> standings_;
  protocol::MatchStatus status_;

  // Kept only for their memory.
  std::vector<Session*> readers_;
  protocol::BulletinWriter writer_;
};

}  // namespace tallyho::net
