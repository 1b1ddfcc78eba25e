#include "protocol/transport/enet/host.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "shared/util/platform/sockets.hpp"

namespace tallyho::protocol {
namespace {

/// A pass over every peer costs about as much as reading this many datagrams.
constexpr int service_cost = 4;

/// ENet's own limit is 32 MiB, which the first fragment of a packet may make it allocate.
constexpr std::size_t max_packet_bytes = 65536;

// ENet doubles its wait after each resend, so a few losses in a row stall a join for seconds.
/// For what is always small: all that a client sends, and a server's answer to a connect.
constexpr std::uint32_t short_resend_wait_ms = 200;
/// For the rest of a server's. It waits longer only where the round trip is longer.
constexpr std::uint32_t long_resend_wait_ms = 500;
/// The least, for several datagrams together. On a slow link they take far longer than a ping does.
constexpr std::uint32_t bulk_resend_wait_ms = 300;

/// ENet's mean follows its samples slowly, so while they are this far from it, it takes more.
constexpr std::uint32_t unsettled_variance_ms = 30;
constexpr std::uint32_t unsettled_ping_interval_ms = 50;

/// A round trip that is this much over the least, and a quarter more, has a queue in it.
constexpr std::uint32_t queue_ms = 40;

/// When ENet's clock is further ahead of ours, the wall clock has stepped during a call.
constexpr std::uint32_t max_clock_lead_ms = 1000;

std::recursive_mutex& clock_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

void limit_resend_waits(ENetPeer& peer, std::uint32_t longest) {
  const std::uint32_t shortest =
      peer.reliableDataInTransit > peer.mtu ? std::min(bulk_resend_wait_ms, longest) : 0;
  ENetList& sent = peer.sentReliableCommands;
  for (ENetListIterator node = enet_list_begin(&sent); node != enet_list_end(&sent);
       node = enet_list_next(node)) {
    std::uint32_t& wait = reinterpret_cast<ENetOutgoingCommand*>(node)->roundTripTimeout;
    wait = std::clamp(wait, shortest, longest);
  }
  // ENet looks at none of them before the first is due.
  const auto& first = *static_cast<const ENetOutgoingCommand*>(enet_list_front(&sent));
  peer.nextTimeout = first.sentTime + first.roundTripTimeout;
}

/// ENet would put 64 KiB on a slow link at once, take the queue for loss, and send it all again. So
/// a window that is full doubles or halves in each round trip, as that has a queue in it or not.
void size_window(ENetPeer& peer, Seconds elapsed) {
  if (peer.reliableDataInTransit + peer.mtu <= peer.windowSize) return;
  const std::uint32_t least = std::min(peer.lowestRoundTripTime, peer.lastRoundTripTime);
  const bool has_queue = peer.roundTripTime > least + least / 4 + queue_ms;
  const double factor = 1 + std::min(1000 * elapsed / std::max(peer.roundTripTime, 1U), 1.0);
  peer.windowSize = static_cast<std::uint32_t>(
      std::clamp<double>(has_queue ? peer.windowSize / factor : peer.windowSize * factor,
                         ENET_PROTOCOL_MINIMUM_WINDOW_SIZE, ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE));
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

// By name, as the order of its fields differs on Windows.
ENetBuffer buffer_of(ByteView bytes) {
  ENetBuffer buffer{};
  buffer.data = const_cast<std::uint8_t*>(bytes.data());
  buffer.dataLength = bytes.size();
  return buffer;
}

Result<UniqueHost> open_host(std::size_t peers) {
  static const bool started = enet_initialize() == 0;
  UniqueHost host(started ? enet_host_create(nullptr, peers, channel_count, 0, 0) : nullptr);
  if (!host) return environment_failure("cannot open a UDP socket: " + socket_error().message());
  return host;
}

bool send_datagram(const ENetHost& host, Address to, ByteView datagram) {
  const ENetAddress address = to_enet(to);
  const ENetBuffer buffer = buffer_of(datagram);
  return enet_socket_send(host.socket, &address, &buffer, 1) > 0;
}

ClockScope::ClockScope(std::uint32_t now_ms)
    : lock_(clock_mutex()), offset_ms_(enet_time_get() - now_ms) {
  enet_time_set(now_ms);
}

ClockScope::~ClockScope() { enet_time_set(enet_time_get() + offset_ms_); }

Host::Host(UniqueHost host, std::size_t max_waiting_bytes, PacketFilter filter, Seconds now)
    : host_(std::move(host)),
      filter_(std::move(filter)),
      is_client_(host_->address.port == 0),
      now_(now) {
  host_->mtu = max_datagram_bytes;
  for (ENetPeer& peer : peers()) peer.mtu = max_datagram_bytes;
  host_->maximumPacketSize = max_packet_bytes;
  host_->maximumWaitingData = max_waiting_bytes;
  // A host has no field for its owner. With no compressor, ENet never looks at this one.
  host_->compressor.context = this;
  host_->intercept = intercept;
}

int Host::intercept(ENetHost* host, ENetEvent* /*event*/) {
  const Host& self = *static_cast<Host*>(host->compressor.context);
  const ByteView datagram(host->receivedData, host->receivedDataLength);
  return self.filter_(address_of(host->receivedAddress), datagram) ? 0 : 1;
}

// ENet's clock runs on while it is set, so what was last sent may bear a time ahead of ours. ENet
// ignores the acknowledgement of a time that is yet to come, and so its clock must not go back.
ClockScope Host::set_clock() const {
  const auto now_ms = static_cast<std::uint32_t>(static_cast<std::int64_t>(now_ * 1000));
  const std::uint32_t lead_ms = host_->serviceTime - now_ms;
  return ClockScope(lead_ms <= max_clock_lead_ms ? host_->serviceTime : now_ms);
}

void Host::receive(Seconds now, int max_datagrams) {
  pace_peers(std::max(now - std::exchange(now_, now), 0.0));
  budget_ = max_datagrams;
  is_drained_ = false;
  if (!event_) service();
}

std::optional<HostEvent> Host::next_event() {
  while (!event_) {
    ENetEvent event{};
    if (enet_host_check_events(host_.get(), &event) > 0) return owned(event);
    // One service stops at 256 datagrams or at an empty one, and does not say whether more wait.
    if (budget_ <= 0 || is_drained_ || !readable()) return std::nullopt;
    service();
  }
  return std::exchange(event_, std::nullopt);
}

void Host::service() {
  ENetEvent event{};
  const ClockScope clock = set_clock();
  errno = 0;
  if (enet_host_service(host_.get(), &event, 0) > 0) event_ = owned(event);
  is_drained_ = errno == EAGAIN;
  budget_ -= service_cost + static_cast<int>(host_->totalReceivedPackets);
  count_traffic();
}

void Host::pace_peers(Seconds elapsed) {
  for (ENetPeer& peer : peers()) {
    if (enet_list_empty(&peer.sentReliableCommands)) continue;
    limit_resend_waits(peer, is_client_ || peer.state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT
                                 ? short_resend_wait_ms
                                 : std::max(long_resend_wait_ms,
                                            peer.roundTripTime + 4 * peer.roundTripTimeVariance));
    size_window(peer, elapsed);
    peer.pingInterval = peer.roundTripTimeVariance > unsettled_variance_ms
                            ? unsettled_ping_interval_ms
                            : std::uint32_t{ENET_PEER_PING_INTERVAL};
  }
}

void Host::flush() {
  const ClockScope clock = set_clock();
  enet_host_flush(host_.get());
  count_traffic();
}

ENetPeer& Host::connect(Address to, std::uint32_t cookie) {
  const ENetAddress address = to_enet(to);
  ENetPeer* peer = enet_host_connect(host_.get(), &address, channel_count, cookie);
  if (peer == nullptr) std::abort();  // out of memory
  return *peer;
}

void Host::send_raw(Address to, ByteView datagram) {
  if (send_datagram(*host_, to, datagram))
    traffic_ += {.bytes_sent = datagram.size(), .datagrams_sent = 1};
}

bool Host::readable() const {
  std::uint32_t condition = ENET_SOCKET_WAIT_RECEIVE;
  return enet_socket_wait(host_->socket, &condition, 0) == 0 && condition != 0;
}

/// ENet's own totals are 32 bits wide.
void Host::count_traffic() {
  traffic_.bytes_received += std::exchange(host_->totalReceivedData, 0);
  traffic_.bytes_sent += std::exchange(host_->totalSentData, 0);
  traffic_.datagrams_received += std::exchange(host_->totalReceivedPackets, 0);
  traffic_.datagrams_sent += std::exchange(host_->totalSentPackets, 0);
}

}  // namespace tallyho::protocol
