// A player's predicted state to the wire and back, without losing a bit. For the snapshot codec.
//
// A field of PlayerState travels in the struct OwnState if that has a member of its name, and
// otherwise in the field of that name in the table Snapshot.
#pragma once

#include "protocol/codec/wire_types.hpp"

namespace tallyho::protocol {

wire::OwnState to_wire(const PlayerState& state, std::uint16_t interventions);

/// Adds the fields that OwnState lacks, but for those of OwnLists, which must be written first.
void add_own_fields(wire::SnapshotBuilder& table, const PlayerState& state);
/// The most that those can take up.
std::size_t own_fields_bytes(const PlayerState& state);

/// The fields that are sent as lists of only their items that are not zero.
class OwnLists {
 public:
  struct Offsets {
    flatbuffers::Offset<flatbuffers::Vector<const wire::AbilityTimers*>> abilities;
    flatbuffers::Offset<flatbuffers::Vector<const wire::AbilityTimers*>> added_abilities;
    flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> added_skill_levels;
    flatbuffers::Offset<wire::Inventory> inventory;
  };

  void gather(const PlayerState& state);
  /// The most that they can take up.
  std::size_t bytes() const;
  /// `state` is the one that was gathered.
  Offsets write(Builder& out, const PlayerState& state) const;

 private:
  std::vector<wire::AbilityTimers> abilities_;
  std::vector<wire::AbilityTimers> added_abilities_;
  std::vector<std::uint8_t> skill_levels_;
  std::vector<wire::Ammunition> ammunition_;
  bool has_inventory_ = false;
};

PlayerState read_own_state(Checker& check, const wire::Snapshot& from);

}  // namespace tallyho::protocol
