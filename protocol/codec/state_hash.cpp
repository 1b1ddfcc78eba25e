#include "protocol/codec/state_hash.hpp"

#include <bit>

#include "shared/sim/math/random.hpp"

namespace tallyho::protocol {
namespace {

/// No state has more scalars than bytes.
constexpr auto multipliers = [] {
  std::array<std::uint64_t, sizeof(PlayerState)> all{};
  Random random(0);
  for (std::uint64_t& multiplier : all) multiplier = random.next();
  return all;
}();

/// A multilinear hash. Its products do not wait for each other, and a field that is added at the
/// end changes no hash while it is zero. Each struct's members are bound, so that a new one stops
/// this compiling.
class MultilinearHash {
 public:
  void add_all(const auto&... values) { (add(values), ...); }
  StateHash result() const { return static_cast<StateHash>(sum_ >> 32); }

 private:
  template <typename Scalar>
  requires std::is_scalar_v<Scalar>
  void add(Scalar value) {
    using Bits =
        std::conditional_t<sizeof value == 1, std::uint8_t,
                           std::conditional_t<sizeof value == 2, std::uint16_t, std::uint32_t>>;
    sum_ += multipliers[count_++] * std::bit_cast<Bits>(value);
  }

  template <typename Item, std::size_t size>
  void add(const std::array<Item, size>& items) {
    for (const Item& item : items) add(item);
  }

  void add(Vec3 v) { add_all(v.x, v.y, v.z); }

  void add(const VaultArc& arc) {
    const auto& [from, to, height, exit_speed, from_yaw, to_yaw] = arc;
    add_all(from, to, height, exit_speed, from_yaw, to_yaw);
  }

  void add(const AbilityTimers& timers) {
    const auto& [uses_spent, running_ticks, cooldown_ticks, wait_ticks] = timers;
    add_all(uses_spent, running_ticks, cooldown_ticks, wait_ticks);
  }

  void add(const Ammunition& ammunition) {
    const auto& [rounds_fired, spare_change] = ammunition;
    add_all(rounds_fired, spare_change);
  }

  void add(const Inventory& inventory) {
    const auto& [selected, carried_changes, switch_ticks, reload_ticks, ammunition] = inventory;
    add_all(selected, carried_changes, switch_ticks, reload_ticks, ammunition);
  }

  std::uint64_t sum_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

[[gnu::flatten]] StateHash hash_of(const PlayerState& state) {
  MultilinearHash hash;
  std::apply([&](const auto&... fields) { hash.add_all(fields...); }, player_state_fields(state));
  return hash.result();
}

}  // namespace tallyho::protocol
