// The one message that goes both ways. For the codecs alone.
#pragma once

#include <messages_generated.h>

#include "protocol/codec/messages.hpp"
#include "protocol/codec/wire_types.hpp"

namespace tallyho::protocol {

inline flatbuffers::Offset<wire::GameMessage> write(Builder& out, const GameMessage& message) {
  return wire::CreateGameMessage(out, message.kind, write_vector(out, message.data),
                                 message.sender);
}

/// The first release took one of any size, so one that is too long is no fault.
template <typename Message>
Message read_game_message(const wire::GameMessage& from) {
  const auto* data = from.data();
  if (data == nullptr) return GameMessage{from.kind(), {}, from.sender()};
  if (data->size() > max_game_message_bytes) return Ignored{};
  return GameMessage{from.kind(), Bytes(data->data(), data->data() + data->size()), from.sender()};
}

}  // namespace tallyho::protocol
