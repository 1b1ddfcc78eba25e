#pragma once

#include "server/net/gateway/server_queries.hpp"
#include "server/net/replication/bulletins.hpp"
#include "server/net/sessions/session_manager.hpp"

namespace tallyho::net {

/// A match's network face. Each tick the caller runs `receive`, `pick_commands`, the match's step,
/// `replicate` and `flush`.
class NetServer : private Gateway::Handler {
 public:
  /// `package` is of the match's arena. Throws EnvironmentError when the port cannot be had.
  NetServer(NetSettings settings, crypto::KeyPair key, game::Match& match, SharedPackage package,
            Accounts& accounts);

  void receive(Seconds now);
  std::span<const game::UserCommand> pick_commands();
  void replicate();
  void flush() { gateway_.flush(); }

  /// After the match has changed its arena.
  void change_level(SharedPackage package) { sessions_.change_level(std::move(package), now_); }

  SessionManager& sessions() { return sessions_; }
  const SessionManager& sessions() const { return sessions_; }
  Gateway& gateway() { return gateway_; }
  const Gateway& gateway() const { return gateway_; }
  ServerQueries& queries() { return queries_; }
  const NetStats& stats() const { return stats_; }

 private:
  void on_message(ConnectionId id, protocol::Channel channel, ByteView message) override;
  void on_closed(ConnectionId id, protocol::Reason reason) override;
  bool on_connectionless(Address from, ByteView datagram) override;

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
  Gateway gateway_;
  SessionManager sessions_;
  ServerQueries queries_{settings_, match_, gateway_, stats_};
  Replicas replicas_;
  Bulletins bulletins_;
  Seconds now_ = 0;

  // Kept only for their memory.
  protocol::InputPacket input_packet_;
  std::vector<game::UserCommand> commands_;
  protocol::SnapshotWriter writer_;
};

}  // namespace tallyho::net
