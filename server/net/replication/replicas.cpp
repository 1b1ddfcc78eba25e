#include "server/net/replication/replicas.hpp"

#include <cassert>

namespace tallyho::net {

void Replicas::update(std::span<const Entity> entities) {
  urgent_.clear();
  seen_.assign(replicas_.size(), false);
  for (const Entity& entity : entities) update(index_for(entity.id), entity);
  for (std::size_t index = 0; index < replicas_.size(); ++index) {
    Replica& replica = replicas_[index];
    if (seen_[index] || !replica.exists) continue;
    replica.exists = false;
    ++replica.status_version;
    urgent_.push_back(static_cast<std::uint16_t>(index));
  }
}

std::uint16_t Replicas::index_for(EntityId id) {
  assert(id < entity_id_limit);
  if (indices_[id] == no_index) {
    indices_[id] = static_cast<std::uint16_t>(replicas_.size());
    replicas_.push_back({.id = id});
    seen_.push_back(false);
  }
  return indices_[id];
}

void Replicas::update(std::uint16_t index, const Entity& entity) {
  Replica& replica = replicas_[index];
  seen_[index] = true;

  protocol::PackedPose pose = protocol::pack(entity.pose);
  protocol::PackedPose before = replica.pose;
  before.set_resting(false);
  pose.set_resting(pose == before);
  if (pose != replica.pose) ++replica.pose_version;
  replica.stride = protocol::position_of(pose) - protocol::position_of(before);
  replica.pose = pose;

  if (replica.exists && entity.status == replica.status) return;
  if (!replica.exists || entity.status.generation != replica.status.generation ||
      entity.status.warps != replica.status.warps) {
    urgent_.push_back(index);
  }
  replica.exists = true;
  replica.status = entity.status;
  ++replica.status_version;
}

}  // namespace tallyho::net
