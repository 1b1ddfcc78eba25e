#include "server/net/replication/actuator_replicas.hpp"

#include <cassert>

namespace tallyho::net {

void ActuatorReplicas::reset(const Movers& at_start) {
  replicas_.clear();
  for (const ActuatorState& state : at_start.states()) replicas_.push_back({state});
  revision_ = 0;
}

void ActuatorReplicas::update(const Movers& movers) {
  assert(movers.states().size() == replicas_.size());
  for (std::size_t id = 0; id < replicas_.size(); ++id) {
    Replica& replica = replicas_[id];
    if (replica.state == movers.states()[id]) continue;
    replica = {movers.states()[id], static_cast<Version>(replica.version + 1), true};
    ++revision_;
  }
}

bool ActuatorView::lacks(const ActuatorReplicas& replicas, std::size_t id, const SnapshotLog& log) {
  const ActuatorReplicas::Replica& replica = replicas.all()[id];
  return replica.has_changed && !known_[id].has_arrived(replica.version, log);
}

bool ActuatorView::fits(const ActuatorReplicas& replicas, const SnapshotLog& log) {
  if (settled_revision_ == replicas.revision()) return true;
  known_.resize(replicas.all().size());
  std::size_t lacking = 0;
  for (std::size_t id = 0; id < known_.size(); ++id) lacking += lacks(replicas, id, log) ? 1 : 0;
  if (lacking == 0) settled_revision_ = replicas.revision();
  return lacking <= protocol::max_actuator_updates;
}

void ActuatorView::write(const ActuatorReplicas& replicas, const SnapshotLog& log,
                         protocol::SnapshotWriter& out) {
  if (settled_revision_ == replicas.revision()) return;
  known_.resize(replicas.all().size());
  std::size_t room = protocol::max_actuator_updates;
  for (std::size_t tried = 0; tried < known_.size() && room > 0; ++tried) {
    cursor_ = (cursor_ + 1) % known_.size();
    if (!lacks(replicas, cursor_, log)) continue;
    const ActuatorReplicas::Replica& replica = replicas.all()[cursor_];
    out.add_actuator({static_cast<ActuatorId>(cursor_), replica.state});
    known_[cursor_].note_sent(replica.version, log);
    --room;
  }
}

}  // namespace tallyho::net
