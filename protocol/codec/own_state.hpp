// A player's predicted state to the wire and back, without losing a bit. For the snapshot codec.
//
// A field of PlayerState travels in the struct OwnState if that has a member of its name, and
// otherwise in the field of that name in the table Snapshot.
#pragma once

#include "protocol/codec/wire_types.hpp"

namespace tallyho::protocol {

wire::OwnState to_wire(const PlayerState& state, std::uint16_t interventions);

/// Adds the fields that OwnState lacks, but for the abilities, whose list must be written first.
void add_own_fields(wire::SnapshotBuilder& table, const PlayerState& state);
/// The most that those can take up.
std::size_t own_fields_bytes(const PlayerState& state);

void list_busy_abilities(const PlayerState& state, std::vector<wire::AbilityTimers>& list);

PlayerState read_own_state(Checker& check, const wire::Snapshot& from);

}  // namespace tallyho::protocol
