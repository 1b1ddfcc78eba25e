// The least that any ENet server can cost: one packet in and one out for each client each tick, and
// nothing else. Usage: tallyho-floor server|clients COUNT TICK_RATE SECONDS PORT, on loopback.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <enet/enet.h>

#include "server/runtime/tick_schedule.hpp"

namespace {

using tallyho::clock_now;

constexpr std::size_t input_bytes = 64;
constexpr std::size_t snapshot_bytes = 88;

int number_of(const char* text) { return static_cast<int>(std::strtol(text, nullptr, 10)); }

int receive_all(ENetHost& host) {
  int received = 0;
  bool connected = false;
  ENetEvent event;
  for (int more = enet_host_service(&host, &event, 0); more > 0;
       more = enet_host_check_events(&host, &event)) {
    connected = connected || event.type == ENET_EVENT_TYPE_CONNECT;
    if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
    enet_packet_destroy(event.packet);
    ++received;
  }
  // A service that meets a connect returns at once, with the socket unread.
  return received + (connected ? receive_all(host) : 0);
}

void send_to_all(ENetHost& host, std::size_t packet_bytes) {
  constexpr std::array<char, snapshot_bytes> payload{};
  for (ENetPeer* peer = host.peers; peer != host.peers + host.peerCount; ++peer) {
    if (peer->state != ENET_PEER_STATE_CONNECTED) continue;
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    enet_peer_send(peer, 0,
                   enet_packet_create(payload.data(), packet_bytes, ENET_PACKET_FLAG_UNSEQUENCED));
  }
  enet_host_flush(&host);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  const bool serving = std::string(argv[1]) == "server";
  const int count = number_of(argv[2]);
  const int tick_rate = number_of(argv[3]);
  ENetAddress address{0, static_cast<enet_uint16>(number_of(argv[5]))};
  enet_address_set_host_ip(&address, "127.0.0.1");

  std::vector<ENetHost*> hosts(serving ? 1 : count);
  for (ENetHost*& host : hosts) {
    host = enet_host_create(serving ? &address : nullptr, serving ? count : 1, 1, 0, 0);
    if (host == nullptr) return 3;
    if (!serving) enet_host_connect(host, &address, 1, 0);
  }
  if (serving) std::printf("%d\n", hosts.front()->address.port);
  std::fflush(stdout);

  long received = 0;
  tallyho::runtime::TickSchedule schedule(tick_rate, clock_now());
  for (int tick = tick_rate * number_of(argv[4]); tick > 0; --tick) {
    tallyho::sleep_until(schedule.deadline());
    for (ENetHost* host : hosts) {
      received += receive_all(*host);
      send_to_all(*host, serving ? snapshot_bytes : input_bytes);
    }
    schedule.advance(clock_now());
  }
  std::printf("%ld\n", received);
  for (ENetHost* host : hosts) enet_host_destroy(host);
}
