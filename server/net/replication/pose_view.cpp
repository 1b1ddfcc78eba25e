#include "server/net/replication/pose_view.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::net {

void PoseView::write(const Replicas& replicas, const SnapshotLog& log, const Viewer& viewer,
                     const ClientFog& fog, const Interest& interest,
                     protocol::SnapshotWriter& out) {
  const std::span<const Replica> all = replicas.all();
  due_.resize(all.size(), pass_);
  known_.resize(all.size());
  // What was far may be near now, so nothing can wait for its turn. Following somebody else is a
  // warp as well.
  const auto warps = static_cast<std::uint8_t>(viewer.viewpoint.warps + viewer.viewpoint.slot());
  if (std::exchange(viewer_warps_, warps) != warps) std::fill(due_.begin(), due_.end(), pass_);
  for (const std::uint16_t index : replicas.urgent()) due_[index] = pass_;
  shown_.make_room(all.size());
  for (std::size_t at = 0; at < shown_.word_count(); ++at) {
    const EntitySet::Word shown = fog.groups()[at].shown;
    EntitySet::for_each(std::exchange(shown_.word(at), shown) ^ shown, at,
                        [&](std::uint16_t index) {
                          due_[index] = pass_;
                          known_[index].status = {};
                        });
  }

  for (; cursor_ < all.size(); ++cursor_) {
    if (static_cast<std::int16_t>(due_[cursor_] - pass_) > 0) continue;
    if (!out.has_room()) return;
    const Replica& replica = all[cursor_];
    Known& known = known_[cursor_];
    const bool is_withheld = !shown_.contains(cursor_);
    if (!is_withheld) {
      send_update(replica, log, known, replica.id == viewer.slot, out);
    } else if (known.was_sent && !known.status.has_arrived(0, log)) {
      known.status.note_sent(0, log);
      out.add_removal(replica.id);
    }
    // Entities take their turns in rotation, so that each snapshot carries about as many.
    const unsigned interval = is_withheld ? interest.longest_interval()
                                          : interest.interval(viewer.eye, replica, log.is_lossy());
    due_[cursor_] = static_cast<Pass>(pass_ + interval - ((pass_ + cursor_) & (interval - 1)));
  }
  cursor_ = 0;
  ++pass_;
}

void PoseView::send_update(const Replica& replica, const SnapshotLog& log, Known& known, bool own,
                           protocol::SnapshotWriter& out) {
  if (!known.status.has_arrived(replica.status_version, log)) {
    known.status.note_sent(replica.status_version, log);
    known.was_sent = true;
    out.add_entity(replica.id, replica.pose, replica.status);
  } else if (own || known.pose.has_arrived(replica.pose_version, log)) {
    return;
  } else {
    out.add_move(replica.id, replica.pose, replica.status);
  }
  known.pose.note_sent(replica.pose_version, log);
}

}  // namespace tallyho::net
