#include "server/net/client_view.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::net {

void ClientView::write(const Replicas& replicas, const Viewer& viewer, const Interest& interest,
                       protocol::SnapshotWriter& out) {
  const std::span<const Replica> all = replicas.all();
  due_.resize(all.size(), pass_);
  known_.resize(all.size());
  // What was far may be near now, so nothing can wait for its turn.
  if (std::exchange(viewer_warps_, viewer.warps) != viewer.warps)
    std::fill(due_.begin(), due_.end(), pass_);
  for (const std::uint16_t place : replicas.urgent()) due_[place] = pass_;

  for (; cursor_ < all.size(); ++cursor_) {
    if (static_cast<std::int16_t>(due_[cursor_] - pass_) > 0) continue;
    if (!out.has_room()) return;
    const Replica& replica = all[cursor_];
    send_news(replica, known_[cursor_], replica.id == viewer.slot, out);
    // Entities take their turns in rotation, so that each snapshot carries about as many.
    const unsigned interval = interest.interval(viewer, replica);
    due_[cursor_] = static_cast<Pass>(pass_ + interval - ((pass_ + cursor_) & (interval - 1)));
  }
  cursor_ = 0;
  ++pass_;
}

void ClientView::send_news(const Replica& replica, Known& known, bool own,
                           protocol::SnapshotWriter& out) {
  if (!known.status.has_arrived(replica.status_version, log_)) {
    known.status.note_sent(replica.status_version, log_);
    if (!replica.exists) return out.add_removal(replica.id);
    out.add_entity(replica.id, replica.pose, replica.status);
  } else if (!replica.exists || own || known.pose.has_arrived(replica.pose_version, log_)) {
    return;
  } else {
    out.add_move(replica.id, replica.pose, replica.status);
  }
  known.pose.note_sent(replica.pose_version, log_);
}

}  // namespace tallyho::net
