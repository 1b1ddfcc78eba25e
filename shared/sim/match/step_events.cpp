#include "shared/sim/match/step_events.hpp"

namespace tallyho {
namespace {

constexpr AbilitySet jumps{Ability::vault, Ability::wall_jump, Ability::jump, Ability::fly};

/// Coming down sooner is only a bump in the ground.
constexpr int shortest_fall_ms = 100;

}  // namespace

void add_step_events(Slot slot, const PlayerState& before, const StepResult& result,
                     const SimSettings& settings, Events& events) {
  const auto add = [&](EventType type, int value, Vec3 position) {
    events.push_back({.type = type, .actor = slot, .value = value, .position = position});
  };
  if (!result.fired.empty()) {
    for (const Ability ability : settings.abilities.ids()) {
      const bool is_jump = jumps.contains(ability) || settings.abilities[ability].effect.lift > 0;
      if (is_jump && result.fired.contains(ability))
        add(EventType::jumped, static_cast<int>(ability), before.position);
    }
  }
  const PlayerState& after = result.state;
  if (before.air_ticks > 0 && after.air_ticks == 0 && after.life == Life::alive &&
      after.medium != Medium::ladder && before.air_ticks >= settings.ticks(shortest_fall_ms)) {
    add(EventType::landed, static_cast<int>(std::max(0.0F, -before.velocity.z)),
        result.teleported ? before.position : after.position);
  }
}

}  // namespace tallyho
