#include "protocol/transport/enet/server/receive_batch.hpp"

#include <unistd.h>

#include "protocol/transport/enet/server/socket.hpp"

namespace tallyho::protocol {

ReceiveBatch::ReceiveBatch(Host& host, std::optional<int> wildcard)
    : host_(host), socket_(open_state_socket(host, wildcard)) {
  for (std::size_t i = 0; i < batch_size; ++i) {
    buffers_[i] = {&bytes_[i * buffer_bytes], buffer_bytes};
    messages_[i].msg_hdr = {&addresses_[i], sizeof(sockaddr_in), &buffers_[i], 1};
  }
}

ReceiveBatch::~ReceiveBatch() {
  if (socket_) close(*socket_);
}

std::span<const ReceiveBatch::Datagram> ReceiveBatch::receive() {
  const int count = socket_ ? recvmmsg(*socket_, messages_.data(), batch_size, 0, nullptr) : 0;
  for (int i = 0; i < count; ++i) {
    const std::size_t size = messages_[i].msg_len;
    datagrams_[i] = {from_sockaddr(addresses_[i]),
                     ByteView(bytes_).subspan(i * buffer_bytes, size)};
    host_.add_traffic({.bytes_received = size, .datagrams_received = 1});
  }
  return std::span(datagrams_).first(std::max(count, 0));
}

}  // namespace tallyho::protocol
