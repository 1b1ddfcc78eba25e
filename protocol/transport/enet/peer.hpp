// One of an ENet host's peers, as a transport's Peer.
#pragma once

#include "protocol/transport/enet/send_batch.hpp"

namespace tallyho::protocol {

class EnetPeer final : public Peer {
 public:
  /// State packets go by `batch` where that is cheaper, if one is given. `on_destroy` hears that
  /// the ENet peer is free for another connection.
  EnetPeer(
      Host& host, ENetPeer& peer, SendBatch* batch = nullptr,
      std::function<void()> on_destroy = [] {});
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

 private:
  std::span<std::uint8_t> queue(Channel channel, std::size_t bytes);

  Host& host_;
  ENetPeer& peer_;
  SendBatch* batch_;
  std::size_t backlog_bytes_ = 0;
  bool sent_reliably_ = false;  ///< since the last state packet
  Bytes discarded_;             ///< for a packet that ENet will not take
  std::function<void()> on_destroy_;
};

}  // namespace tallyho::protocol
