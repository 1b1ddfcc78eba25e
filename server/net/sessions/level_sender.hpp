// Sends the level to clients that lack it.
#pragma once

#include <future>

#include "server/net/sessions/session.hpp"

namespace tallyho::net {

/// A level as clients get it.
struct LevelPackage {
  Bytes bytes;
  protocol::LevelHash hash{};
  bool suits_simulation_1 = true;
  /// If it does not: the one that does, which can be ten times the size and so is made on demand.
  /// It is here so that the wait for an unfinished one falls to whoever frees the level.
  mutable std::shared_future<SharedPackage> for_simulation_1;
};

/// Slow enough to belong off the tick thread. Throws InputError when the level is too large.
SharedPackage package_level(const game::Arena& arena);

/// Offers the present level to clients, and feeds it to those who ask, no faster than they take it.
class LevelSender {
 public:
  /// Starts the next epoch. Each session then needs `withdraw`.
  void change(const game::MatchView& match, SharedPackage package);
  /// Leaves the session with no level and no offer.
  static void withdraw(Session& session, Seconds now);
  /// For a session with no offer. It makes none until its package is ready, so call it each tick.
  /// False when there can be no such package.
  bool offer(Session& session) const;
  /// A chunk to each in turn, so that all share alike.
  void send_chunks(const Sessions& sessions, Seconds now);

  protocol::Epoch epoch() const { return offer_.epoch; }

 private:
  protocol::LevelOffer offer_;
  std::shared_ptr<const game::Arena> arena_;
  SharedPackage package_;
  std::size_t last_served_ = 0;  ///< a slot
};

}  // namespace tallyho::net
