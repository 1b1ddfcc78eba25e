// A WebSocket over a TCP socket of our own, for the server and for the tools that load it.
#pragma once

#include "protocol/transport/websocket/tcp/framing.hpp"
#include "shared/util/io/socket.hpp"

namespace tallyho::protocol {

class TcpWebSocket final : public WebSocket {
 public:
  /// A server's end, of a socket that HTTP has upgraded. `first_bytes` came behind the request.
  TcpWebSocket(Descriptor socket, ByteView first_bytes);
  /// A client's end, of a socket that has started to connect. `request` asks for the upgrade.
  TcpWebSocket(Descriptor socket, std::string request);
  ~TcpWebSocket() override;

  void poll() override;
  std::optional<ByteView> next_message() override { return framing_.next_message(); }
  void send(ByteView message) override;
  void close(CloseCode code) override { framing_.close(code); }
  void flush() override;

  bool has_opened() const override { return !response_; }
  std::optional<CloseCode> closed() const override;
  std::size_t unsent_bytes() const override { return framing_.output().size() + unsent_in_kernel_; }
  Traffic traffic() const override;

  const WebSocketFraming& framing() const { return framing_; }

 private:
  bool read_once();
  void read_response(ByteView bytes);

  Descriptor socket_;
  WebSocketFraming framing_;
  int reads_per_poll_;
  std::optional<std::string> response_;  ///< of a client: as much as has come, until it is whole
  std::size_t unsent_in_kernel_ = 0;     ///< at the last poll
  bool broken_ = false;
  Traffic traffic_;
};

}  // namespace tallyho::protocol
