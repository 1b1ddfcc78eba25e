#include "server/game/event_table.hpp"

#include <array>
#include <cassert>

#include "shared/sim/match/hazard.hpp"

namespace tallyho::game {
namespace {

const char* join_log(const Event& event) {
  return event.value > 0 ? "Bot_Join: {actor_id} {text} on {team}"
                         : "Join: {actor_id} {text} on {team}";
}

/// A client's going is logged with its connection's.
const char* leave_log(const Event& event) {
  return event.value > 0 ? "Bot_Leave: {actor_id} {text}" : "";
}

const char* chat_log(const Event& event) {
  if (event.target != no_entity) return "Tell: the server to {target}: {text}";
  return event.actor == no_entity ? "Say: the server: {text}" : "Say: {actor}: {text}";
}

const char* announcement_log(const Event& event) {
  return event.target == no_entity ? "Announce: {text}" : "";
}

const char* announcement_feed(const Event& event) {
  return event.target == no_entity ? "{name}" : "";
}

const char* chat_feed(const Event& event) {
  if (event.target != no_entity) return "";
  return event.actor == no_entity ? "{server}: {text}" : "{actor}: {text}";
}

const char* phase_log(const Event& event) {
  const auto phase = static_cast<Phase>(event.value);
  if (phase != Phase::scoreboard) return phase == Phase::play ? "Phase: play" : "Phase: warm_up";
  return event.team == Team::spectator
             ? "Match_End: red {red_score} blue {blue_score}, a draw"
             : "Match_End: red {red_score} blue {blue_score}, {team} wins";
}

const char* phase_feed(const Event& event) {
  const auto phase = static_cast<Phase>(event.value);
  if (phase != Phase::scoreboard) return phase == Phase::play ? "The match has begun" : "Warm-up";
  return event.team == Team::spectator ? "The match is over: a draw"
                                       : "The match is over: {team} wins";
}

const char* kill_feed(const Event& event) {
  switch (static_cast<Hazard>(event.value)) {
    case Hazard::fall: return "{target} fell";
    case Hazard::slime: return "{target} melted in slime";
    case Hazard::lava: return "{target} burned in lava";
    case Hazard::crush: return "{target} was crushed";
    default: break;
  }
  const bool by_another = event.actor != no_entity && event.actor != event.target;
  return by_another ? "{actor} took down {target}" : "{target} went down";
}

// Only the packs that score are worth a line.
const char* pack_log(const Event& event) {
  return event.value > 0 ? "Health_Pack: {actor_id} {target_id}" : "";
}
const char* pack_feed(const Event& event) {
  return event.value > 0 ? "{actor} healed {target}" : "";
}

constexpr auto event_rows = [] {
  std::array<EventRow, count_of<EventType>> rows{};
  using enum Audience;
  using enum EventType;
  // clang-format off
  for (const EventRow& row : std::initializer_list<EventRow>{
      {joined, everyone, join_log, "{name} joined"},
      {left, everyone, leave_log, "{name} left"},
      {team_changed, everyone, "Team: {actor} to {team}"},
      {.type = chat, .audience = addressee, .log = chat_log, .feed = chat_feed, .has_text = true},
      {.type = announced, .audience = addressee, .log = announcement_log,
       .feed = announcement_feed, .has_text = true},
      {.type = team_chat, .audience = team, .log = "Say_Team: {actor}: {text}",
       .feed = "{actor} (to the team): {text}", .has_text = true},
      {phase_changed, everyone, phase_log, phase_feed},
      {.type = killed, .audience = everyone, .log = "Kill: {actor} killed {target}",
       .feed = kill_feed, .has_position = true, .has_weapon = true, .locates_target = true},
      {.type = grenade_exploded, .audience = everyone, .has_position = true, .has_weapon = true,
       .locates_target = true},
      {revived, everyone, "Revive: {actor} revived {target}", "{actor} revived {target}"},
      {.type = level_up, .audience = everyone,
       .log = "Level_Up: {actor} reached {skill} level {value}",
       .feed = "{actor} reached {skill} level {value}", .value_name = "level", .has_skill = true},
      {chicken_delivered, everyone, "Delivery: {actor} delivered {target} for {team}",
       "{actor} brought a chicken home"},
      {chicken_caught, everyone, "", "{fox} caught a chicken"},
      {chicken_lost, everyone, "Chicken_Lost: {target} lost to {actor}",
       "{fox} carried a chicken off to its den"},

      {.type = damaged, .audience = those_involved, .value_name = "health", .has_weapon = true},
      {.type = pack_taken, .audience = those_involved, .value_name = "health"},
      {pack_credited, those_involved, pack_log, pack_feed, "score"},
      {.type = xp_gained, .audience = those_involved, .value_name = "xp", .has_skill = true},
      {.type = item_taken, .audience = those_involved, .value_name = "amount",
       .has_position = true, .has_weapon = true},

      {.type = grenade_thrown, .audience = within_earshot, .has_position = true,
       .has_velocity = true, .has_weapon = true},
      {.type = pack_thrown, .audience = within_earshot, .has_position = true, .has_velocity = true},
      // A scenario's output has `ability` and `on_ground` for these.
      {.type = shot, .audience = within_earshot, .in_scenarios = false, .loudness = 1},
      {.type = jumped, .audience = within_earshot, .in_scenarios = false},
      {.type = landed, .audience = within_earshot, .in_scenarios = false},

      // Clients learn of these from snapshots and the scoreboard.
      {.type = spawned, .has_position = true},
      {.type = teleported, .has_position = true},
      {.type = scored, .value_name = "score"},
  }) {
    rows[index_of(row.type)] = row;
  }
  // clang-format on
  return rows;
}();

}  // namespace

const EventRow& row_of(EventType type) {
  assert(index_of(type) < event_rows.size());
  return event_rows[index_of(type)];
}

}  // namespace tallyho::game
