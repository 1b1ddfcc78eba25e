#include "protocol/codec/own_state.hpp"

#include <cstring>

namespace tallyho::protocol {
namespace {

/// A field's entry in the vtable, and padding.
constexpr std::size_t table_field_overhead_bytes = 8;

/// Only for its type.
constexpr const wire::OwnState* no_own_state = nullptr;

/// By its bits, as -0.0 must be sent.
template <typename Struct>
bool is_zero(const Struct& value) {
  using Bits = std::array<std::byte, sizeof value>;
  return std::bit_cast<Bits>(value) == Bits{};
}

// Writing: `set` and `add` are the members that flatc makes for the field.

template <typename Wire, typename Value>
void set_member(wire::OwnState& own, void (wire::OwnState::*set)(Wire), Value value) {
  (own.*set)(static_cast<Wire>(value));
}

template <typename Wire, typename Value>
void add_field(wire::SnapshotBuilder& table, void (wire::SnapshotBuilder::*add)(Wire),
               const Value& value) {
  if constexpr (std::is_pointer_v<Wire>) {
    if (is_zero(value)) return;
    const auto converted = to_wire(value);
    (table.*add)(&converted);
  } else if constexpr (std::is_floating_point_v<Wire>) {
    // FlatBuffers would leave out -0.0 as equal to the default.
    table.fbb_.ForceDefaults(std::signbit(value));
    (table.*add)(value);
    table.fbb_.ForceDefaults(false);
  } else if constexpr (std::is_scalar_v<Wire>) {
    (table.*add)(static_cast<Wire>(value));
  }
}

template <typename Value>
std::size_t table_field_bytes(const Value& value, const Value& usual) {
  using Bits = std::array<std::byte, sizeof value>;
  const bool is_left_out = std::bit_cast<Bits>(value) == std::bit_cast<Bits>(usual);
  return is_left_out ? 0 : sizeof value + table_field_overhead_bytes;
}

/// These are counted by OwnLists.
template <typename Item, std::size_t count>
std::size_t table_field_bytes(const std::array<Item, count>& /*value*/,
                              const std::array<Item, count>& /*usual*/) {
  return 0;
}

std::size_t table_field_bytes(const Inventory& /*value*/, const Inventory& /*usual*/) { return 0; }

/// These structs have padding, so it is the fields that are compared; but a whole array that has
/// never been touched is told sooner by its bytes.
template <typename Array>
bool may_be_in_use(const Array& array) {
  static constexpr std::array<std::byte, sizeof array> zeros{};
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): padding can only make it say "may"
  return std::memcmp(array.data(), zeros.data(), sizeof array) != 0;
}

template <std::size_t count>
void list_busy(const std::array<AbilityTimers, count>& all, std::size_t first,
               std::vector<wire::AbilityTimers>& list) {
  list.clear();
  if (!may_be_in_use(all)) return;
  for (std::size_t i = 0; i < count; ++i) {
    if (all[i] == AbilityTimers{}) continue;
    list.emplace_back(static_cast<wire::Ability>(first + i), all[i].uses_spent,
                      all[i].running_ticks, all[i].cooldown_ticks, all[i].wait_ticks);
  }
}

// Reading: an absent struct leaves its field at zero.

template <typename Wire, typename Value>
requires std::is_scalar_v<Value>
void read_field(Checker& /*check*/, Wire from, Value& value) { value = static_cast<Value>(from); }

[[maybe_unused]] void read_field(Checker& check, float from, float& value) {
  value = check.number(from);
}

void read_field(Checker& check, const wire::Vec3& from, Vec3& value) { value = check.vector(from); }

[[maybe_unused]] void read_field(Checker& check, const wire::Vec3* from, Vec3& value) {
  value = from != nullptr ? check.vector(*from) : Vec3{};
}

void read_field(Checker& check, const wire::VaultArc* from, VaultArc& arc) {
  if (from == nullptr) return;
  arc = {check.vector(from->from()),       check.vector(from->to()), check.number(from->height()),
         check.number(from->exit_speed()), from->from_yaw(),         from->to_yaw()};
}

template <std::size_t count>
void read_field(Checker& check, const flatbuffers::Vector<const wire::AbilityTimers*>* from,
                std::array<AbilityTimers, count>& abilities) {
  constexpr std::size_t first = count == count_of<Ability> ? 0 : count_of<Ability>;
  check.each(from, AbilitySet::capacity, [&](const wire::AbilityTimers* timers) {
    // One that only a newer server knows has no part in our prediction.
    const std::size_t index = index_of(timers->ability()) - first;
    if (index >= count) return;
    abilities[index] = {timers->uses_spent(), timers->running_ticks(), timers->cooldown_ticks(),
                        timers->wait_ticks()};
  });
}

void read_field(Checker& /*check*/, const flatbuffers::Vector<std::uint8_t>* from,
                AddedSkillLevels& levels) {
  if (from == nullptr) return;
  std::copy_n(from->begin(), std::min<std::size_t>(from->size(), levels.size()), levels.begin());
}

void read_field(Checker& check, const wire::Inventory* from, Inventory& inventory) {
  if (from == nullptr) return;
  inventory = {static_cast<Weapon>(from->selected()), from->carried_changes(), from->switch_ticks(),
               from->reload_ticks()};
  check.each(from->ammunition(), 256, [&](const wire::Ammunition* one) {
    if (index_of(one->weapon()) >= max_weapons) return;
    inventory.ammunition[index_of(one->weapon())] = {one->rounds_fired(), one->spare_change()};
  });
}

}  // namespace

// Each of these macros calls a generic lambda, so that only the branch that fits is compiled.
// clang-format off
#define TALLYHO_SET(name)                                                                      \
  []<typename Own>(Own& own, const auto& value) {                                              \
    if constexpr (requires { own.mutable_##name(); }) own.mutable_##name() = to_wire(value);   \
    else if constexpr (requires { own.name(); }) set_member(own, &Own::mutate_##name, value);  \
  }(result, state.name)

#define TALLYHO_ADD(name)                                                                      \
  [&]<typename Table>(const auto* own, Table& out) {                                           \
    if constexpr (!requires { own->name(); }) add_field(out, &Table::add_##name, state.name);  \
  }(no_own_state, table)

#define TALLYHO_COUNT(name)                                                                    \
  [&](const auto* own) {                                                                       \
    if constexpr (!requires { own->name(); })                                                  \
      bytes += table_field_bytes(state.name, usual.name);                                      \
  }(no_own_state)

#define TALLYHO_READ(name)                                                                     \
  [&](const auto& own, const auto& table) {                                                    \
    if constexpr (requires { own.name(); }) read_field(check, own.name(), state.name);         \
    else read_field(check, table.name(), state.name);                                          \
  }(own_state, from)
// clang-format on

wire::OwnState to_wire(const PlayerState& state, std::uint16_t interventions) {
  wire::OwnState result;
  TALLYHO_PLAYER_STATE_FIELDS(TALLYHO_SET);
  result.mutate_interventions(interventions);
  return result;
}

void add_own_fields(wire::SnapshotBuilder& table, const PlayerState& state) {
  TALLYHO_PLAYER_STATE_FIELDS(TALLYHO_ADD);
}

std::size_t own_fields_bytes(const PlayerState& state) {
  static constexpr PlayerState usual;
  std::size_t bytes = 0;
  TALLYHO_PLAYER_STATE_FIELDS(TALLYHO_COUNT);
  return bytes;
}

PlayerState read_own_state(Checker& check, const wire::Snapshot& from) {
  const wire::OwnState own_state = check.present(from.own());
  PlayerState state;
  TALLYHO_PLAYER_STATE_FIELDS(TALLYHO_READ);
  return state;
}

#undef TALLYHO_SET
#undef TALLYHO_ADD
#undef TALLYHO_COUNT
#undef TALLYHO_READ

void OwnLists::gather(const PlayerState& state) {
  list_busy(state.abilities, 0, abilities_);
  list_busy(state.added_abilities, count_of<Ability>, added_abilities_);
  const AddedSkillLevels& levels = state.added_skill_levels;
  skill_levels_.assign(levels.begin(), may_be_in_use(levels) ? levels.end() : levels.begin());
  while (!skill_levels_.empty() && skill_levels_.back() == 0) skill_levels_.pop_back();

  const auto& [selected, carried_changes, switch_ticks, reload_ticks, all] = state.inventory;
  ammunition_.clear();
  for (std::size_t i = may_be_in_use(all) ? 0 : all.size(); i < all.size(); ++i) {
    if (all[i] == Ammunition{}) continue;
    ammunition_.emplace_back(static_cast<wire::Weapon>(i), all[i].rounds_fired,
                             all[i].spare_change);
  }
  has_inventory_ = selected != Weapon::none || carried_changes != 0 || switch_ticks > 0 ||
                   reload_ticks > 0 || !ammunition_.empty();
}

std::size_t OwnLists::bytes() const {
  constexpr std::size_t list_bytes = 24;
  constexpr std::size_t inventory_bytes = 64;
  return (abilities_.size() + added_abilities_.size()) * sizeof(wire::AbilityTimers) +
         (added_abilities_.empty() ? 0 : list_bytes) +
         (skill_levels_.empty() ? 0 : list_bytes + skill_levels_.size()) +
         (has_inventory_ ? inventory_bytes + ammunition_.size() * sizeof(wire::Ammunition) : 0);
}

OwnLists::Offsets OwnLists::write(Builder& out, const PlayerState& state) const {
  Offsets offsets{write_structs(out, abilities_), write_structs(out, added_abilities_),
                  write_vector(out, skill_levels_)};
  if (!has_inventory_) return offsets;
  const Inventory& inventory = state.inventory;
  offsets.inventory = wire::CreateInventory(
      out, static_cast<wire::Weapon>(inventory.selected), inventory.carried_changes,
      inventory.switch_ticks, inventory.reload_ticks, write_structs(out, ammunition_));
  return offsets;
}

}  // namespace tallyho::protocol
