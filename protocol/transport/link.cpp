#include "protocol/transport/link.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "shared/util/prefetch.hpp"

namespace tallyho::protocol {
namespace {

constexpr std::string_view prologue = "Tallyho link 1";

/// Past the MTU less this, ENet splits a packet and silently makes it reliable.
constexpr std::size_t enet_overhead = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment);

/// Longer than any timeout of ours. ENet's own fires late and unevenly, as it doubles each wait.
constexpr std::uint32_t enet_timeout_ms = 600000;

std::size_t memory_of(const ENetPacket& packet) {
  return packet.dataLength + sizeof(ENetPacket) + sizeof(ENetOutgoingCommand);
}

ENetPacket* new_packet(Channel channel, std::size_t size) {
  // Sequenced packets would turn reliable once in 65535, and wait behind that one if it were lost.
  const auto flags =
      channel == Channel::state ? ENET_PACKET_FLAG_UNSEQUENCED : ENET_PACKET_FLAG_RELIABLE;
  ENetPacket* packet = enet_packet_create(nullptr, size, flags);
  if (packet == nullptr) throw std::bad_alloc();
  return packet;
}

}  // namespace

Link::Link(ENetPeer& peer, crypto::Role role, const crypto::KeyPair& identity,
           std::optional<crypto::PublicKey> expected)
    : peer_(peer),
      expects_version_(role == crypto::Role::responder),
      expected_key_(expected),
      handshake_(std::make_unique<crypto::Handshake>(role, identity, as_bytes(prologue))) {
  peer.mtu = std::min<std::uint32_t>(peer.mtu, max_datagram_bytes);
  // Left on, the throttle drops inputs and snapshots whenever the round trip varies.
  enet_peer_throttle_configure(&peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                               ENET_PEER_PACKET_THROTTLE_SCALE, 0);
  enet_peer_timeout(&peer, 0, enet_timeout_ms, enet_timeout_ms);
  if (role == crypto::Role::initiator) write_handshake({&link_version, 1});
}

// This also frees the queued packets, which point at `backlog_bytes_`.
Link::~Link() { enet_peer_reset(&peer_); }

ReceiveResult Link::receive(Channel channel, ByteView packet, Bytes& buffer) {
  if (!cipher_) {
    return {channel == Channel::control ? continue_handshake(packet) : ReceiveResult::Kind::forged};
  }
  if (buffer.size() < packet.size()) buffer.resize(packet.size());
  const crypto::Opened opened =
      cipher_->open(static_cast<crypto::ChannelId>(channel), packet, buffer);
  switch (opened.status) {
    case crypto::OpenStatus::ok: return {ReceiveResult::Kind::message, opened.message};
    case crypto::OpenStatus::replayed: return {ReceiveResult::Kind::replayed};
    case crypto::OpenStatus::forged: break;
  }
  return {ReceiveResult::Kind::forged};
}

ReceiveResult::Kind Link::continue_handshake(ByteView packet) {
  using State = crypto::Handshake::State;
  if (expects_version_) {
    if (packet.empty() || packet.front() != link_version) return ReceiveResult::Kind::outdated;
    packet = packet.subspan(1);
    expects_version_ = false;
  }
  if (!handshake_->read(packet)) return ReceiveResult::Kind::broken;
  remote_key_ = handshake_->remote_key();
  if (expected_key_ && remote_key_ != *expected_key_) return ReceiveResult::Kind::wrong_key;
  if (handshake_->state() == State::must_write && !write_handshake({}))
    return ReceiveResult::Kind::broken;
  if (handshake_->state() != State::complete) return ReceiveResult::Kind::handshake;
  cipher_ = handshake_->split();
  handshake_.reset();
  return ReceiveResult::Kind::established;
}

bool Link::write_handshake(ByteView prefix) {
  const auto message = handshake_->write();
  if (!message) return false;
  ENetPacket* packet = new_packet(Channel::control, prefix.size() + message->size());
  std::copy(message->begin(), message->end(),
            std::copy(prefix.begin(), prefix.end(), packet->data));
  queue(Channel::control, packet);
  return true;
}

void Link::send(Channel channel, ByteView message) {
  ENetPacket* packet = new_packet(channel, message.size() + crypto::seal_overhead);
  if (cipher_ && cipher_->seal(static_cast<crypto::ChannelId>(channel), message,
                               {packet->data, packet->dataLength})) {
    return queue(channel, packet);
  }
  // The channel has used up its nonces, after a year or so.
  enet_packet_destroy(packet);
  close(Reason::restarting);
}

void Link::send_state(ByteView message, SendBatch& batch) {
  // ENet is about to send a datagram anyway, and sharing it is cheaper still.
  if (std::exchange(sent_reliably_, false) || peer_.state != ENET_PEER_STATE_CONNECTED ||
      !cipher_ || message.size() > max_state_bytes()) {
    return send(Channel::state, message);
  }
  const auto packet = batch.add(peer_, message.size() + crypto::seal_overhead);
  if (!cipher_->seal(static_cast<crypto::ChannelId>(Channel::state), message, packet)) {
    // The room still holds what was last sent, perhaps to somebody else.
    std::ranges::fill(packet, 0);
    close(Reason::restarting);
  }
}

void Link::queue(Channel channel, ENetPacket* packet) {
  if (channel != Channel::state) {
    sent_reliably_ = true;
    backlog_bytes_ += memory_of(*packet);
    packet->userData = &backlog_bytes_;
    packet->freeCallback = [](ENetPacket* done) {
      *static_cast<std::size_t*>(done->userData) -= memory_of(*done);
    };
  }
  if (enet_peer_send(&peer_, static_cast<std::uint8_t>(channel), packet) != 0) {
    enet_packet_destroy(packet);
  }
}

void Link::close(Reason reason) { enet_peer_disconnect_later(&peer_, disconnect_code(reason)); }

void Link::close_now(Reason reason) { enet_peer_disconnect_now(&peer_, disconnect_code(reason)); }

void Link::prefetch() const {
  tallyho::prefetch(*this);
  tallyho::prefetch(peer_);
}

std::size_t Link::max_state_bytes() const {
  return peer_.mtu - enet_overhead - crypto::seal_overhead;
}

}  // namespace tallyho::protocol
