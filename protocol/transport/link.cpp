#include "protocol/transport/link.hpp"

#include <algorithm>
#include <cassert>
#include <new>
#include <utility>

#include "shared/util/prefetch.hpp"

namespace tallyho::protocol {

Link::Link(Peer& peer, crypto::Role role, const crypto::KeyPair& identity,
           std::optional<crypto::PublicKey> expected)
    : peer_(peer),
      expects_version_(role == crypto::Role::responder),
      expected_key_(expected),
      handshake_(std::make_unique<crypto::Handshake>(role, identity, as_bytes(link_prologue))) {
  if (role == crypto::Role::initiator) write_handshake({&link_version, 1});
}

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
  const auto packet = peer_.add_packet(Channel::control, prefix.size() + message->size());
  std::ranges::copy(*message, std::ranges::copy(prefix, packet.begin()).out);
  return true;
}

void Link::send(Channel channel, ByteView message) {
  assert(established());
  assert(channel != Channel::state || message.size() <= max_state_bytes());
  bytes_sent_ += message.size() + packet_overhead;
  const auto packet = peer_.add_packet(channel, message.size() + crypto::seal_overhead);
  if (cipher_->seal(static_cast<crypto::ChannelId>(channel), message, packet)) return;
  // The channel has used up its nonces, after a year or so. The packet's memory may still hold what
  // was last sent, perhaps to somebody else.
  std::ranges::fill(packet, 0);
  peer_.close(Reason::restarting);
}

void Link::prefetch() const {
  tallyho::prefetch(*this);
  peer_.prefetch();
}

}  // namespace tallyho::protocol
