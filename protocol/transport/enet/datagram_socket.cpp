// A bare UDP socket, through ENet's portable calls.
#include "protocol/transport/client_transports.hpp"
#include "protocol/transport/enet/host.hpp"

namespace tallyho::protocol {
namespace {

class EnetDatagramSocket final : public DatagramSocket {
 public:
  /// The host is never serviced. It only owns a socket that does not block.
  EnetDatagramSocket(UniqueHost host, Address server) : host_(std::move(host)), server_(server) {}

  void send(ByteView datagram) override { send_datagram(*host_, server_, datagram); }

  std::optional<ByteView> receive() override {
    for (int skipped = 0; skipped < max_strays; ++skipped) {
      ENetAddress from{};
      ENetBuffer buffer = buffer_of(bytes_);
      const int size = enet_socket_receive(host_->socket, &from, &buffer, 1);
      if (size == 0) break;
      if (size > 0 && address_of(from) == server_) return ByteView(bytes_).first(size);
    }
    return std::nullopt;
  }

 private:
  /// Datagrams from elsewhere, or too long, that one call passes over.
  static constexpr int max_strays = 64;

  UniqueHost host_;
  Address server_;
  std::array<std::uint8_t, ENET_PROTOCOL_MAXIMUM_MTU> bytes_{};
};

}  // namespace

Result<std::unique_ptr<DatagramSocket>> open_datagram_socket(Address server) {
  Result<UniqueHost> host = open_host(1);
  if (!host) return Failure(host.error());
  return std::make_unique<EnetDatagramSocket>(std::move(*host), server);
}

}  // namespace tallyho::protocol
