#include "protocol/transport/enet/server/send_batch.hpp"

#include <cassert>
#include <cstring>

namespace tallyho::protocol {
namespace {

/// A datagram that wants no acknowledgement has no time in its header.
struct Framing {
  std::uint16_t recipient = 0;
  ENetProtocolSendUnsequenced command{};
};
static_assert(sizeof(Framing) == 10);

Framing next_framing(ENetPeer& peer, std::size_t bytes) {
  const auto recipient = static_cast<std::uint16_t>(
      peer.outgoingPeerID | peer.outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
  Framing framing{htons(recipient)};
  framing.command.header.command = std::uint8_t{ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED} |
                                   std::uint8_t{ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED};
  framing.command.header.channelID = static_cast<std::uint8_t>(Channel::state);
  // The count is ENet's own, so packets may go by either way.
  framing.command.unsequencedGroup = htons(++peer.outgoingUnsequencedGroup);
  framing.command.dataLength = htons(static_cast<std::uint16_t>(bytes));
  return framing;
}

}  // namespace

std::span<std::uint8_t> SendBatch::add(ENetPeer& peer, std::size_t bytes) {
  assert(peer.state == ENET_PEER_STATE_CONNECTED);
  if (count_ == batch_size) flush();
  assert(sizeof(Framing) + bytes <= max_datagram_bytes);
  const Framing framing = next_framing(peer, bytes);
  const auto datagram = std::span(bytes_).subspan(used_bytes_, sizeof framing + bytes);
  std::memcpy(datagram.data(), &framing, sizeof framing);

  addresses_[count_] = {AF_INET, htons(peer.address.port), {peer.address.host}};
  datagrams_[count_] = {datagram.data(), datagram.size()};
  messages_[count_].msg_hdr = {&addresses_[count_], sizeof(sockaddr_in), &datagrams_[count_], 1};
  ++count_;
  used_bytes_ += datagram.size();
  return datagram.subspan(sizeof framing);
}

void SendBatch::flush() {
  for (auto rest = std::span(messages_).first(count_); !rest.empty();) {
    const auto count = static_cast<unsigned>(rest.size());
    const int sent = std::max(sendmmsg(host_.descriptor(), rest.data(), count, 0), 0);
    for (const mmsghdr& datagram : rest.first(sent))
      host_.add_traffic({.bytes_sent = datagram.msg_len, .datagrams_sent = 1});
    // A batch stops at a refusal, and one unreachable player must not silence those after it.
    rest = rest.subspan(std::max(sent, 1));
  }
  count_ = 0;
  used_bytes_ = 0;
}

}  // namespace tallyho::protocol
