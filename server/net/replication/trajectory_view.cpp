#include "server/net/replication/trajectory_view.hpp"

#include <bit>
#include <utility>

#include "shared/util/prefetch.hpp"

namespace tallyho::net {
namespace {

/// How wrong an entity at the viewer's feet may be, in units. At `net.near_distance` it is twice
/// that, which is a pixel or so on a wide screen.
constexpr float nearest_tolerance = 1.2F;
constexpr float hidden_tolerance_factor = 16;
/// A change of level costs a whole update, so one that is on the edge keeps the finer.
constexpr float hysteresis = 1.25F;
/// Each entity's level is chosen anew once in so many snapshots.
constexpr unsigned level_period = 16;

// The shares of its budget between which a client's crowding is left alone, and how fast that grows
// and shrinks outside them, for each second.
constexpr float high_load = 0.93F;
constexpr float low_load = 0.8F;
constexpr float crowding_growth = 0.7F;
constexpr float crowding_decay = 0.2F;
constexpr float most_crowding = 64;
/// With more clients than this it is the server's time that runs short, so all are crowded.
constexpr float least_crowd = 330;

/// A loss is made up in time on a shorter one.
constexpr int long_round_trip_ms = 80;
/// From here on, two copies are too often both lost.
constexpr float heavy_loss = 0.1F;

// About what an update takes, with its id.
constexpr std::size_t difference_bits = 64;
constexpr std::size_t whole_bits = 160;

}  // namespace

bool TrajectoryView::write(const Sources& from, std::size_t max_bits,
                           protocol::EntityListWriter& out) {
  groups_.resize(from.keyframes.news().size());
  levels_.resize(from.replicas.all().size());
  lists_.resize(groups_.size() * kept_lists);
  adapt(from);
  note_losses(from);

  // What was far may be near now, so nothing can wait for its turn.
  const std::pair viewpoint(from.viewer.viewpoint.slot(), from.viewer.viewpoint.warps);
  const Word turns = std::exchange(viewpoint_, viewpoint) != viewpoint
                         ? ~Word{0}
                         : EntitySet::turns(from.log.newest(), level_period);
  std::size_t bits = 0;
  for (std::size_t at = 0; at < groups_.size(); ++at) {
    lists_[list_index(at, from.log.newest())] = {};
    update_group(at, turns, from);
    const Group& group = groups_[at];
    bits += std::popcount(group.owed) * difference_bits +
            std::popcount(group.owed & group.off_chain) * (whole_bits - difference_bits);
  }

  // When they may not all fit, those that have gone or come are first, and then the nearest.
  if (bits > max_bits) {
    send([](const Group& group) { return ~group.present | (group.missing & group.in_view); }, from,
         max_bits, out);
    for (std::size_t level = 0; level < detail_levels; ++level)
      send([level](const Group& group) { return group.following[level]; }, from, max_bits, out);
  } else {
    send([](const Group&) { return ~Word{0}; }, from, max_bits, out);
  }
  was_complete_ = std::ranges::all_of(groups_, [](const Group& group) { return group.owed == 0; });
  return was_complete_;
}

void TrajectoryView::prefetch(Sequence sequence) const {
  constexpr std::size_t most_groups = 16;
  const std::size_t count = std::min(groups_.size(), most_groups);
  tallyho::prefetch(std::span(groups_).first(count));
  for (std::size_t at = 0; at < count; ++at) tallyho::prefetch(lists_[list_index(at, sequence)]);
  tallyho::prefetch(
      std::span(levels_).first(std::min(levels_.size(), count * EntitySet::word_bits)));
}

void TrajectoryView::adapt(const Sources& from) {
  float pace = 0;
  if (from.load < low_load) {
    pace = -crowding_decay;
  } else if (from.load > high_load || !was_complete_) {
    pace = crowding_growth;
  }
  const float excess = static_cast<float>(from.clients) / least_crowd;
  crowding_ = std::clamp(crowding_ * (1 + pace / static_cast<float>(from.snapshot_rate)),
                         std::max(excess * excess, 1.0F), most_crowding);
}

void TrajectoryView::note_losses(const Sources& from) {
  for (; unsettled_ != from.log.newest(); ++unsettled_) {
    const SnapshotLog::Fate fate = from.log.fate(unsettled_);
    if (fate == SnapshotLog::Fate::in_flight) return;
    if (fate == SnapshotLog::Fate::applied) continue;
    const bool is_kept = static_cast<Sequence>(from.log.newest() - unsettled_) <= kept_lists;
    const bool next_arrived =
        from.log.fate(static_cast<Sequence>(unsettled_ + 1)) == SnapshotLog::Fate::applied;
    for (std::size_t at = 0; at < groups_.size(); ++at) {
      const List& list = lists_[list_index(at, unsettled_)];
      const Word lost = is_kept ? list.first_copies & ~(next_arrived ? list.repeated : 0)
                                : EntitySet::first(levels_.size(), at);
      groups_[at].owed |= lost;
      groups_[at].off_chain |= lost;
    }
  }
}

void TrajectoryView::update_group(std::size_t at, Word turns, const Sources& from) {
  Group& group = groups_[at];
  const Keyframes::News& news = from.keyframes.news()[at];
  const Word shown = from.fog.groups()[at].shown;
  const Word in_view = from.fog.groups()[at].in_view;
  const Word came_into_view = in_view & ~std::exchange(group.in_view, in_view);
  const Word came_or_went = shown ^ std::exchange(group.present, shown);

  Word keyed = 0;
  for (std::size_t level = 0; level < detail_levels; ++level) {
    group.following[level] &= shown & ~news.warped;
    keyed |= group.following[level] & news.keyed[level];
  }
  // A client predicts where its own player is, and needs only its status.
  if (const auto own = from.replicas.index_of(from.viewer.slot);
      own && *own / EntitySet::word_bits == at) {
    EntitySet::set_bit(keyed, *own, EntitySet::has_bit(news.new_status & shown, *own));
    EntitySet::set_bit(group.off_chain, *own, true);
  }
  const Word repeated = group.repeated = std::exchange(group.unrepeated, 0);
  const Word fresh = came_or_went | (shown & news.warped);
  group.off_chain |= fresh | (keyed & (group.owed | repeated)) | (repeated & group.was_whole);
  group.owed |= fresh | keyed;
  group.missing |= fresh;
  group.too_fine &= shown & ~fresh;

  EntitySet::for_each(shown & (turns | fresh | came_into_view), at,
                      [&](std::uint16_t index) { choose_level(index, from); });
  EntitySet::for_each(group.too_fine, at, [&](std::uint16_t index) {
    if (EntitySet::has_bit(news.keyed[levels_[index].wanted], index))
      set_level(index, levels_[index].wanted);
  });
  plan_repeats(group, fresh & in_view, from);
  group.second_copies = repeated & ~group.owed;
  group.owed |= repeated;
  group.was_whole = group.off_chain;
}

/// Word of a loss takes a round trip, so on a lossy link each update goes again unasked. One who
/// came into view that late would be seen to pop in.
void TrajectoryView::plan_repeats(Group& group, Word appeared, const Sources& from) {
  const bool is_lossy = from.log.is_lossy();
  const bool is_slow = from.log.unanswered() * 1000 > long_round_trip_ms * from.snapshot_rate;
  Word four_times = is_lossy || is_slow ? appeared : 0;
  if (from.log.loss() > heavy_loss) four_times = group.owed;
  group.unrepeated =
      (is_lossy ? group.owed : 0) | four_times | group.four_times[0] | group.four_times[1];
  group.four_times = {four_times, group.four_times[0]};
}

void TrajectoryView::choose_level(std::uint16_t index, const Sources& from) {
  Group& group = groups_[index / EntitySet::word_bits];
  Levels& levels = levels_[index];
  const float range = length_squared(from.keyframes.position(index) - from.viewer.eye) *
                      (1 / (from.near_distance * from.near_distance));
  const float tolerance = nearest_tolerance * crowding_ * (1 + range) *
                          (EntitySet::has_bit(group.in_view, index) ? 1 : hidden_tolerance_factor);
  const bool has_level = EntitySet::has_bit(group.following[levels.present], index);
  // A spectator sees through the eyes of the one that it follows.
  const bool is_viewpoint = from.replicas.index_of(viewpoint_.first) == index;
  const DetailLevel level = is_viewpoint ? 0 : level_within(tolerance);
  if (has_level && level >= levels.present) {
    levels.wanted = level > levels.present ? level_within(tolerance / hysteresis) : level;
    return EntitySet::set_bit(group.too_fine, index, levels.wanted > levels.present);
  }
  const bool was_owed = EntitySet::has_bit(group.owed, index);
  set_level(index, level);
  if (has_level && from.keyframes.is_settled(index))
    EntitySet::set_bit(group.owed, index, was_owed);
}

void TrajectoryView::set_level(std::uint16_t index, DetailLevel level) {
  Group& group = groups_[index / EntitySet::word_bits];
  EntitySet::set_bit(group.following[levels_[index].present], index, false);
  EntitySet::set_bit(group.following[level], index, true);
  EntitySet::set_bit(group.too_fine, index, false);
  EntitySet::set_bit(group.owed, index, true);
  EntitySet::set_bit(group.off_chain, index, true);
  levels_[index] = {level, level};
}

void TrajectoryView::send(const auto& choose, const Sources& from, std::size_t max_bits,
                          protocol::EntityListWriter& out) {
  const Sequence sequence = from.log.newest();
  for (std::size_t at = 0; at < groups_.size() && out.bits() < max_bits; ++at) {
    Group& group = groups_[at];
    Word sent = 0;
    EntitySet::for_each(group.owed & choose(group), at, [&](std::uint16_t index) {
      if (out.bits() >= max_bits) return;
      EntitySet::set_bit(sent, index, true);
      if (!EntitySet::has_bit(group.present, index))
        return out.add_removal(from.replicas.all()[index].id);
      from.keyframes.write(index, levels_[index].present,
                           EntitySet::has_bit(group.off_chain, index), out);
    });
    group.owed &= ~sent;
    group.off_chain &= ~sent;
    group.missing &= ~sent;
    lists_[list_index(at, sequence)].first_copies |= sent & ~group.second_copies;
    if (group.repeated != 0)
      lists_[list_index(at, static_cast<Sequence>(sequence - 1))].repeated |= sent & group.repeated;
  }
}

}  // namespace tallyho::net
