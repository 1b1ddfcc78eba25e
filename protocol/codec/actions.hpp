// The events that only those within earshot are sent, in the few fields that they have.
#pragma once

#include <span>

#include "protocol/codec/bit_stream.hpp"
#include "shared/sim/match/event.hpp"

namespace tallyho::protocol {

/// An action has one field for its weapon and its value.
std::uint16_t action_value_of(const Event& event);
void set_action_value(Event& event, std::uint16_t value);

/// Writes over `out`. There are at most `max_bulletin_items`, and none is after `now`.
void pack_actions(std::span<const Event* const> actions, Tick now, BitWriter& out);

/// Adds to `actions`. False when they are malformed.
bool unpack_actions(ByteView bytes, std::uint32_t now, Events& actions);

}  // namespace tallyho::protocol
