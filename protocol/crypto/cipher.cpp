#include "protocol/crypto/cipher.hpp"

#include <limits>

namespace tallyho::crypto {
namespace {

std::uint64_t nonce_of(ChannelId channel, std::uint32_t counter) {
  return std::uint64_t{channel} << 32 | counter;
}

}  // namespace

Cipher::Cipher(const Secret& send_key, const Secret& receive_key, std::uint32_t first_counter)
    : send_key_(send_key), receive_key_(receive_key) {
  for (ChannelState& channel : channels_) channel.next_to_send = first_counter;
}

bool Cipher::seal(ChannelId channel, ByteView message, std::span<std::uint8_t> packet) {
  if (channel >= max_channels || packet.size() < message.size() + seal_overhead) return false;
  if (channels_[channel].next_to_send > std::numeric_limits<std::uint32_t>::max()) return false;
  const auto counter = static_cast<std::uint32_t>(channels_[channel].next_to_send++);
  for (std::size_t i = 0; i < counter_bytes; ++i) {
    packet[i] = static_cast<std::uint8_t>(counter >> (8 * i));
  }
  encrypt(send_key_, nonce_of(channel, counter), {}, message, &packet[counter_bytes]);
  return true;
}

Opened Cipher::open(ChannelId channel, ByteView packet, std::span<std::uint8_t> buffer) {
  if (channel >= max_channels || packet.size() < seal_overhead) return {OpenStatus::forged};
  const std::size_t size = packet.size() - seal_overhead;
  if (size > buffer.size()) return {OpenStatus::forged};
  std::uint32_t counter = 0;
  for (std::size_t i = 0; i < counter_bytes; ++i) counter |= std::uint32_t{packet[i]} << (8 * i);
  if (!decrypt(receive_key_, nonce_of(channel, counter), {}, packet.subspan(counter_bytes),
               buffer.data())) {
    return {OpenStatus::forged};
  }
  if (!channels_[channel].mark_seen(counter)) return {OpenStatus::replayed};
  return {OpenStatus::ok, buffer.first(size)};
}

bool Cipher::ChannelState::mark_seen(std::uint32_t counter) {
  if (counter > newest_seen) {
    seen <<= counter - newest_seen;
    newest_seen = counter;
  }
  const std::uint32_t age = newest_seen - counter;
  if (age >= replay_window || seen[age]) return false;
  seen[age] = true;
  return true;
}

}  // namespace tallyho::crypto
