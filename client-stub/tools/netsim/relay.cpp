#include "client-stub/tools/netsim/relay.hpp"

#include <array>
#include <utility>

#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "shared/util/error.hpp"

namespace tallyho::client {
namespace {

/// Past this a datagram is lost, as it would be in a router.
constexpr std::size_t max_in_flight = 200000;
constexpr int max_reads_per_socket = 4096;
constexpr Seconds flow_lifetime = 30;

}  // namespace

Relay::Relay(Address server, LinkConditions conditions, std::uint64_t seed)
    : server_(server), conditions_(conditions), seeds_(seed), epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  watch(front_, nullptr);
}

Relay::~Relay() { close(epoll_); }

void Relay::watch(const UdpSocket& socket, Flow* flow) const {
  epoll_event event{EPOLLIN, {flow}};
  if (epoll_ctl(epoll_, EPOLL_CTL_ADD, socket.descriptor(), &event) != 0) {
    throw EnvironmentError("the network simulator cannot watch another socket");
  }
}

const std::shared_ptr<Relay::Flow>& Relay::flow_of(Address client) {
  if (!flows_.contains(client)) {
    const bool local = is_loopback(server_.ip);
    const auto flow = std::make_shared<Flow>(client, local ? loopback_ip : any_ip, seeds_);
    watch(flow->back, flow.get());
    flows_[client] = flow;
  }
  return flows_[client];
}

void Relay::change_ports(bool old_ports_still_receive) {
  for (const auto& [client, flow] : std::exchange(flows_, {})) {
    if (old_ports_still_receive) old_flows_.push_back(flow);
  }
}

void Relay::pump(Seconds now) {
  std::array<epoll_event, 2048> ready;
  const int count = epoll_wait(epoll_, ready.data(), ready.size(), 0);
  for (int i = 0; i < count; ++i) {
    const auto* flow = static_cast<const Flow*>(ready[i].data.ptr);
    drain(flow != nullptr ? flow->back : front_, flow, now);
  }
  while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
    const auto& [flow, to_server, bytes] = in_flight_.begin()->second;
    to_server ? flow->back.send(server_, bytes) : front_.send(flow->client, bytes);
    in_flight_.erase(in_flight_.begin());
  }
  if (now < next_sweep_) return;
  next_sweep_ = now + 1;
  // A datagram is never delayed for as long as a flow lasts, so this closes the flow's socket.
  std::erase_if(flows_,
                [&](const auto& entry) { return now - entry.second->last_used > flow_lifetime; });
}

void Relay::drain(const UdpSocket& socket, const Flow* flow, Seconds now) {
  const bool to_server = flow == nullptr;
  for (int reads = 0; reads < max_reads_per_socket; ++reads) {
    auto datagram = socket.receive();
    if (!datagram) return;
    if (!to_server && datagram->from != server_) continue;
    const auto& way = flow_of(to_server ? datagram->from : flow->client);
    way->last_used = now;
    if (tap_) tap_(datagram->bytes, to_server);
    LinkModel& link = to_server ? way->up : way->down;
    const auto wait = link.queue(conditions_, datagram->bytes.size(), now);
    const auto delay = link.delay(conditions_);
    if (!wait || !delay || in_flight_.size() >= max_in_flight) continue;
    in_flight_.emplace(now + *wait + *delay,
                       DelayedDatagram{way, to_server, std::move(datagram->bytes)});
  }
}

void Relay::wait(Seconds now, Seconds at_most) const {
  const Seconds time =
      in_flight_.empty() ? at_most : std::clamp(in_flight_.begin()->first - now, 0.0, at_most);
  const auto nanoseconds = static_cast<long>(time * 1e9);
  const timespec timeout{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  pollfd sockets{epoll_, POLLIN, 0};
  ppoll(&sockets, 1, &timeout, nullptr);
}

}  // namespace tallyho::client
