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

std::optional<StateDifference> first_difference(const PlayerState& a, const PlayerState& b) {
  FieldComparison compare;
  compare.field("position", a.position, b.position);
  compare.field("velocity", a.velocity, b.velocity);
  compare.field("yaw", a.yaw, b.yaw);
  compare.field("pitch", a.pitch, b.pitch);
  compare.field("held", a.held, b.held);
  compare.field("life", a.life, b.life);
  compare.field("player_class", a.player_class, b.player_class);
  compare.field("first_aid_level", a.first_aid_level, b.first_aid_level);
  compare.field("duck", a.duck, b.duck);
  compare.field("on_ground", a.on_ground, b.on_ground);
  compare.field("launched", a.launched, b.launched);
  compare.field("duck_ticks", a.duck_ticks, b.duck_ticks);
  compare.field("air_ticks", a.air_ticks, b.air_ticks);
  compare.field("knockback_ticks", a.knockback_ticks, b.knockback_ticks);
  compare.field("push_ticks", a.push_ticks, b.push_ticks);
  compare.field("charge_spent_ticks", a.charge_spent_ticks, b.charge_spent_ticks);
  compare.field("vault.from", a.vault.from, b.vault.from);
  compare.field("vault.to", a.vault.to, b.vault.to);
  compare.field("vault.height", a.vault.height, b.vault.height);
  compare.field("vault.exit_speed", a.vault.exit_speed, b.vault.exit_speed);
  compare.field("vault.from_yaw", a.vault.from_yaw, b.vault.from_yaw);
  compare.field("vault.to_yaw", a.vault.to_yaw, b.vault.to_yaw);
  for (const Ability ability : all_abilities) {
    compare.field(name_of(ability), a.timers(ability), b.timers(ability));
  }
  return compare.difference;
}

}  // namespace tallyho
