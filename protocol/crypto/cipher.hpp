// Seals and opens a link's packets, and refuses replays.
#pragma once

#include <bitset>

#include "protocol/crypto/primitives.hpp"

namespace tallyho::crypto {

/// Each channel counts its own packets, so that a reliable packet which is held up
/// while thousands pass on another channel is not taken for a replay.
using ChannelId = std::uint8_t;

constexpr std::size_t max_channels = 8;
constexpr std::size_t counter_bytes = 4;
constexpr std::size_t seal_overhead = counter_bytes + tag_bytes;

/// A packet this many behind the newest of its channel counts as replayed.
constexpr std::size_t replay_window = 256;

enum class OpenStatus : std::uint8_t {
  ok,
  forged,  ///< altered, cut short, too long for the buffer, or not sealed for this channel and link
  replayed,  ///< authentic, but seen before or too old to tell
};

struct Opened {
  OpenStatus status = OpenStatus::forged;
  ByteView message;  ///< at the start of the caller's buffer; empty unless `ok`
};

/// Both directions of a link after its handshake. Nothing here allocates.
///
/// A packet is a little-endian counter, the ciphertext and the tag. Its Noise nonce is
/// `channel << 32 | counter`.
class Cipher {
 public:
  Cipher(const Secret& send_key, const Secret& receive_key, std::uint32_t first_counter = 0);
  // A copy would use each nonce again.
  Cipher(const Cipher&) = delete;
  Cipher& operator=(const Cipher&) = delete;
  Cipher(Cipher&&) = default;
  Cipher& operator=(Cipher&&) = default;
  ~Cipher() = default;

  /// Fills the first `message.size() + seal_overhead` bytes of `packet`. False when the channel has
  /// used up its counter, and the link must end; also when there is no such channel or no room.
  [[nodiscard]] bool seal(ChannelId channel, ByteView message, std::span<std::uint8_t> packet);

  /// `buffer` must not overlap `packet`. A packet that is refused changes no state.
  Opened open(ChannelId channel, ByteView packet, std::span<std::uint8_t> buffer);

 private:
  struct ChannelState {
    std::uint64_t next_to_send = 0;
    std::uint32_t newest_seen = 0;
    std::bitset<replay_window> seen;  ///< bit i stands for `newest_seen - i`

    bool mark_seen(std::uint32_t counter);
  };

  Secret send_key_;
  Secret receive_key_;
  std::array<ChannelState, max_channels> channels_;
};

}  // namespace tallyho::crypto
