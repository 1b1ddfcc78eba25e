#include "server/net/replication/bulletins.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "protocol/codec/actions.hpp"
#include "server/game/event_table.hpp"

namespace tallyho::net {
namespace {

using game::Audience;
using protocol::Bulletin;
using protocol::Channel;

constexpr int ping_period_ms = 1000;

constexpr int bulletin_period_ms = 60;
/// In a crowd each bulletin has news for everybody, and so costs each a reliable message. The
/// period is as long again for each so many readers.
constexpr std::size_t crowd = 384;

/// Of each reader's bulletin. In a crowd there are both more actions and more readers, and a
/// bulletin that needs a second datagram costs twice as much.
std::size_t most_actions(std::size_t readers) {
  constexpr std::size_t for_all_readers = 8192;
  constexpr std::size_t least = 16;
  return std::clamp(for_all_readers / readers, least, protocol::max_bulletin_items);
}

/// A round trip wavers all the time, and everybody is told of each change.
bool is_notable_change(int told_ms, int now_ms) {
  return std::abs(now_ms - told_ms) > std::max(4, told_ms / 8);
}

template <typename Item>
std::span<const Item> take_page(std::span<const Item>& items) {
  const std::size_t count = std::min(items.size(), protocol::max_bulletin_items);
  return std::exchange(items, items.subspan(count)).first(count);
}

bool is_empty(const protocol::BulletinView& bulletin) {
  return bulletin.events.empty() && bulletin.standings.empty() && bulletin.departed.empty() &&
         !bulletin.status && bulletin.actions.empty() && bulletin.pings.empty() &&
         bulletin.hud.empty() && bulletin.hud_removed.empty();
}

/// A client that has yet to be sent the level's first snapshot is to know where nobody is.
bool withholds(const Session& reader, EntityId id, const Replicas& replicas) {
  return !reader.stream || reader.stream->fog.withholds(id, replicas);
}

bool gives_away_target(const Event& event, const Session& reader, const Replicas& replicas) {
  if (!game::row_of(event.type).locates_target) return false;
  // A projectile has gone by the time that its blast is told of.
  return withholds(reader, event.target, replicas) ||
         (withholds(reader, event.actor, replicas) &&
          !reader.stream->fog.last_showed(event.target, replicas));
}

/// A marker on one who is withheld says only roughly where they are.
std::optional<Box> rough_marker(const HudItem& item, const Session& reader,
                                const Replicas& replicas) {
  const auto index = item.kind == HudKind::marker ? replicas.index_of(item.entity) : std::nullopt;
  if (!index || !withholds(reader, item.entity, replicas)) return std::nullopt;
  return Box{}.moved(rough_position(protocol::position_of(replicas.all()[*index].pose)));
}

/// A snapshot takes actions for far less than a reliable message does. They then keep their order
/// only if no earlier bulletin is still on its way, and are lost with it.
bool can_leave_actions_to_snapshot(const Session& reader) {
  return reader.capabilities.takes_packed() && reader.link.peer().backlog_bytes() == 0 &&
         !reader.stream->log.is_lossy();
}

/// Calls `send` with as many messages as it takes; none for an empty bulletin.
template <typename Send>
void in_pages(protocol::BulletinWriter& writer, protocol::BulletinView rest,
              protocol::Capabilities reader, const Send& send) {
  while (!is_empty(rest)) {
    send(writer.encode({take_page(rest.events), take_page(rest.standings), take_page(rest.departed),
                        std::exchange(rest.status, std::nullopt), take_page(rest.actions),
                        take_page(rest.pings), take_page(rest.hud), take_page(rest.hud_removed)},
                       reader));
  }
}

}  // namespace

void Bulletins::publish(const game::MatchView& match, const Replicas& replicas,
                        const Sessions& sessions, bool snapshots_follow) {
  for (const Event& event : match.events()) route(event, match, sessions);
  const int period = match.settings().sim.ticks(bulletin_period_ms);
  if (turns_left_ == 0 && match.tick() % period == 0) {
    close_batch(match, sessions);
    turns_left_ = reader_count_ < crowd ? 1 : period * static_cast<int>(1 + reader_count_ / crowd);
  }
  if (turns_left_ == 0) return;

  // Those who are left are shared among the ticks that are.
  const int turns = turns_left_--;
  readers_.clear();
  int waiting = 0;
  for (const auto& session : sessions) {
    if (!session || !session->awaits_bulletin || waiting++ % turns != 0) continue;
    session->awaits_bulletin = false;
    readers_.push_back(session.get());
  }
  send_changes(match, replicas, snapshots_follow);
  for (Session* reader : readers_) {
    if (!match.hud().empty() || !reader->hud.empty()) send_hud(match, replicas, *reader);
  }
}

void Bulletins::close_batch(const game::MatchView& match, const Sessions& sessions) {
  readers_.clear();
  for (const auto& session : sessions) {
    if (session && session->joined) readers_.push_back(session.get());
  }
  note_changes(match);
  const SimSettings& sim = match.settings().sim;
  if (match.tick() >= pings_due_) {
    pings_due_ = match.tick() + sim.ticks(ping_period_ms);
    note_pings(sessions);
  }
  send_initial_state();

  for (Session* reader : readers_) {
    for (Event& notice : reader->notices) {
      notice.tick = match.tick();
      reader->private_events.push_back({gathering_.changes.events.size(), std::move(notice)});
    }
    reader->notices.clear();
    reader->closed_private_events = reader->private_events.size();
    reader->awaits_bulletin = true;
  }
  reader_count_ = readers_.size();

  std::swap(gathering_, closed_);
  gathering_.changes.events.clear();
  gathering_.changes.standings.clear();
  gathering_.changes.departed.clear();
  gathering_.changes.status.reset();
  gathering_.changes.pings.clear();
  gathering_.earshot.clear();
}

/// One that is far behind is sent only how things stand once it has caught up.
void Bulletins::send_hud(const game::MatchView& match, const Replicas& replicas, Session& reader) {
  if (!reader.plays_any_mode() || !reader.takes_game_messages()) return;
  const Standing& standing = match.player(reader.slot)->standing;
  Bulletin changes;
  auto sent = reader.hud.begin();
  for (const game::HudEntry& entry : match.hud()) {
    if (!entry.is_for(standing)) continue;
    for (; sent != reader.hud.end() && sent->id < entry.item.id; sent = reader.hud.erase(sent))
      changes.hud_removed.push_back(sent->id);
    const bool is_new = sent == reader.hud.end() || sent->id != entry.item.id;
    if (is_new) sent = reader.hud.emplace(sent);
    HudItem item = entry.item;
    item.box = rough_marker(item, reader, replicas).value_or(item.box);
    if (is_new || *sent != item) changes.hud.push_back(*sent = std::move(item));
    ++sent;
  }
  for (; sent != reader.hud.end(); sent = reader.hud.erase(sent))
    changes.hud_removed.push_back(sent->id);
  in_pages(writer_, view_of(changes), reader.capabilities,
           [&](ByteView page) { reader.link.send(Channel::bulletins, page); });
}

void Bulletins::send_initial_state() {
  if (std::ranges::all_of(readers_, &Session::knows_scoreboard)) return;
  const Bulletin scoreboard = whole_scoreboard();
  in_pages(writer_, view_of(scoreboard), {}, [&](ByteView page) {
    for (const Session* reader : readers_) {
      if (!reader->knows_scoreboard) reader->link.send(Channel::bulletins, page);
    }
  });
  for (Session* reader : readers_) reader->knows_scoreboard = true;
}

void Bulletins::send_changes(const game::MatchView& match, const Replicas& replicas,
                             bool snapshots_follow) {
  // Those who would all be sent the same bytes share one encoding.
  sharers_.clear();
  for (Session* reader : readers_) {
    const bool reads_all = closed_.changes.events.empty() ||
                           reader->capabilities.has(protocol::Capability::event_ticks);
    const bool has_own_events =
        !reads_all || reader->closed_private_events > 0 ||
        std::ranges::any_of(closed_.changes.events, [&](const Event& event) {
          return gives_away_target(event, *reader, replicas);
        });
    protocol::BulletinView own = view_of(closed_.changes);
    if (has_own_events) own.events = merge_events(*reader, replicas);
    const bool has_news = !is_empty(own);
    if (reader->stream && reader->capabilities.has(protocol::Capability::details)) {
      own.actions = closed_.earshot.heard_by(
          {reader->slot, viewpoint_of(*reader, match).state.position, reader->stream->fog},
          replicas, most_actions(reader_count_));
    }
    if (own.actions.empty() && !has_own_events) {
      sharers_.push_back(reader);
      continue;
    }
    if (!has_news && snapshots_follow && can_leave_actions_to_snapshot(*reader)) {
      protocol::pack_actions(own.actions, match.tick(), packed_actions_);
      reader->stream->actions.assign(packed_actions_.bytes().begin(),
                                     packed_actions_.bytes().end());
      continue;
    }
    in_pages(writer_, own, reader->capabilities,
             [&](ByteView page) { reader->link.send(Channel::bulletins, page); });
  }
  in_pages(writer_, view_of(closed_.changes), protocol::Capabilities::all(), [&](ByteView page) {
    for (const Session* reader : sharers_) reader->link.send(Channel::bulletins, page);
  });
}

/// Takes the reader's own events, and puts them among everybody's.
std::span<const Event> Bulletins::merge_events(Session& reader, const Replicas& replicas) {
  merged_.clear();
  auto next = closed_.changes.events.begin();
  const std::size_t count = std::exchange(reader.closed_private_events, 0);
  for (auto& [position, event] : std::span(reader.private_events).first(count)) {
    assert(position <= closed_.changes.events.size());
    const auto end = closed_.changes.events.begin() + static_cast<std::ptrdiff_t>(position);
    merged_.insert(merged_.end(), std::exchange(next, end), end);
    merged_.push_back(std::move(event));
  }
  merged_.insert(merged_.end(), next, closed_.changes.events.end());
  for (Event& event : merged_) {
    if (gives_away_target(event, reader, replicas)) event.position = rough_position(event.position);
  }
  reader.private_events.erase(reader.private_events.begin(),
                              reader.private_events.begin() + static_cast<std::ptrdiff_t>(count));
  return merged_;
}

void Bulletins::route(const Event& event, const game::MatchView& match, const Sessions& sessions) {
  const auto tell = [&](EntityId id) {
    if (id >= sessions.size() || !sessions[id] || !sessions[id]->joined) return;
    sessions[id]->private_events.push_back({gathering_.changes.events.size(), event});
  };
  // Clients forget the ping of whoever had the slot before, so it has to be sent anew.
  if (event.type == EventType::joined && event.actor < pings_.size()) pings_[event.actor] = 0;
  switch (game::row_of(event.type).audience) {
    case Audience::nobody: break;
    case Audience::addressee:
      if (event.target != no_entity) return tell(event.target);
      [[fallthrough]];
    case Audience::everyone: gathering_.changes.events.push_back(event); break;
    case Audience::within_earshot: gathering_.earshot.add(event, match); break;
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

void Bulletins::note_changes(const game::MatchView& match) {
  for (const game::Player& player : match.players()) {
    if (player.slot() >= standings_.size()) standings_.resize(player.slot() + 1);
    if (standings_[player.slot()] == player.standing) continue;
    standings_[player.slot()] = player.standing;
    gathering_.changes.standings.push_back(player.standing);
  }
  for (std::optional<Standing>& row : standings_) {
    if (!row || match.player(row->slot) != nullptr) continue;
    gathering_.changes.departed.push_back(row->slot);
    row.reset();
  }
  const protocol::MatchStatus status{match.phase(), match.phase_end(), match.team_score(Team::red),
                                     match.team_score(Team::blue)};
  if (std::exchange(status_, status) != status) gathering_.changes.status = status;
}

void Bulletins::note_pings(const Sessions& sessions) {
  pings_.resize(sessions.size());
  // One page at a time, and in turn, or a crowd would be told of little else.
  for (std::size_t tried = 0;
       tried < readers_.size() && gathering_.changes.pings.size() < protocol::max_bulletin_items;
       ++tried) {
    const Session* reader = readers_[next_pinged_++ % readers_.size()];
    const int round_trip_ms = std::min(reader->link.peer().round_trip().mean_ms, 65535);
    if (!is_notable_change(pings_[reader->slot], round_trip_ms)) continue;
    pings_[reader->slot] = static_cast<std::uint16_t>(round_trip_ms);
    gathering_.changes.pings.push_back({reader->slot, pings_[reader->slot]});
  }
}

Bulletin Bulletins::whole_scoreboard() const {
  Bulletin all{.status = status_};
  for (const std::optional<Standing>& row : standings_) {
    if (row) all.standings.push_back(*row);
  }
  for (std::size_t slot = 0; slot < pings_.size(); ++slot) {
    if (pings_[slot] > 0) all.pings.push_back({static_cast<Slot>(slot), pings_[slot]});
  }
  return all;
}

}  // namespace tallyho::net
