// Admits clients, and turns what they ask for into the match's commands.
#pragma once

#include <deque>

#include "server/net/sessions/accounts.hpp"
#include "server/net/sessions/level_sender.hpp"
#include "server/net/sessions/session_info.hpp"
#include "server/net/sessions/settings_sender.hpp"

namespace tallyho::net {

/// A client's way from hello to goodbye: admission, the level, a player in the match, and its
/// reliable messages from there on. It changes the match only by queueing commands.
class SessionManager {
 public:
  SessionManager(const NetSettings& settings, Gateway& gateway, const game::MatchView& match,
                 game::CommandQueue& commands, Accounts& accounts, NetStats& stats,
                 int interpolation_ms, Slot first_slot);

  void on_message(ConnectionId id, const protocol::ClientMessage& message, Seconds now);
  void on_closed(ConnectionId id, protocol::Reason reason, Seconds now);

  void on_join_failed(Address from, protocol::Reason reason);
  /// The match has turned down a command.
  void on_refused(const game::MatchCommand& command);

  /// Once a tick, after all that may end a session: queues joins and choices, and feeds the level
  /// to those who lack it.
  void update(Seconds now);
  /// Once the queued commands have been applied.
  void start_streams();

  /// Offers the match's present arena to everybody.
  void change_level(SharedPackage package, Seconds now);

  /// From now on, every hello gets this answer.
  void refuse_joins(protocol::Goodbye goodbye) { closed_ = std::move(goodbye); }
  /// As NetServer has these.
  void hold_joins(std::optional<protocol::Goodbye> otherwise) { hold_ = {std::move(otherwise)}; }
  void release_joins() { hold_.reset(); }
  void set_seats(std::vector<std::string> accounts) { seats_ = std::move(accounts); }

  /// After the match's settings may have changed.
  void send_settings(Seconds now) { settings_sender_.send_changes(sessions_, now); }

  Session* session_of(ConnectionId id) const { return by_connection_[id]; }
  /// Null for a slot that is free, or not for clients.
  Session* session_in(Slot slot) const {
    return slot < sessions_.size() ? sessions_[slot].get() : nullptr;
  }
  const Sessions& sessions() const { return sessions_; }
  protocol::Epoch epoch() const { return levels_.epoch(); }

  std::span<const ConnectionEvent> connection_events() const { return connection_events_; }
  void clear_connection_events() { connection_events_.clear(); }

 private:
  /// A player whose client has gone, and may be back.
  struct ResumablePlayer {
    std::string account;
    game::Player player;
    Seconds until = 0;
  };

  struct Hold {
    std::optional<protocol::Goodbye> otherwise;
  };

  struct HeldHello {
    ConnectionId connection = 0;
    crypto::PublicKey key{};
    protocol::Hello hello;
    Seconds until = 0;
  };

  void answer(ConnectionId id, const protocol::Hello& hello, Seconds now);
  void answer_held_hellos(Seconds now);
  bool has_room_for(const std::string& account) const;
  std::string name_for(const protocol::Hello& hello, Slot slot) const;
  void check_idleness(Session& session);
  std::optional<protocol::Goodbye> admit(ConnectionId id, const protocol::Hello& hello,
                                         Seconds now);
  const std::string* renewed_account(const protocol::Link& link,
                                     const protocol::Hello& hello) const;
  void handle(Session& session, const protocol::ClientMessage& message, Seconds now);
  void chat(Session& session, const protocol::Chat& chat);
  void relay(const Session& sender, protocol::GameMessage message, Seconds now);
  std::optional<protocol::Goodbye> offer_level(Session& session) const;
  void enter_match(Session& session);

  const NetSettings& settings_;
  Gateway& gateway_;
  const game::MatchView& match_;
  game::CommandQueue& commands_;
  Accounts& accounts_;
  NetStats& stats_;
  SettingsSender settings_sender_;
  RateLimit relay_rate_;
  std::optional<protocol::Goodbye> closed_;
  std::optional<Hold> hold_;
  std::vector<HeldHello> held_hellos_;
  std::vector<std::string> seats_;
  LevelSender levels_;
  Slot first_slot_;
  Sessions sessions_;
  std::vector<Session*> by_connection_;
  std::deque<ResumablePlayer> resumable_;  ///< the longest gone first
  std::vector<ConnectionEvent> connection_events_;
  int joins_left_ = 0;  ///< in this tick
};

}  // namespace tallyho::net
