#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/slide_move.hpp"

namespace tallyho {
namespace {

/// Finding the landing in a zone takes about as long as this many tests of a plane.
constexpr Effort landing_effort = 32;

/// The lowest of this many arcs that is clear is taken.
constexpr int arc_heights = 8;

/// The share of a vault, at each end, that goes straight up or down. Without it a player who has
/// run right up to a fence could never clear it.
constexpr float upright_share = 0.2F;

/// How far along the ray it enters the box; 0 when it starts inside.
std::optional<double> ray_entry(Vec3d start, Vec3d direction, const Box& box) {
  double enter = 0;
  double leave = std::numeric_limits<double>::max();
  for (const int axis : {0, 1, 2}) {
    const double low = box.min[axis] - start[axis];
    const double high = box.max[axis] - start[axis];
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return std::nullopt;
      continue;
    }
    enter = std::max(enter, std::min(low / direction[axis], high / direction[axis]));
    leave = std::min(leave, std::max(low / direction[axis], high / direction[axis]));
  }
  return enter <= leave ? std::optional(enter) : std::nullopt;
}

int vault_ticks(const SimSettings& settings) {
  return settings.ticks(settings.abilities[Ability::vault].duration_ms);
}

Vec3 point_on_arc(const VaultArc& arc, int tick, int ticks) {
  if (tick >= ticks) return arc.to;
  const float time = static_cast<float>(tick) / static_cast<float>(ticks);
  const float across = std::clamp((time - upright_share) / (1 - 2 * upright_share), 0.0F, 1.0F);
  const float off_middle = (2 * time - 1) * (2 * time - 1);
  return lerp(arc.from, arc.to, across) + up * (arc.height * (1 - off_middle * off_middle));
}

/// Sweeps the very segments that the vault will travel, so only a mover can get in its way.
bool is_arc_clear(const MoveContext& move, const VaultArc& arc) {
  const int ticks = vault_ticks(move.settings);
  for (int tick = 0; tick < ticks; ++tick) {
    const Vec3 from = point_on_arc(arc, tick, ticks);
    if (move.sweep(from, point_on_arc(arc, tick + 1, ticks)).hit()) return false;
  }
  return true;
}

/// Standable ground under the landing, or else above it in the zone.
std::optional<Footing> settle_landing(const MoveContext& move, Vec3 landing, const Box& zone) {
  const float lowest = std::min(landing.z, zone.min.z) - move.movement.vault_max_drop;
  for (const float top : {landing.z + move.movement.step_height, zone.max.z}) {
    if (auto footing = find_footing(move, {landing.x, landing.y, top}, top - lowest)) {
      return footing;
    }
  }
  return std::nullopt;
}

std::optional<VaultArc> plan_arc(const MoveContext& move, const Box& trigger,
                                 const LandingZone& zone) {
  const PlayerState& state = move.state;
  const auto landing = vault_landing(trigger, zone, state.position, direction_of(state.yaw));
  if (!landing) return std::nullopt;
  const auto footing = settle_landing(move, *landing, zone.bounds);
  if (!footing) return std::nullopt;

  VaultArc arc{.from = state.position,
               .to = footing->position,
               .exit_speed = length(horizontal(state.velocity)),
               .from_yaw = state.yaw,
               .to_yaw = yaw_of(footing->position - state.position)};
  for (int i = 1; i <= arc_heights; ++i) {
    arc.height = move.movement.vault_max_height * static_cast<float>(i) / arc_heights;
    if (is_arc_clear(move, arc)) return arc;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Vec3> vault_landing(const Box& trigger, const LandingZone& zone, Vec3 feet,
                                  Vec3 facing) {
  const Vec3d across = normalized(to_double(zone.bounds.centre() - trigger.centre()));
  const Vec3d normal = normalized(to_double(up) - across * across.z);
  const double reach = length(to_double(trigger.merged(zone.bounds).size()));

  const Vec3d start = to_double(feet);
  const Vec3d aim = across + to_double(facing);
  const Vec3d direction = normalized(aim - normal * dot(aim, normal));
  if (direction == Vec3d{}) return std::nullopt;
  const auto near_edge = ray_entry(start, direction, zone.bounds);
  if (!near_edge) return std::nullopt;

  const Vec3 far_point = zone.bounds.closest_point(to_float(start + direction * reach));
  const double far_edge = dot(to_double(far_point) - start, direction);
  return to_float(start + direction * (*near_edge + (far_edge - *near_edge) * zone.weight));
}

bool try_vault(MoveContext& move) {
  PlayerState& state = move.state;
  if (!state.on_ground || state.duck == Duck::ducking || is_running(state, Ability::fly) ||
      state.medium != Medium::air) {
    return false;
  }
  const Box body = move.hull().moved(state.position);
  move.world.add_effort(move.world.geometry().vaults.size());
  for (const Vault& vault : move.world.geometry().vaults) {
    if (!vault.trigger.overlaps(body) || move.world.is_over_limit()) continue;
    move.world.add_effort(landing_effort * vault.zones.size());
    for (const LandingZone& zone : vault.zones) {
      if (const auto arc = plan_arc(move, vault.trigger, zone)) {
        state.vault = *arc;
        return true;
      }
    }
  }
  return false;
}

void follow_vault(MoveContext& move) {
  PlayerState& state = move.state;
  const VaultArc arc = state.vault;
  const int ticks = vault_ticks(move.settings);
  const int tick = std::max(1, ticks + 1 - state.timers(Ability::vault).running_ticks);
  const Vec3 next = point_on_arc(arc, tick, ticks);
  if (!move.world.movers().empty() && move.sweep(state.position, next).mover != no_mover)
    return abort_vault(state, move.settings);
  state.position = next;
  state.yaw = wrap_angle(arc.from_yaw + wrap_angle(arc.to_yaw - arc.from_yaw) * tick / ticks);
  state.velocity = direction_of(arc.to_yaw) * arc.exit_speed;
  state.on_ground = tick == ticks;
  if (state.on_ground) state.vault = {};
}

void abort_vault(PlayerState& state, const SimSettings& settings) {
  cut_short(state, Ability::vault, settings);
  state.vault = {};
}

}  // namespace tallyho
