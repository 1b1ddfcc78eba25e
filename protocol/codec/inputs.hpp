// The packet of inputs that a client sends each tick.
#pragma once

#include "protocol/codec/messages.hpp"
#include "protocol/codec/state_hash.hpp"

namespace tallyho::protocol {

constexpr std::size_t max_inputs_per_packet = 32;

/// Input numbers start at 1 in each epoch, and wrap.
using InputNumber = std::uint32_t;

/// How far `to` is past `from`; negative when it is before.
constexpr std::int32_t inputs_between(InputNumber from, InputNumber to) {
  return static_cast<std::int32_t>(to - from);
}

struct TimedInput {
  Input input;
  /// The moment at which the client was showing others: a tick's low 16 bits, and 256ths.
  std::uint16_t view_tick = 0;
  std::uint8_t view_fraction = 0;
  /// Of the weapons that it fires, if not its view.
  std::optional<Aim> aim;
  /// Of the state that the client predicted after it. Only packed inputs have one.
  std::optional<StateHash> hash;
  /// Of the settings that it was predicted with. Only packed inputs have one.
  SettingsRevision revision = 0;
};

/// Which snapshots the client has applied.
struct SnapshotAcks {
  std::uint16_t newest = 0;
  std::uint32_t earlier = 0;  ///< bit 0 is the one before `newest`
};

struct InputPacket {
  Epoch epoch = 0;
  InputNumber first = 0;
  std::vector<TimedInput> inputs;
  SnapshotAcks acks;
};

/// Writes over `bytes`, reusing its memory.
void encode_inputs(const InputPacket& packet, Bytes& bytes);

/// Writes over `packet`, reusing its memory. False when it is malformed. `bytes` must be 8-aligned.
bool decode_inputs(ByteView bytes, InputPacket& packet);

// The same for PackedInputs. An input that holds no button fires nothing, and so loses its moment
// and its aim. Only an unbroken run of hashes at the end is sent.

void encode_packed_inputs(const InputPacket& packet, Bytes& bytes);
/// `near` is the number of a recent input.
bool decode_packed_inputs(ByteView bytes, InputNumber near, InputPacket& packet);

}  // namespace tallyho::protocol
