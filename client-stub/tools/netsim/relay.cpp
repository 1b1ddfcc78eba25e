#include "client-stub/tools/netsim/relay.hpp"

#include <array>

#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "shared/util/error.hpp"

namespace tallyho::client {
namespace {

/// Past this a datagram is lost, as it would be in a router.
constexpr std::size_t max_in_flight = 200000;
constexpr int max_reads_per_socket = 4096;
constexpr Seconds route_lifetime = 30;

}  // namespace

Relay::Relay(protocol::Address server, Conditions conditions, std::uint64_t seed)
    : server_(server), conditions_(conditions), seeds_(seed), epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  watch(front_, nullptr);
}

Relay::~Relay() { close(epoll_); }

void Relay::watch(const UdpSocket& socket, Route* route) const {
  epoll_event event{EPOLLIN, {route}};
  if (epoll_ctl(epoll_, EPOLL_CTL_ADD, socket.descriptor(), &event) != 0) {
    throw EnvironmentError("the bad network cannot watch another socket");
  }
}

const std::shared_ptr<Relay::Route>& Relay::route_of(protocol::Address client) {
  if (!routes_.contains(client)) {
    const bool local = server_.ip >> 24 == protocol::loopback_ip >> 24;
    const auto route = std::make_shared<Route>(client, local ? protocol::loopback_ip : 0, seeds_);
    watch(route->back, route.get());
    routes_[client] = route;
  }
  return routes_[client];
}

void Relay::pump(Seconds now) {
  std::array<epoll_event, 2048> ready;
  const int count = epoll_wait(epoll_, ready.data(), ready.size(), 0);
  for (int i = 0; i < count; ++i) {
    const auto* route = static_cast<const Route*>(ready[i].data.ptr);
    drain(route != nullptr ? route->back : front_, route, now);
  }
  while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
    const auto& [route, to_server, bytes] = in_flight_.begin()->second;
    to_server ? route->back.send(server_, bytes) : front_.send(route->client, bytes);
    in_flight_.erase(in_flight_.begin());
  }
  if (now < next_sweep_) return;
  next_sweep_ = now + 1;
  // A parcel is never delayed for as long as a route lasts, so this closes the route's socket.
  std::erase_if(routes_,
                [&](const auto& entry) { return now - entry.second->last_used > route_lifetime; });
}

void Relay::drain(const UdpSocket& socket, const Route* route, Seconds now) {
  const bool to_server = route == nullptr;
  for (int reads = 0; reads < max_reads_per_socket; ++reads) {
    auto datagram = socket.receive();
    if (!datagram) return;
    if (!to_server && datagram->from != server_) continue;
    const auto& way = route_of(to_server ? datagram->from : route->client);
    way->last_used = now;
    if (tap_) tap_(datagram->bytes, to_server);
    const auto delay = (to_server ? way->up : way->down).delay(conditions_);
    if (!delay || in_flight_.size() >= max_in_flight) continue;
    in_flight_.emplace(now + *delay, Parcel{way, to_server, std::move(datagram->bytes)});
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
