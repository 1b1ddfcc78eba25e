#pragma once

#include <deque>

#include "server/net/sessions/accounts.hpp"
#include "server/net/sessions/level_sender.hpp"

namespace tallyho::net {

/// A client was let in, turned away, or is gone.
struct ConnectionEvent {
  enum class Kind : std::uint8_t { admitted, refused, ended };

  Kind kind = Kind::admitted;
  Address address;
  std::string name;
  std::string account;  ///< empty when it was refused
  Slot slot = 0;
  protocol::Reason reason = protocol::Reason::left;
};

/// A client's way from hello to goodbye: admission, the level, a player in the match, and its
/// reliable messages from there on.
class SessionManager {
 public:
  SessionManager(const NetSettings& settings, Gateway& gateway, game::Match& match,
                 Accounts& accounts, int interpolation_ms);

  void on_message(ConnectionId id, const protocol::ClientMessage& message, Seconds now);
  void on_closed(ConnectionId id, protocol::Reason reason, Seconds now);

  /// Once a tick: starts those who are ready to play, and feeds the level to the others.
  void update(Seconds now);

  /// Offers the match's present arena to everybody.
  void change_level(SharedPackage package, Seconds now);

  /// From now on, every hello gets this answer.
  void refuse_joins(protocol::Goodbye goodbye) { closed_ = std::move(goodbye); }

  Session* session_of(ConnectionId id) const { return by_connection_[id]; }
  const Sessions& sessions() const { return sessions_; }
  protocol::Epoch epoch() const { return levels_.epoch(); }

  /// For the caller to read and clear.
  std::vector<ConnectionEvent>& connection_events() { return connection_events_; }

 private:
  /// A player whose client has gone, and may be back.
  struct ResumablePlayer {
    std::string account;
    game::Player player;
    bool muted = false;
    Seconds until = 0;
  };

  std::optional<protocol::Goodbye> admit(ConnectionId id, const protocol::Hello& hello,
                                         Seconds now);
  void handle(Session& session, const protocol::ClientMessage& message);
  void chat(Session& session, const protocol::Chat& chat);
  void start(Session& session);

  const NetSettings& settings_;
  Gateway& gateway_;
  game::Match& match_;
  Accounts& accounts_;
  protocol::Welcome welcome_;
  std::optional<protocol::Goodbye> closed_;
  LevelSender levels_;
  Sessions sessions_;
  std::vector<Session*> by_connection_;
  std::deque<ResumablePlayer> resumable_;  ///< the longest gone first
  std::vector<ConnectionEvent> connection_events_;
};

}  // namespace tallyho::net
