// Sends the level to clients that lack it.
#pragma once

#include "server/net/sessions/session.hpp"

namespace tallyho::net {

/// A level as clients get it.
struct LevelPackage {
  Bytes bytes;
  protocol::LevelHash hash{};
};

using SharedPackage = std::shared_ptr<const LevelPackage>;

/// Slow enough to belong off the tick thread. Throws InputError when the level is too large.
SharedPackage package_level(const game::Arena& arena);

/// Offers the present level to clients, and feeds it to those who ask, no faster than they take it.
class LevelSender {
 public:
  /// Starts the next epoch. Each session then needs a new `offer`.
  void change(const game::Arena& arena, SharedPackage package);
  void offer(Session& session, Seconds now) const;
  /// A chunk to each in turn, so that all share alike.
  void send_chunks(const Sessions& sessions, Seconds now);

  protocol::Epoch epoch() const { return offer_.epoch; }

 private:
  bool can_take_chunk(const Session* session) const;

  protocol::LevelOffer offer_;
  SharedPackage package_;
  std::size_t last_served_ = 0;  ///< a slot
};

}  // namespace tallyho::net
