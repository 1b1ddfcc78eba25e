// One of an ENet host's peers, as a transport's Peer.
#pragma once

#include "protocol/transport/enet/host.hpp"

namespace tallyho::protocol {

class EnetPeer : public Peer {
 public:
  EnetPeer(Host& host, ENetPeer& peer);
  ~EnetPeer() override;

  /// At ENet's connect event.
  void configure();

  std::span<std::uint8_t> add_packet(Channel channel, std::size_t bytes) override;
  void close(Reason reason) override;
  void close_now(Reason reason) override;

  Address address() const override { return address_of(peer_.address); }
  std::size_t max_state_bytes() const override;
  std::size_t backlog_bytes() const override { return backlog_bytes_; }
  RoundTrip round_trip() const override;
  void prefetch() const override;

 protected:
  ENetPeer& enet_peer() { return peer_; }

 private:
  Host& host_;
  ENetPeer& peer_;
  std::size_t backlog_bytes_ = 0;
  Bytes discarded_;  ///< for a packet that ENet will not take
};

}  // namespace tallyho::protocol
