#pragma once

#include <memory>
#include <optional>

#include "protocol/codec/messages.hpp"
#include "protocol/transport/enet/connect_reply.hpp"
#include "protocol/transport/link.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::client {

struct ConnectionOptions {
  Address server;
  crypto::KeyPair identity = crypto::KeyPair::generate();
  /// When set, a server that cannot prove this key is told nothing.
  std::optional<crypto::PublicKey> server_key;
  Seconds timeout = 10;
};

/// An encrypted connection to a server, from the first datagram to the last. No call blocks.
class Connection {
 public:
  struct Message {
    protocol::Channel channel;
    ByteView bytes;  ///< 8-aligned, and valid until the next one
  };

  /// Throws EnvironmentError when there is no socket to be had.
  Connection(ConnectionOptions options, Seconds now);
  ~Connection() { close({protocol::Reason::left}); }

  /// Reads the socket. Then take each `next_message`.
  void receive(Seconds now);
  std::optional<Message> next_message();

  /// Does nothing unless `established`.
  void send(protocol::Channel channel, ByteView message);
  void send(const protocol::ClientMessage& message);
  void flush() { host_.flush(); }

  /// Tells the server, once. The first reason given is the one that is kept.
  void close(protocol::Goodbye why);

  bool established() const { return link_ && link_->established(); }
  const std::optional<protocol::Goodbye>& ended() const { return ended_; }
  int round_trip_ms() const { return link_ ? link_->round_trip_ms() : 0; }
  const protocol::Traffic& traffic() const { return host_.traffic(); }

 private:
  bool filter(Address from, ByteView datagram);
  void follow(const protocol::ConnectReply& reply);
  std::optional<Message> open(const protocol::HostEvent& event);

  ConnectionOptions options_;
  protocol::Host host_;
  ENetPeer* peer_;
  std::unique_ptr<protocol::Link> link_;
  std::optional<protocol::ConnectReply> reply_;
  std::optional<protocol::Goodbye> ended_;
  Seconds started_;
  Seconds last_heard_;
  bool heard_ = false;
  Bytes plain_;
};

}  // namespace tallyho::client
