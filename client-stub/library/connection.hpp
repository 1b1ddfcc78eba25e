// A client's encrypted connection to a server, from the first datagram to the last.
#pragma once

#include "protocol/codec/messages.hpp"
#include "protocol/transport/client_transports.hpp"
#include "protocol/transport/link.hpp"

namespace tallyho::client {

struct ConnectionOptions {
  protocol::Connector server;
  crypto::KeyPair identity = crypto::KeyPair::generate();
  /// When set, a server that cannot prove this key is told nothing.
  std::optional<crypto::PublicKey> server_key;
  /// For how long the server may be silent.
  Seconds timeout = 10;
};

/// Until the server has answered the hello, an attempt that stalls or is dropped is made again, so
/// any link that can carry play can also join. No call blocks.
class Connection {
 public:
  struct Message {
    protocol::Channel channel;
    ByteView bytes;  ///< 8-aligned, and valid until the next one
  };

  /// Sends `hello` once it is established. Fails when there is no socket to be had.
  static Result<Connection> open(ConnectionOptions options, std::optional<protocol::Hello> hello,
                                 Seconds now);
  Connection(Connection&&) = default;
  ~Connection() { close({protocol::Reason::left}); }

  /// Reads the socket. Then take each `next_message`.
  void receive(Seconds now);
  std::optional<Message> next_message();

  /// Whether anything came from the server in the last `receive`.
  bool heard() const { return heard_; }

  /// A server knows a client by its address, so a change of address or port silences the path. Call
  /// this after the messages of each `receive`, with whether they showed the path to work. When it
  /// has not for `patience`, a spare is opened, and whichever works first is kept. True when that
  /// is the spare: the hello has been sent again, and the server will start from its welcome.
  bool renew_unless(bool works, Seconds patience);
  bool has_spare() const { return spare_ != nullptr; }

  /// The side to ask for in any later hello.
  void prefer(protocol::Choice choice);

  /// Does nothing unless `established`.
  void send(protocol::Channel channel, ByteView message);
  void send(const protocol::ClientMessage& message);
  void flush();
  void prefetch() const;

  /// Tells the server, once. The first reason given is the one that is kept.
  void close(protocol::Goodbye why);

  bool established() const { return path_ && path_->established(); }
  const std::optional<protocol::Goodbye>& ended() const { return ended_; }
  int round_trip_ms() const;
  protocol::Traffic traffic() const;

 private:
  /// A socket, and the link over it.
  struct Path {
    std::unique_ptr<protocol::ClientTransport> transport;
    std::optional<protocol::Link> link;
    Seconds heard_at = 0;  ///< or else when it was opened

    bool established() const { return link && link->established(); }
  };

  Connection(ConnectionOptions options, std::optional<protocol::Hello> hello, Seconds now);

  bool is_joining() const { return awaits_answer_ || !established(); }
  void keep_deadlines();
  Result<std::unique_ptr<Path>> open_path() const;
  void drop(std::unique_ptr<Path>& path, protocol::Reason reason);
  void start_over();
  bool run_spare();
  void start_link(Path& path) const;
  std::optional<Message> take_packet(protocol::Channel channel, ByteView packet);

  ConnectionOptions options_;
  std::optional<protocol::Hello> hello_;
  bool awaits_answer_;          ///< to the hello
  std::unique_ptr<Path> path_;  ///< null once it has ended
  std::unique_ptr<Path> spare_;
  std::optional<protocol::Goodbye> ended_;
  protocol::Traffic earlier_traffic_;  ///< of paths that have gone

  Seconds last_receive_;  ///< by the caller's clock
  /// Follows the caller's clock from 0, but for its steps. All other times are by this one.
  Seconds clock_ = 0;
  Seconds last_heard_ = 0;
  Seconds last_worked_ = 0;
  Seconds joining_since_ = 0;
  Seconds next_spare_at_ = 0;
  bool heard_ = false;
  Bytes plain_;
};

}  // namespace tallyho::client
