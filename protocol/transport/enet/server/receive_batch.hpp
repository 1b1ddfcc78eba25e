// The server's fast path for inputs.
#pragma once

#include <array>
#include <optional>
#include <span>

#include <netinet/in.h>
#include <sys/socket.h>

#include "protocol/transport/enet/host.hpp"

namespace tallyho::protocol {

/// Reads the datagrams that are one state packet, many to a system call. ENet takes one for each,
/// and cannot be handed a datagram that it has not read. So these come to a socket of their own.
class ReceiveBatch {
 public:
  struct Datagram {
    Address from;
    ByteView bytes;
  };

  /// Where the system cannot sort datagrams, this gets none, and the host gets them all.
  ReceiveBatch(Host& host, std::optional<int> wildcard);
  ReceiveBatch(const ReceiveBatch&) = delete;
  ReceiveBatch& operator=(const ReceiveBatch&) = delete;
  ~ReceiveBatch();

  /// Valid until the next call. More may be waiting when there are `batch_size`.
  std::span<const Datagram> receive();

  static constexpr std::size_t batch_size = 128;

 private:
  /// One more, so that a datagram which is too long shows as such.
  static constexpr std::size_t buffer_bytes = max_datagram_bytes + 1;

  Host& host_;
  std::optional<int> socket_;
  std::array<mmsghdr, batch_size> messages_{};
  std::array<sockaddr_in, batch_size> addresses_{};
  std::array<iovec, batch_size> buffers_{};
  std::array<Datagram, batch_size> datagrams_{};
  Bytes bytes_ = Bytes(batch_size * buffer_bytes);
};

}  // namespace tallyho::protocol
