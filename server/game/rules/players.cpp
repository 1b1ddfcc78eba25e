#include <algorithm>
#include <cassert>
#include <tuple>

#include "server/game/rules/rules.hpp"
#include "shared/util/text.hpp"

namespace tallyho::game {
namespace {

/// People count before bots, which make up the numbers. Of two teams of one size, the one that is
/// behind needs the help.
Team smaller_team(const MatchState& match) {
  const auto strength = [&](Team team) {
    const auto is_person = [&](const Player& one) { return one.team() == team && !one.is_bot(); };
    return std::tuple(std::ranges::count_if(match.players.all(), is_person),
                      std::ranges::count(match.players.all(), team, &Player::team),
                      match.team_scores[index_of(team)]);
  };
  return strength(Team::blue) < strength(Team::red) ? Team::blue : Team::red;
}

std::string clean_name(std::string_view name) {
  const std::string line = plain_line(name, max_name_bytes);
  return std::string(trim(line).empty() ? "player" : trim(line));
}

/// Gives a player what comes from their account, and not from this match.
void introduce(MatchState& match, Player& player, const JoinInfo& join_info) {
  player.standing.name = clean_name(join_info.name);
  for (SkillProgress& skill : player.standing.skills) skill.xp = 0;
  player.values.clear();
  player.goal.reset();
  add_progress(match, player, join_info.progress);
  match.emit({.type = EventType::joined,
              .actor = player.slot(),
              .team = player.team(),
              .value = player.is_bot() ? 1 : 0,
              .text = player.standing.name});
}

void announce_change(MatchState& match, const Player& player, Team team, PlayerClass player_class) {
  if (team != player.team()) {
    match.emit({.type = EventType::team_changed, .actor = player.slot(), .team = team});
  }
  if (player_class != player.standing.player_class) {
    match.emit({.type = EventType::class_changed,
                .actor = player.slot(),
                .value = static_cast<int>(player_class)});
  }
}

void emit_chat(MatchState& match, Event event, std::string_view text) {
  event.text = std::string(trim(plain_line(text, max_chat_bytes)));
  if (!event.text.empty()) match.emit(std::move(event));
}

}  // namespace

void admit(MatchState& match, Slot slot, const JoinInfo& join_info) {
  assert(is_known(join_info.team.value_or(Team::red)));
  assert(match.settings.sim.classes.has(join_info.player_class));
  const Team team = join_info.team.value_or(smaller_team(match));
  Player& player = match.players.add(slot);
  player.standing.team = team;
  player.standing.player_class = join_info.player_class;
  player.standing.bot = join_info.bot;
  if (join_info.bot) player.respawn_at = when_ready;
  player.state.life = Life::spectating;
  introduce(match, player, join_info);
  // The modes know of a player before they are asked where that player spawns.
  tell_modes(match);
  if (!player.is_alive()) spawn(match, player, Intervention::respawn);
  // This is the first state that the client sees, so there is nothing to correct.
  player.interventions = {};
}

void readmit(MatchState& match, Slot slot, const JoinInfo& join_info, Player former) {
  Player& player = match.players.add(slot);
  former.standing.slot = slot;
  former.serial = player.serial;
  former.generation = player.generation;
  player = std::move(former);
  introduce(match, player, join_info);
  tell_modes(match);
  if (player.is_loading()) finish_loading(match, player);
  player.interventions = {};
}

void dismiss(MatchState& match, Player& player) {
  const Slot slot = player.slot();
  drop_everything(match, player);
  leave_zones(match, player);
  match.emit({.type = EventType::left,
              .actor = slot,
              .team = player.team(),
              .value = player.is_bot() ? 1 : 0,
              .text = player.standing.name});
  // While there is still a player to tell of, and who may even be handed something.
  tell_modes(match);
  drop_everything(match, player);
  leave_zones(match, player);
  match.hud.forget(slot);
  match.player_boxes.forget(slot);
  match.players.remove(slot);
}

void change_side(MatchState& match, Player& player, Team team, PlayerClass player_class) {
  assert(is_known(team) && match.settings.sim.classes.has(player_class));
  if (team == player.team() && player_class == player.standing.player_class) return;
  const auto cause = team != player.team() ? Intervention::team_change : Intervention::class_change;
  const Tick free_until = player.free_change_until;
  const bool is_free = match.tick < free_until || match.phase != Phase::play;
  if (player.is_alive() && !is_free) {
    kill(match, player, player.wounds > 0 ? match.players.find(player.last_enemy) : nullptr);
  }
  drop_everything(match, player);

  announce_change(match, player, team, player_class);
  player.standing.team = team;
  player.standing.player_class = player_class;
  spawn(match, player, cause);
  // One free change must not lead to the next for ever.
  if (match.tick < free_until) player.free_change_until = free_until;
}

std::vector<command::Choose> moves_to_even_teams(const MatchState& match) {
  std::array<std::vector<const Player*>, count_of<Team>> people;
  for (const Player& player : match.players.all()) {
    if (!player.is_bot()) people[index_of(player.team())].push_back(&player);
  }
  const auto lead =
      std::ssize(people[index_of(Team::red)]) - std::ssize(people[index_of(Team::blue)]);
  auto& larger = people[index_of(lead > 0 ? Team::red : Team::blue)];
  std::ranges::sort(larger, std::greater(), &Player::serial);
  std::vector<command::Choose> moves;
  for (const Player* player : std::span(larger).first(std::abs(lead) / 2))
    moves.push_back(
        {player->slot(), lead > 0 ? Team::blue : Team::red, player->standing.player_class});
  return moves;
}

bool chat_from_player(MatchState& match, Player& speaker, std::string_view text, bool team_only) {
  const PlaySettings& settings = match.settings.match;
  const Tick interval = match.settings.sim.ticks(settings.chat_interval_ms);
  const Tick rested_at = std::max(speaker.chat_rested_at, match.tick) + interval;
  if (rested_at - match.tick > settings.chat_burst * interval) return false;
  speaker.chat_rested_at = rested_at;
  const EventType type = team_only ? EventType::team_chat : EventType::chat;
  std::string line(trim(plain_line(text, max_chat_bytes)));
  if (!line.empty() && match.modes_allow(&Mode::allow_chat, speaker, line, team_only))
    emit_chat(match, {.type = type, .actor = speaker.slot(), .team = speaker.team()}, line);
  return true;
}

void chat_from_server(MatchState& match, std::string_view text) {
  emit_chat(match, {.type = EventType::chat}, text);
}

}  // namespace tallyho::game
