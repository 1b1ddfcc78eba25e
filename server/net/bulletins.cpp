#include "server/net/bulletins.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::net {
namespace {

using protocol::Bulletin;

constexpr int bulletin_period_ms = 60;

enum class Audience : std::uint8_t { nobody, those_involved, team, everyone };

Audience audience_of(EventType type) {
  switch (type) {
    // Snapshots and the scoreboard show these.
    case EventType::ability:
    case EventType::teleported:
    case EventType::spawned:
    case EventType::scored:
    case EventType::class_changed:
    case EventType::grenade_thrown:
    case EventType::pack_thrown:
    case EventType::picked_up:
    case EventType::put_down: return Audience::nobody;
    case EventType::damaged:
    case EventType::pack_taken:
    case EventType::pack_credited:
    case EventType::xp_gained: return Audience::those_involved;
    case EventType::team_chat: return Audience::team;
    default: return Audience::everyone;
  }
}

template <typename Item>
std::vector<Item> page_of(const std::vector<Item>& items, std::size_t first) {
  return {items.begin() + std::min(first, items.size()),
          items.begin() + std::min(first + protocol::max_bulletin_items, items.size())};
}

/// As many messages as it takes; none for an empty bulletin.
std::vector<Bytes> encode_pages(const Bulletin& all) {
  const std::size_t longest = std::max({all.events.size(), all.standings.size(),
                                        all.departed.size(), all.status ? std::size_t{1} : 0});
  std::vector<Bytes> pages;
  for (std::size_t first = 0; first < longest; first += protocol::max_bulletin_items) {
    pages.push_back(protocol::encode_server_message(
        Bulletin{page_of(all.events, first), page_of(all.standings, first),
                 page_of(all.departed, first), all.status}));
  }
  return pages;
}

void send_pages(const Session& session, const std::vector<Bytes>& pages) {
  for (const Bytes& page : pages) session.link.send(protocol::Channel::bulletins, page);
}

}  // namespace

void Bulletins::publish(const game::Match& match, const Sessions& sessions) {
  for (const Event& event : match.events()) route(event, match, sessions);
  if (match.tick() % match.settings().sim.ticks(bulletin_period_ms) != 0) return;

  note_changes(match);
  const std::vector<Bytes> pages = encode_pages(std::exchange(news_, {}));
  std::vector<Bytes> scoreboard;
  for (const auto& session : sessions) {
    if (!session || match.player(session->slot) == nullptr) continue;
    if (!std::exchange(session->knows_scoreboard, true)) {
      if (scoreboard.empty()) scoreboard = encode_pages(whole_scoreboard());
      send_pages(*session, scoreboard);
    }
    send_pages(*session, pages);
    send_pages(*session, encode_pages({std::exchange(session->private_events, {})}));
  }
}

void Bulletins::route(const Event& event, const game::Match& match, const Sessions& sessions) {
  const auto tell = [&](EntityId id) {
    if (id < sessions.size() && sessions[id]) sessions[id]->private_events.push_back(event);
  };
  switch (audience_of(event.type)) {
    case Audience::nobody: break;
    case Audience::everyone: news_.events.push_back(event); break;
    case Audience::those_involved:
      tell(event.actor);
      if (event.target != event.actor) tell(event.target);
      break;
    case Audience::team:
      for (const game::Player& player : match.players()) {
        if (player.team() == event.team) tell(player.slot());
      }
      break;
  }
}

void Bulletins::note_changes(const game::Match& match) {
  for (const game::Player& player : match.players()) {
    if (player.slot() >= standings_.size()) standings_.resize(player.slot() + 1);
    if (standings_[player.slot()] == player.standing) continue;
    standings_[player.slot()] = player.standing;
    news_.standings.push_back(player.standing);
  }
  for (std::optional<Standing>& row : standings_) {
    if (!row || match.player(row->slot) != nullptr) continue;
    news_.departed.push_back(row->slot);
    row.reset();
  }
  const protocol::MatchStatus status{match.phase(), match.phase_end(), match.team_score(Team::red),
                                     match.team_score(Team::blue)};
  if (std::exchange(status_, status) != status) news_.status = status;
}

Bulletin Bulletins::whole_scoreboard() const {
  Bulletin all{.status = status_};
  for (const std::optional<Standing>& row : standings_) {
    if (row) all.standings.push_back(*row);
  }
  return all;
}

}  // namespace tallyho::net
