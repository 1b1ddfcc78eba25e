#include "shared/sim/movement/player_state.hpp"

#include <bit>
#include <type_traits>

namespace tallyho {
namespace {

/// Compares field after field and keeps the first that differs. Names are joined only then.
class FieldComparison {
 public:
  template <typename Value>
  void field(std::string_view name, Value a, Value b, std::string_view suffix = "") {
    if (!same_bits(a, b) && !difference) {
      difference = {std::string(name).append(suffix), as_number(a), as_number(b)};
    }
  }

  void field(std::string_view name, Vec3 a, Vec3 b) {
    field(name, a.x, b.x, ".x");
    field(name, a.y, b.y, ".y");
    field(name, a.z, b.z, ".z");
  }

  void field(std::string_view name, AbilityTimers a, AbilityTimers b) {
    field(name, a.uses_spent, b.uses_spent, ".uses_spent");
    field(name, a.running_ticks, b.running_ticks, ".running_ticks");
    field(name, a.cooldown_ticks, b.cooldown_ticks, ".cooldown_ticks");
    field(name, a.wait_ticks, b.wait_ticks, ".wait_ticks");
  }

  void field(std::string_view /*name*/, const VaultArc& a, const VaultArc& b) {
    field("vault.from", a.from, b.from);
    field("vault.to", a.to, b.to);
    field("vault.height", a.height, b.height);
    field("vault.exit_speed", a.exit_speed, b.exit_speed);
    field("vault.from_yaw", a.from_yaw, b.from_yaw);
    field("vault.to_yaw", a.to_yaw, b.to_yaw);
  }

  void field(std::string_view /*name*/, const BuiltInAbilityTimers& a,
             const BuiltInAbilityTimers& b) {
    for (std::size_t i = 0; i < a.size(); ++i) field(names_of(Ability{})[i], a[i], b[i]);
  }

  void field(std::string_view name, Ammunition a, Ammunition b) {
    field(name, a.rounds_fired, b.rounds_fired, ".rounds_fired");
    field(name, a.spare_change, b.spare_change, ".spare_change");
  }

  template <typename Item, std::size_t count>
  void field(std::string_view name, const std::array<Item, count>& a,
             const std::array<Item, count>& b) {
    for (std::size_t i = 0; i < count && !difference; ++i) {
      if (a[i] != b[i]) field(std::string(name) + "." + std::to_string(i), a[i], b[i]);
    }
  }

  void field(std::string_view /*name*/, const Inventory& a, const Inventory& b) {
    field("inventory.selected", a.selected, b.selected);
    field("inventory.carried_changes", a.carried_changes, b.carried_changes);
    field("inventory.switch_ticks", a.switch_ticks, b.switch_ticks);
    field("inventory.reload_ticks", a.reload_ticks, b.reload_ticks);
    field("inventory.ammunition", a.ammunition, b.ammunition);
  }

  std::optional<StateDifference> difference;

 private:
  template <typename Value>
  static bool same_bits(Value a, Value b) {
    if constexpr (std::is_floating_point_v<Value>) {
      return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
    }
    return a == b;
  }

  template <typename Value>
  static double as_number(Value value) {
    return static_cast<double>(value);
  }
};

}  // namespace

PlayerState as_simulation_1(const PlayerState& state) {
  PlayerState older;
  simulation_1_fields_of(older) = simulation_1_fields_of(state);
  return older;
}

std::optional<StateDifference> first_difference(const PlayerState& a, const PlayerState& b) {
  FieldComparison compare;
#define TALLYHO_COMPARE(name) compare.field(#name, a.name, b.name)
  TALLYHO_PLAYER_STATE_FIELDS(TALLYHO_COMPARE);
#undef TALLYHO_COMPARE
  return compare.difference;
}

}  // namespace tallyho
