// Channels, round trips and reasons over a WebSocket, the same on either side.
#pragma once

#include "protocol/transport/websocket/web_socket.hpp"

namespace tallyho::protocol {

CloseCode close_code_of(Reason reason);
/// Empty for a code that no Tallyho sent, such as a proxy's or that of a broken connection.
std::optional<Reason> reason_of_close(CloseCode code);

/// A message is a channel's number and a packet, or one byte that is a ping or its answer. A script
/// in a browser can neither send nor see WebSocket's own pings.
class WebSocketPeer : public Peer {
 public:
  struct Message {
    enum class Kind : std::uint8_t { packet, ping_or_pong, junk };

    Kind kind = Kind::junk;
    Channel channel = Channel::control;
    ByteView packet;
  };

  /// State packets are dropped while more than `max_unsent_bytes` from earlier ticks are waiting.
  WebSocketPeer(std::unique_ptr<WebSocket> socket, Address address, std::size_t max_unsent_bytes);

  /// Reads the socket. Then take each `next_message`, which is valid until the next.
  void receive(Seconds now);
  std::optional<Message> next_message();
  void flush();

  /// For how long the other side has owed the answer to a ping.
  Seconds ping_wait() const { return awaits_pong_ ? now_ - *pinged_at_ : 0; }
  const WebSocket& socket() const { return *socket_; }

  std::span<std::uint8_t> add_packet(Channel channel, std::size_t bytes) override;
  void close(Reason reason) override;
  void close_now(Reason reason) override;
  Address address() const override { return address_; }
  std::size_t max_state_bytes() const override { return max_datagram_bytes - 1; }
  std::size_t backlog_bytes() const override;
  RoundTrip round_trip() const override;

 private:
  bool is_congested() const;
  void send_added();
  void on_pong();

  std::unique_ptr<WebSocket> socket_;
  Address address_;
  std::size_t max_unsent_bytes_;
  bool backed_up_ = false;  ///< as `receive` found the socket

  Bytes added_;  ///< the message that the caller is filling
  bool sends_added_ = false;

  Seconds now_ = 0;
  std::optional<Seconds> pinged_at_;
  bool awaits_pong_ = false;
  std::optional<Seconds> mean_round_trip_;
  Seconds round_trip_variance_ = 0;
};

}  // namespace tallyho::protocol
