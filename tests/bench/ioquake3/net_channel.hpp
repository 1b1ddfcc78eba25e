// One client's connection to an ioquake3 server on loopback, in protocol 71: the UDP socket, the
// challenge handshake, sequence numbers, and the reassembly of fragments.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tallyho::ioquake3 {

/// UDP payload, as Tallyho's bots count it.
struct Traffic {
  double bytes_down = 0;
  double bytes_up = 0;
  double packets_down = 0;
  double packets_up = 0;
};

/// Throws EnvironmentError when the socket fails or the server refuses the client.
class NetChannel {
 public:
  /// `id` is from 1 to 254, and differs between the clients of one server.
  NetChannel(int id, int server_port);
  NetChannel(const NetChannel&) = delete;
  NetChannel& operator=(const NetChannel&) = delete;
  ~NetChannel();

  bool connected() const { return connected_; }

  /// Sends the next request of the handshake, or repeats one that has gone unanswered.
  void continue_handshake(int now_ms);

  /// The next whole message, if one has arrived. It is valid until the next call.
  std::optional<std::string_view> receive();

  /// The sequence number of the message that `receive` last returned.
  std::uint32_t incoming_sequence() const { return incoming_sequence_; }

  /// The channel must be connected.
  void send(std::string_view message);

  /// The traffic since the last call.
  Traffic take_traffic();

 private:
  static constexpr std::size_t max_datagram_bytes = 2048;

  void send_datagram(const std::string& datagram);
  void on_handshake_reply(std::string_view text);
  std::optional<std::string_view> on_sequenced(std::string_view datagram);

  int id_;
  int socket_;
  Traffic traffic_;
  std::array<char, max_datagram_bytes> datagram_{};

  std::optional<std::int32_t> challenge_;
  int next_request_ms_ = 0;
  bool connected_ = false;

  std::uint32_t outgoing_sequence_ = 0;
  std::uint32_t incoming_sequence_ = 0;
  std::uint32_t fragment_sequence_ = 0;
  std::string fragments_;
};

}  // namespace tallyho::ioquake3
