// Replicates events, the scoreboard and the HUD, reliably.
#pragma once

#include "server/net/replication/earshot.hpp"
#include "server/net/sessions/session.hpp"

namespace tallyho::net {

/// Tells clients of events and of changes to the scoreboard. It gathers them for a moment first,
/// since each reliable message costs an acknowledgement, and encodes what everyone gets only once.
/// Each client has its events in the order in which they happened.
///
/// A crowd is sent each bulletin in turns, over the ticks in which the next is gathered.
class Bulletins {
 public:
  explicit Bulletins(float earshot)
      : gathering_{.earshot = Earshot(earshot)}, closed_(gathering_) {}

  void set_earshot(float distance) {
    gathering_.earshot.set_distance(distance);
    closed_.earshot.set_distance(distance);
  }

  /// Once a tick, after the step. When snapshots follow, they may be left some actions to carry.
  void publish(const game::MatchView& match, const Replicas& replicas, const Sessions& sessions,
               bool snapshots_follow);

 private:
  /// What one bulletin has for everybody.
  struct Batch {
    protocol::Bulletin changes;
    Earshot earshot;
  };

  void close_batch(const game::MatchView& match, const Sessions& sessions);
  void route(const Event& event, const game::MatchView& match, const Sessions& sessions);
  void note_changes(const game::MatchView& match);
  void note_pings(const Sessions& sessions);
  void send_initial_state();
  void send_changes(const game::MatchView& match, const Replicas& replicas, bool snapshots_follow);
  void send_hud(const game::MatchView& match, const Replicas& replicas, Session& reader);
  std::span<const Event> merge_events(Session& reader, const Replicas& replicas);
  protocol::Bulletin whole_scoreboard() const;

  Batch gathering_;
  Batch closed_;
  std::size_t reader_count_ = 0;  ///< of the closed batch
  int turns_left_ = 0;            ///< in which to send it
  /// As everyone was last told, by slot.
  std::vector<std::optional<Standing>> standings_;
  std::vector<std::uint16_t> pings_;
  protocol::MatchStatus status_;
  Tick pings_due_ = 0;
  std::size_t next_pinged_ = 0;

  // Kept only for their memory.
  std::vector<Session*> readers_;  ///< all, or those whose turn it is
  std::vector<const Session*> sharers_;
  Events merged_;
  protocol::BitWriter packed_actions_;
  protocol::BulletinWriter writer_;
};

}  // namespace tallyho::net
