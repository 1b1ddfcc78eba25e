#include "server/runtime/event_log.hpp"

#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/game/event_table.hpp"

namespace tallyho::runtime {
namespace {

constexpr Rate refusal_lines{1, 10};
constexpr Seconds summary_period = 10;

/// `3 "ada"`, or what else the id stands for.
std::string who(EntityId id, const game::MatchView& match) {
  if (id == no_entity) return "the world";
  if (id >= first_object_id) return fmt::format("object {}", id);
  if (id >= first_fox_id)
    return fmt::format("{} {}", id >= first_chicken_id ? "chicken" : "fox", id);
  const game::Player* player = match.player(id);
  return player != nullptr ? fmt::format("{} {}", id, in_quotes(player->standing.name))
                           : std::to_string(id);
}

/// Those that the event has, under the names that the wire gives them.
LogFields fields_of(const Event& event, const game::MatchView& match) {
  const game::EventRow& row = game::row_of(event.type);
  const SimSettings& sim = match.settings().sim;
  LogFields fields{{"event", name_of(event.type)}, {"tick", event.tick}};
  const auto add_entity = [&](const std::string& key, EntityId id) {
    if (id == no_entity) return;
    fields[key] = id;
    if (id < max_slots && match.player(id) != nullptr)
      fields[key + "_name"] = match.player(id)->standing.name;
  };
  add_entity("actor", event.actor);
  add_entity("target", event.target);
  if (event.type == EventType::phase_changed) {
    fields["phase"] = name_of(static_cast<Phase>(event.value));
    fields["red_score"] = match.team_score(Team::red);
    fields["blue_score"] = match.team_score(Team::blue);
    if (event.team != Team::spectator) fields["winner"] = name_of(event.team);
    return fields;
  }
  if (event.team != Team::spectator ||
      row.log.pattern_for(event).find("{team}") != std::string::npos)
    fields["team"] = name_of(event.team);
  if (!event.text.empty()) fields[row.has_text ? "text" : "actor_name"] = event.text;
  if (!row.value_name.empty()) fields["value"] = event.value;
  if (row.has_weapon) fields["weapon"] = sim.weapons.name_of(event.weapon);
  if (row.has_skill) fields["skill"] = sim.skills.name_of(event.skill);
  return fields;
}

LogFields fields_of(const net::ConnectionEvent& event) {
  using enum net::ConnectionEvent::Kind;
  constexpr std::array names{"connect", "refused", "join_failed", "disconnect"};
  LogFields fields{{"event", names[index_of(event.kind)]}, {"address", to_string(event.address)}};
  if (event.kind != failed) fields["name"] = event.name;
  if (event.kind != admitted) fields["reason"] = name_of(event.reason);
  if (event.kind == admitted || event.kind == ended) {
    fields["slot"] = event.slot;
    fields["account"] = event.account;
  }
  return fields;
}

bool is_animal(EntityId id) { return id >= first_fox_id && id < first_object_id; }

}  // namespace

std::string describe_event(const Event& event, const game::MatchView& match) {
  const std::string_view pattern = game::row_of(event.type).log.pattern_for(event);
  if (pattern.empty()) return "";
  return fmt::format(fmt::runtime(pattern), fmt::arg("actor", who(event.actor, match)),
                     fmt::arg("target", who(event.target, match)),
                     fmt::arg("actor_id", event.actor), fmt::arg("target_id", event.target),
                     fmt::arg("team", name_of(event.team)), fmt::arg("value", event.value),
                     fmt::arg("text", in_quotes(event.text)),
                     fmt::arg("skill", match.settings().sim.skills[event.skill].shown_name()),
                     fmt::arg("red_score", match.team_score(Team::red)),
                     fmt::arg("blue_score", match.team_score(Team::blue)));
}

void EventLog::record(const game::MatchView& match, const net::NetServer& net, Seconds now) {
  for (const net::ConnectionEvent& event : net.connection_events()) record(event, now);
  for (const Event& event : match.events()) {
    // Foxes hunt on an empty server too, for months.
    if (is_animal(event.actor) && net.session_count() == 0) continue;
    const std::string line = describe_event(event, match);
    if (!line.empty()) log_.info(line, log_.has_fields() ? fields_of(event, match) : LogFields());
  }
  if (now < next_summary_) return;
  next_summary_ = now + summary_period;
  summarise(net.stats());
}

void EventLog::record(const net::ConnectionEvent& event, Seconds now) {
  const std::string name = in_quotes(event.name);
  const std::string address = to_string(event.address);
  const LogFields fields = log_.has_fields() ? fields_of(event) : LogFields();
  switch (event.kind) {
    case net::ConnectionEvent::Kind::admitted:
      return log_.info(fmt::format("Connect: {} {} from {} as {}", event.slot, name, address,
                                   in_quotes(event.account)),
                       fields);
    case net::ConnectionEvent::Kind::ended:
      return log_.info(
          fmt::format("Disconnect: {} {} ({})", event.slot, name, name_of(event.reason)), fields);
    case net::ConnectionEvent::Kind::refused:
      return log_refusal(
          fmt::format("Refused: {} from {} ({})", name, address, name_of(event.reason)), fields,
          now);
    case net::ConnectionEvent::Kind::failed:
      return log_refusal(fmt::format("Join_Failed: from {} ({})", address, name_of(event.reason)),
                         fields, now);
  }
}

void EventLog::log_refusal(std::string_view line, const LogFields& fields, Seconds now) {
  if (refusals_.allow(now, refusal_lines)) return log_.info(line, fields);
  ++unlogged_refusals_;
}

void EventLog::summarise(const net::NetStats& stats) {
  std::string counts;
  for (std::size_t why = 0; why < stats.rejected.size(); ++why) {
    const std::uint64_t count = stats.rejected[why] - summarised_.rejected[why];
    if (count > 0)
      counts += fmt::format(" {}={}", name_of(static_cast<net::Rejection>(why)), count);
  }
  summarised_ = stats;
  if (!counts.empty())
    log_.warn(fmt::format("packets dropped in the last {} s:{}", summary_period, counts));
  if (const std::uint64_t count = std::exchange(unlogged_refusals_, 0)) {
    log_.warn(fmt::format("{} more clients refused in the last {} s", count, summary_period));
  }
}

}  // namespace tallyho::runtime
