#include "server/net/replication/client_view.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "shared/util/prefetch.hpp"

namespace tallyho::net {
namespace {

/// A client earns one occlusion test in this many snapshots, however many enemies there are. An
/// enemy who misses out counts as in sight.
constexpr int snapshots_per_occlusion_test = 3;
constexpr int max_saved_occlusion_tests = 8;
/// A test must be able to save this many times the updates, or the rays cost more than the bytes.
constexpr unsigned min_saving = 4;
/// A snapshot is usually full before it has got further.
constexpr std::size_t max_prefetched = 320;

}  // namespace

void ClientView::write(const Replicas& replicas, const Viewer& viewer, const Interest& interest,
                       protocol::SnapshotWriter& out) {
  const std::span<const Replica> all = replicas.all();
  due_.resize(all.size(), pass_);
  known_.resize(all.size());
  // What was far may be near now, so nothing can wait for its turn.
  if (std::exchange(viewer_warps_, viewer.warps) != viewer.warps)
    std::fill(due_.begin(), due_.end(), pass_);
  for (const std::uint16_t index : replicas.urgent()) due_[index] = pass_;

  if (log_.newest() % snapshots_per_occlusion_test == 0)
    occlusion_tests_left_ = std::min(occlusion_tests_left_ + 1, max_saved_occlusion_tests);
  ++snapshots_in_pass_;
  for (; cursor_ < all.size(); ++cursor_) {
    if (static_cast<std::int16_t>(due_[cursor_] - pass_) > 0) continue;
    if (!out.has_room()) return;
    const Replica& replica = all[cursor_];
    if (replica.id < viewer.id_limit)
      send_update(replica, known_[cursor_], replica.id == viewer.slot, out);
    // Entities take their turns in rotation, so that each snapshot carries about as many.
    const unsigned interval = next_interval(replica, known_[cursor_], viewer, interest);
    due_[cursor_] = static_cast<Pass>(pass_ + interval - ((pass_ + cursor_) & (interval - 1)));
  }
  cursor_ = 0;
  ++pass_;
  snapshots_per_pass_ = std::bit_ceil(std::exchange(snapshots_in_pass_, 0));
}

void ClientView::prefetch() const {
  const std::size_t count = std::min(known_.size() - cursor_, max_prefetched);
  tallyho::prefetch(std::span(due_).subspan(cursor_, count));
  tallyho::prefetch(std::span(known_).subspan(cursor_, count));
}

unsigned ClientView::next_interval(const Replica& replica, Known& known, const Viewer& viewer,
                                   const Interest& interest) {
  const unsigned in_sight = interest.interval(viewer, replica);
  if (known.passes_until_test > in_sight) {
    known.passes_until_test = static_cast<std::uint16_t>(known.passes_until_test - in_sight);
    return in_sight;
  }
  // A test holds for a length of time, so for fewer passes when they are stretched.
  const unsigned hidden = interest.hidden_interval() / snapshots_per_pass_;
  if (occlusion_tests_left_ == 0 || hidden < min_saving * in_sight ||
      !Interest::could_hide(viewer, replica))
    return in_sight;
  --occlusion_tests_left_;
  if (interest.is_hidden(viewer, replica)) return hidden;
  // Being slow to notice that someone has gone out of sight costs only bytes.
  known.passes_until_test = static_cast<std::uint16_t>(8 * interest.hidden_interval());
  return in_sight;
}

void ClientView::send_update(const Replica& replica, Known& known, bool own,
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
