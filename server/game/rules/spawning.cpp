#include <algorithm>
#include <cassert>
#include <tuple>

#include "server/game/rules/rules.hpp"
#include "shared/sim/movement/abilities.hpp"

namespace tallyho::game {
namespace {

bool has_enemy_near(MatchState& match, Vec3 position, Team team) {
  const Box around = Box{position, position}.grown(match.settings.match.spawn_clearance);
  return std::ranges::any_of(match.player_boxes.touching(around), [&](int slot) {
    return match.players[slot].is_alive() && match.players[slot].team() != team;
  });
}

/// Any of the best: the team's own before the other's, and then those clear of enemies.
level::Marker choose_spawn_point(MatchState& match, Team team) {
  const level::Level& level = match.arena->level;
  level::Marker chosen{.position = level.bounds.max};
  std::tuple<bool, bool, std::uint64_t> best{};
  for (const level::Spawn& point : level.spawns) {
    const bool is_own = point.team.value_or(team) == team;
    const std::uint64_t lot = match.random.next();
    // Looking for enemies is the costly part, and few points could win even without any.
    if (std::tuple(is_own, true, lot) < best) continue;
    const std::tuple rank(is_own, !has_enemy_near(match, point.position, team), lot);
    if (rank < best) continue;
    best = rank;
    chosen = {point.position, point.yaw};
  }
  return chosen;
}

bool is_due_to_play(const MatchState& match, const Player& player) {
  return player.team() != Team::spectator && match.tick >= player.respawn_at;
}

/// Whether the player is to play, and where, once the modes have had their say.
bool settle_spawn(MatchState& match, Player& player, level::Marker& point) {
  constexpr int retry_ms = 500;
  if (!is_due_to_play(match, player)) return false;
  if (match.modes_allow(&Mode::allow_spawn, player, point)) return is_due_to_play(match, player);
  player.respawn_at = std::max(player.respawn_at, match.after(retry_ms));
  return false;
}

}  // namespace

void spawn(MatchState& match, Player& player, Intervention cause) {
  level::Marker point = choose_spawn_point(match, player.team());
  const bool plays = settle_spawn(match, player, point);
  // One who is refused again goes on watching from where they are.
  if (!plays && cause == Intervention::respawn && !player.is_in_world() && player.warps > 0) return;
  drop_everything(match, player);
  // The charge bar is kept: only time fills it.
  player.state = {.position = point.position,
                  .yaw = point.yaw,
                  .held = player.state.held,
                  .life = plays ? Life::alive : Life::spectating,
                  .player_class = player.standing.player_class,
                  .first_aid_level = player.state.first_aid_level,
                  .charge_spent_ticks = player.state.charge_spent_ticks,
                  .added_skill_levels = player.state.added_skill_levels};
  player.count_spawn(cause);
  reset_history(match, player);
  player.health = plays ? full_health(player.state, match.settings) : 0;
  player.wounds = 0;
  player.last_enemy = {};
  player.regenerate_at = match.after(match.settings.medic.regeneration_ms);
  if (!plays) return;
  player.free_change_until = match.after(match.settings.match.free_change_ms);
  match.emit({.type = EventType::spawned, .actor = player.slot(), .position = point.position});
}

void finish_loading(MatchState& match, Player& player) {
  assert(player.is_loading());
  player.respawn_at = 0;
  spawn(match, player, Intervention::map_change);
}

void respawn_players(MatchState& match) {
  for (Player& player : match.players.all()) {
    if (player.is_alive() || !is_due_to_play(match, player)) continue;
    spawn(match, player, Intervention::respawn);
  }
}

void place_player(MatchState& match, Player& player, Vec3 position, Vec3 velocity, int health) {
  assert(player.is_alive() && health >= 0);
  player.state.position = position;
  player.state.velocity = velocity;
  player.state.yaw = 0;
  player.count_spawn(Intervention::respawn);
  reset_history(match, player);
  player.free_change_until = 0;
  player.health = health;
  player.wounds = std::max(0, full_health(player.state, match.settings) - health);
  if (health == 0) kill(match, player, nullptr);
}

std::optional<Vec3> room_to_stand(const WorldView& world, const SimSettings& sim, Vec3 position) {
  const Box hull = hull_of({}, sim);
  // On a slope the hull's uphill edge digs in, by up to its width.
  for (int lift = 0; lift <= static_cast<int>(hull.size().x); ++lift) {
    const Vec3 above = position + up * (skin + static_cast<float>(lift));
    const Trace drop = world.sweep(hull, above, position);
    if (!drop.started_solid) return drop.end;
  }
  return std::nullopt;
}

void teleport_player(MatchState& match, Player& player, Vec3 position, Angle yaw) {
  assert(player.is_alive());
  PlayerState& state = player.state;
  abort_vault(state, match.settings.sim);
  state.position = position;
  state.velocity = {};
  state.yaw = yaw;
  state.on_ground = false;
  state.ground_mover = no_mover;
  player.count_spawn(Intervention::script);
  reset_history(match, player);
  match.emit({.type = EventType::teleported, .actor = player.slot(), .position = position});
}

}  // namespace tallyho::game
