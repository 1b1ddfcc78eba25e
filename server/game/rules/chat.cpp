#include "server/game/rules/chat.hpp"

#include <algorithm>

#include "shared/util/unicode.hpp"

namespace tallyho::game {
namespace {

void emit_chat(MatchState& match, Event event, std::string_view text) {
  event.text = std::string(trim(plain_line(text, max_chat_bytes)));
  if (!event.text.empty()) match.emit(std::move(event));
}

}  // namespace

bool chat_from_player(MatchState& match, Player& speaker, std::string_view text, bool team_only) {
  const PlaySettings& settings = match.settings.match;
  const Tick interval = match.settings.sim.ticks(settings.chat_interval_ms);
  const Tick rested_at = std::max(speaker.chat_rested_at, match.tick) + interval;
  if (rested_at - match.tick > settings.chat_burst * interval) return false;
  speaker.chat_rested_at = rested_at;
  const EventType type = team_only ? EventType::team_chat : EventType::chat;
  emit_chat(match, {.type = type, .actor = speaker.slot(), .team = speaker.team()}, text);
  return true;
}

void chat_from_server(MatchState& match, std::string_view text) {
  emit_chat(match, {.type = EventType::chat}, text);
}

}  // namespace tallyho::game
