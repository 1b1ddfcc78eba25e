#include "protocol/codec/own_state.hpp"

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

/// They are counted by their list.
std::size_t table_field_bytes(const AllAbilityTimers& /*value*/,
                              const AllAbilityTimers& /*usual*/) {
  return 0;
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

void read_field(Checker& check, const flatbuffers::Vector<const wire::AbilityTimers*>* from,
                AllAbilityTimers& abilities) {
  check.each(from, AbilitySet::capacity, [&](const wire::AbilityTimers* timers) {
    // One that only a newer server knows has no part in our prediction.
    if (index_of(timers->ability()) >= abilities.size()) return;
    abilities[index_of(timers->ability())] = {timers->uses_spent(), timers->running_ticks(),
                                              timers->cooldown_ticks(), timers->wait_ticks()};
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

void list_busy_abilities(const PlayerState& state, std::vector<wire::AbilityTimers>& list) {
  list.clear();
  for (const Ability ability : all_abilities) {
    const AbilityTimers& timers = state.timers(ability);
    if (timers == AbilityTimers{}) continue;
    list.emplace_back(static_cast<wire::Ability>(ability), timers.uses_spent, timers.running_ticks,
                      timers.cooldown_ticks, timers.wait_ticks);
  }
}

}  // namespace tallyho::protocol
