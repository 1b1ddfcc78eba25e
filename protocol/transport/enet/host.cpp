#include "protocol/transport/enet/host.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <poll.h>

#include "shared/util/error.hpp"

namespace tallyho::protocol {
namespace {

/// A pass over every peer costs about as much as reading this many datagrams.
constexpr int service_cost = 4;

/// ENet's own limit is 32 MiB, which the first fragment of a packet may make it allocate.
constexpr std::size_t max_packet_bytes = 65536;

void grow_buffer(ENetSocket socket, int forced_option, int plain_option, int bytes) {
  // The forced form may pass the system's limit, but needs a privilege.
  if (setsockopt(socket, SOL_SOCKET, forced_option, &bytes, sizeof bytes) != 0) {
    setsockopt(socket, SOL_SOCKET, plain_option, &bytes, sizeof bytes);
  }
}

HostEvent owned(const ENetEvent& event) {
  HostEvent result{event.type, event.peer, static_cast<Channel>(event.channelID), event.data};
  result.packet.reset(event.packet);
  return result;
}

}  // namespace

Address address_of(const ENetAddress& address) {
  return {IpAddress::v4(ENET_NET_TO_HOST_32(address.host)), address.port};
}

ENetAddress to_enet(Address address) {
  return {ENET_HOST_TO_NET_32(address.ip.to_v4()), address.port};
}

Host::Host(const HostOptions& options, PacketFilter filter) : filter_(std::move(filter)) {
  const ENetAddress address = to_enet(options.bind);
  host_ = enet_host_create(&address, options.peers, channel_count, 0, 0);
  if (host_ == nullptr) {
    throw EnvironmentError(fmt::format("cannot use UDP address {}: {}", to_string(options.bind),
                                       std::generic_category().message(errno)));
  }
  host_->mtu = max_datagram_bytes;
  for (ENetPeer& peer : peers()) peer.mtu = max_datagram_bytes;
  host_->maximumPacketSize = max_packet_bytes;
  host_->maximumWaitingData = options.max_waiting_bytes;
  // A host has no field for its owner. With no compressor, ENet never looks at this one.
  host_->compressor.context = this;
  host_->intercept = intercept;
  if (options.socket_buffer_bytes > 0) {
    grow_buffer(host_->socket, SO_RCVBUFFORCE, SO_RCVBUF, options.socket_buffer_bytes);
    grow_buffer(host_->socket, SO_SNDBUFFORCE, SO_SNDBUF, options.socket_buffer_bytes);
  }
}

Host::~Host() { enet_host_destroy(host_); }

int Host::intercept(ENetHost* host, ENetEvent* /*event*/) {
  const Host& self = *static_cast<Host*>(host->compressor.context);
  const ByteView datagram(host->receivedData, host->receivedDataLength);
  return self.filter_(address_of(host->receivedAddress), datagram) ? 0 : 1;
}

void Host::receive(int max_datagrams) {
  budget_ = max_datagrams;
  if (!event_) service();
}

std::optional<HostEvent> Host::next_event() {
  while (!event_) {
    ENetEvent event{};
    if (enet_host_check_events(host_, &event) > 0) return owned(event);
    // One service stops at 256 datagrams, at an empty one and at one that is too long, and its
    // result does not say whether more are waiting.
    if (budget_ <= 0 || !readable()) return std::nullopt;
    service();
  }
  return std::exchange(event_, std::nullopt);
}

void Host::service() {
  ENetEvent event{};
  const int result = enet_host_service(host_, &event, 0);
  if (result > 0) event_ = owned(event);
  if (result < 0) ++oversized_;
  budget_ -= service_cost + static_cast<int>(host_->totalReceivedPackets);
  count_traffic();
}

int Host::take_oversized() { return std::exchange(oversized_, 0); }

void Host::flush() {
  enet_host_flush(host_);
  count_traffic();
}

ENetPeer& Host::connect(Address to, std::uint32_t cookie) {
  const ENetAddress address = to_enet(to);
  ENetPeer* peer = enet_host_connect(host_, &address, channel_count, cookie);
  if (peer == nullptr) throw EnvironmentError("cannot connect to " + to_string(to));
  return *peer;
}

void Host::send_raw(Address to, ByteView datagram) {
  const ENetAddress address = to_enet(to);
  const ENetBuffer buffer{const_cast<std::uint8_t*>(datagram.data()), datagram.size()};
  if (enet_socket_send(host_->socket, &address, &buffer, 1) <= 0) return;
  traffic_.bytes_sent += datagram.size();
  ++traffic_.datagrams_sent;
}

void Host::send_batch(std::span<mmsghdr> datagrams) {
  while (!datagrams.empty()) {
    const auto count = static_cast<unsigned>(datagrams.size());
    const int sent = std::max(sendmmsg(host_->socket, datagrams.data(), count, 0), 0);
    for (const mmsghdr& datagram : datagrams.first(sent)) traffic_.bytes_sent += datagram.msg_len;
    traffic_.datagrams_sent += sent;
    // A batch stops at a refusal, and one unreachable player must not silence those after it.
    datagrams = datagrams.subspan(std::max(sent, 1));
  }
}

int Host::receive_buffer_bytes() const {
  int doubled = 0;  // Linux adds as much again for its own bookkeeping
  socklen_t size = sizeof doubled;
  getsockopt(host_->socket, SOL_SOCKET, SO_RCVBUF, &doubled, &size);
  return doubled / 2;
}

bool Host::readable() const {
  pollfd socket{host_->socket, POLLIN, 0};
  return poll(&socket, 1, 0) > 0;
}

/// ENet's own totals are 32 bits wide.
void Host::count_traffic() {
  traffic_.bytes_received += std::exchange(host_->totalReceivedData, 0);
  traffic_.bytes_sent += std::exchange(host_->totalSentData, 0);
  traffic_.datagrams_received += std::exchange(host_->totalReceivedPackets, 0);
  traffic_.datagrams_sent += std::exchange(host_->totalSentPackets, 0);
}

}  // namespace tallyho::protocol
