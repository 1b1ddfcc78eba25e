// A match's network face: all that the rest of the server sees of connections and replication.
#pragma once

#include "server/net/gateway/server_queries.hpp"
#include "server/net/replication/bulletins.hpp"
#include "server/net/replication/snapshots.hpp"
#include "server/net/sessions/session_manager.hpp"

namespace tallyho::net {

/// It only reads the match. What clients ask of it goes into a queue of commands. Each tick the
/// caller runs `receive`, applies the queue, steps the match with `pick_inputs`, and then runs
/// `replicate`, `flush` and `clear_events`.
class NetServer : private Gateway::Callbacks {
 public:
  /// `package` is of the match's arena. Clients get slots from `first_slot` on. Throws
  /// EnvironmentError when the port cannot be had.
  NetServer(NetSettings settings, crypto::KeyPair key, const game::MatchView& match,
            game::CommandQueue& commands, SharedPackage package, Accounts& accounts,
            Slot first_slot = 0);

  // ---- The tick ----

  void receive(Seconds now);
  /// The match has turned down one of the queued commands.
  void on_refused(const game::MatchCommand& command) { sessions_.on_refused(command); }
  std::span<const game::UserCommand> pick_inputs();
  void replicate();
  void flush() { gateway_.flush(); }
  void clear_events() { sessions_.clear_connection_events(); }

  // ---- Control. Call these before a tick's `receive`. ----

  /// The slots whose players must wait for the level when the match changes its arena.
  std::vector<Slot> joined_slots() const;
  /// After the match has changed its arena.
  void change_level(SharedPackage package);
  /// After the host's settings or the match's have changed, and before any `change_level` that goes
  /// with them. It must keep its address, its slots, its snapshot rate and its timeout.
  void change_settings(NetSettings settings);
  /// Whether every client has the match's settings, or has had its time. Only then may they change
  /// in mid-match.
  bool has_settled_settings() const {
    return SettingsSender::have_all_switched(sessions_.sessions(), now_);
  }
  /// Of the present level. Without it, no enemy is hidden.
  void set_visibility(SharedVisibility bake) { snapshots_.set_visibility(std::move(bake)); }
  /// `slot` must have a session, for both of these.
  void disconnect(Slot slot, const protocol::Goodbye& goodbye);
  void set_muted(Slot slot, bool muted);
  /// From now on, every hello gets this answer.
  void refuse_joins(protocol::Goodbye goodbye) { sessions_.refuse_joins(std::move(goodbye)); }
  /// Until `release_joins`, each hello waits a few seconds for it. Then it gets `otherwise`, if
  /// there is one, and else the usual answer.
  void hold_joins(std::optional<protocol::Goodbye> otherwise) {
    sessions_.hold_joins(std::move(otherwise));
  }
  void release_joins() { sessions_.release_joins(); }
  /// A slot is kept for each of these accounts.
  void set_seats(std::vector<std::string> accounts) { sessions_.set_seats(std::move(accounts)); }
  /// The port that players reach this server's by, unless the settings name one.
  void set_mapped_port(std::uint16_t port) { queries_.set_mapped_port(port); }
  void disconnect_all(const protocol::Goodbye& goodbye) { gateway_.close_all(goodbye); }
  /// Says goodbye to everybody, and lets nobody else in.
  void shut_down();

  // ---- Messages to one client. Call these before `replicate`. It may have left. ----

  /// A line of chat from the server.
  void tell(Slot slot, std::string_view text);
  /// A client misses it if it reads none, or is far behind.
  void send(Slot slot, const protocol::GameMessage& message);

  /// Any thread may put WebSockets in it.
  protocol::UpgradeQueue& upgrades() { return gateway_.upgrades(); }

  // ---- Reading ----

  /// Empty for a free slot.
  std::optional<SessionInfo> session(Slot slot) const;

  /// By slot. `visit` may disconnect the session that it is given.
  void for_each_session(const auto& visit) const {
    for (std::size_t slot = 0; slot < sessions_.sessions().size(); ++slot) {
      if (const auto info = session(static_cast<Slot>(slot))) visit(*info);
    }
  }

  int session_count() const;
  int max_sessions() const { return settings_.max_players; }
  /// Since `clear_events`.
  std::span<const ConnectionEvent> connection_events() const {
    return sessions_.connection_events();
  }
  protocol::Epoch epoch() const { return sessions_.epoch(); }
  /// Whether no connection is left, not even one that waits for its goodbye to arrive.
  bool idle() const { return gateway_.idle(); }
  Address address() const { return gateway_.udp().address(); }
  int receive_buffer_bytes() const { return gateway_.udp().receive_buffer_bytes(); }
  protocol::Traffic traffic() const { return gateway_.traffic(); }
  const NetStats& stats() const { return stats_; }

 private:
  void on_message(ConnectionId id, protocol::Channel channel, ByteView message) override;
  void on_closed(ConnectionId id, protocol::Reason reason) override;
  void on_join_failed(Address from, protocol::Reason reason) override;
  bool on_query(Address from, ByteView datagram, const protocol::Reply& reply) override;

  void prefetch_clients() const;
  void receive_inputs(ConnectionId id, ByteView message);
  int rewind_of(const Session& session, const protocol::TimedInput& input) const;
  void predict_as_older_client(const Session& session, std::span<const game::UserCommand> steps);
  void excuse_older_clients();

  NetSettings settings_;
  const game::MatchView& match_;
  const Accounts& accounts_;
  NetStats stats_;
  Snapshots snapshots_;
  Gateway gateway_;
  SessionManager sessions_;
  ServerQueries queries_;
  Bulletins bulletins_;
  SimSettings older_settings_;  ///< that a client of simulation 1 predicts with
  Seconds now_ = 0;

  // Kept only for their memory.
  protocol::InputPacket input_packet_;
  std::vector<game::UserCommand> inputs_;
};

}  // namespace tallyho::net
