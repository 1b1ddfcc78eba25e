#pragma once

#include <state_generated.h>

#include "protocol/codec/wire_types.hpp"

// A player's predicted state to the wire and back, without losing a bit. For the snapshot codec.
namespace tallyho::protocol {

wire::OwnState to_wire(const PlayerState& state, std::uint16_t interventions);
std::optional<wire::VaultArc> to_wire(const VaultArc& arc);
void list_busy_abilities(const PlayerState& state, std::vector<wire::AbilityTimers>& list);

PlayerState read_own_state(Checker& check, const wire::Snapshot& from);

}  // namespace tallyho::protocol
