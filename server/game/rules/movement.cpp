#include "server/game/rules/rules.hpp"
#include "shared/sim/match/step_events.hpp"

namespace tallyho::game {
namespace {

/// Several ticks' running, so that the solids about a player are seldom gathered anew.
constexpr float spare_reach = 16;

void announce_abilities(MatchState& match, const Player& player, AbilitySet fired) {
  for (const Ability ability : match.settings.sim.abilities.ids()) {
    if (!fired.contains(ability)) continue;
    match.emit(
        {.type = EventType::ability, .actor = player.slot(), .value = static_cast<int>(ability)});
  }
}

bool uses_equipment(AbilitySet fired) {
  return fired.contains(Ability::rifle) || fired.contains(Ability::grenade) ||
         fired.contains(Ability::pack) || fired.contains(Ability::revive);
}

BrushCache& brush_cache_of(MatchState& match, const Player& player) {
  while (match.brush_caches.size() <= player.slot())
    match.brush_caches.emplace_back(match.arena->world, spare_reach);
  return match.brush_caches[player.slot()];
}

void move_player(MatchState& match, Player& player, const UserCommand& command) {
  const bool pressed_use =
      command.input.holds(Button::use) && (player.state.held & bit_of(Button::use)) == 0;
  const Vec3 from = player.state.position;
  const std::uint32_t earlier_changes = match.movers.changes();
  const SimSettings& sim = command.has_earlier_settings ? match.earlier_sim : match.settings.sim;
  const StepResult result =
      step_among_movers(player.state, command.input, sim, brush_cache_of(match, player),
                        match.movers, match.level_tick() - command.age);
  player.mover_changes += match.movers.changes() - earlier_changes;
  add_step_events(player.slot(), player.state, result, sim, match.events);
  player.state = result.state;
  if (command.filler) player.count(Intervention::missing_input);

  if (!result.fired.empty() || pressed_use) {
    announce_abilities(match, player, result.fired);
    match.ability_uses.push_back(
        {player.slot(), player.state, result.fired, pressed_use, command.rewind,
         command.aim.value_or(Aim{player.state.yaw, player.state.pitch}), command.age});
  }
  if (uses_equipment(result.fired)) player.free_change_until = 0;
  if (result.teleported) {
    reset_history(match, player);
    match.emit(
        {.type = EventType::teleported, .actor = player.slot(), .position = player.state.position});
  }
  // After each step, or a player who catches up on several could skip over a hurt volume.
  suffer_hazards(match, player, from, result);
}

}  // namespace

void move_players(MatchState& match, std::span<const UserCommand> commands) {
  match.ability_uses.clear();
  for (const BrushCache& brush_cache : match.brush_caches) brush_cache.prefetch();
  for (const UserCommand& command : commands) {
    if (Player* player = match.players.find(command.slot)) move_player(match, *player, command);
  }
}

void record_hitboxes(MatchState& match) {
  for (const Player& player : match.players.all()) {
    if (player.is_in_world()) match.player_boxes.record(player.slot(), match.box_of(player.state));
  }
  for (int i = 0; i < match.animals.fox_count(); ++i) {
    const FoxView fox = match.animals.fox(i);
    if (fox.state == FoxState::held) {
      match.fox_boxes.forget(i);
    } else {
      match.fox_boxes.record(i, fox_hull.moved(fox.position));
    }
  }
}

void reset_history(MatchState& match, Player& player) {
  ++player.warps;
  match.player_boxes.forget(player.slot());
}

}  // namespace tallyho::game
