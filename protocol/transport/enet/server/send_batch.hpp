// The server's fast path for snapshots.
#pragma once

#include <array>
#include <span>

#include <netinet/in.h>
#include <sys/socket.h>

#include "protocol/transport/enet/host.hpp"

namespace tallyho::protocol {

/// Sends state packets many to a system call, in the very datagrams that ENet would make of them.
/// ENet itself takes a system call and three allocations for each.
class SendBatch {
 public:
  explicit SendBatch(Host& host) : host_(host) {}
  SendBatch(const SendBatch&) = delete;
  SendBatch& operator=(const SendBatch&) = delete;

  /// Room for a packet to a connected peer, which must be filled before the next call. With its
  /// framing it must fit `max_datagram_bytes`.
  std::span<std::uint8_t> add(ENetPeer& peer, std::size_t bytes);

  /// A datagram that the system refuses is lost, as on any network.
  void flush();

 private:
  /// Longer batches save no more, and would hold the first packet up and crowd the cache.
  static constexpr std::size_t batch_size = 64;

  Host& host_;
  std::size_t count_ = 0;
  std::size_t used_bytes_ = 0;
  std::array<mmsghdr, batch_size> messages_{};
  std::array<sockaddr_in, batch_size> addresses_{};
  std::array<iovec, batch_size> datagrams_{};
  Bytes bytes_ = Bytes(batch_size * max_datagram_bytes);
};

}  // namespace tallyho::protocol
