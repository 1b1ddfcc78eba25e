#pragma once

#include "server/net/gateway/server_queries.hpp"
#include "server/net/replication/bulletins.hpp"
#include "server/net/sessions/session_manager.hpp"

namespace tallyho::net {

/// A match's network face. Each tick the caller runs `receive`, `pick_commands`, the match's step,
/// `replicate` and `flush`.
class NetServer : private Listener::Handler {
 public:
  /// `package` is of the match's arena. Throws EnvironmentError when the port cannot be had.
  NetServer(NetSettings settings, crypto::KeyPair key, game::Match& match, SharedPackage package,
            Accounts& accounts);

  void receive(Seconds now);
  std::span<const game::Command> pick_commands();
  void replicate();
  void flush() { listener_.flush(); }

  /// After the match has changed its arena.
  void change_level(SharedPackage package) { lobby_.change_level(std::move(package), now_); }

  Lobby& lobby() { return lobby_; }
  const Lobby& lobby() const { return lobby_; }
  Listener& listener() { return listener_; }
  const Listener& listener() const { return listener_; }
  Queries& queries() { return queries_; }
  const NetStats& stats() const { return stats_; }

 private:
  void on_message(ConnectionId id, protocol::Channel channel, ByteView message) override;
  void on_closed(ConnectionId id, protocol::Reason reason) override;
  bool on_connectionless(protocol::Address from, ByteView datagram) override;

  void prefetch_clients() const;
  void receive_inputs(ConnectionId id, ByteView message);
  int rewind_of(const Session& session, const protocol::TimedInput& input) const;
  bool snapshot_due() const;
  void send_snapshots();
  void send_snapshot(const Session& session);

  NetSettings settings_;
  game::Match& match_;
  int snapshot_rate_;
  NetStats stats_;
  Interest interest_;
  Listener listener_;
  Lobby lobby_;
  Queries queries_{settings_, match_, listener_, stats_};
  Replicas replicas_;
  Bulletins bulletins_;
  Seconds now_ = 0;

  // Kept only for their memory.
  protocol::InputPacket input_packet_;
  std::vector<game::Command> commands_;
  protocol::SnapshotWriter writer_;
};

}  // namespace tallyho::net
