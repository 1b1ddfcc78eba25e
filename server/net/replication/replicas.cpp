#include "server/net/replication/replicas.hpp"

namespace tallyho::net {

void Replicas::update(std::span<const Entity> entities) {
  urgent_.clear();
  seen_.assign(replicas_.size(), false);
  for (const Entity& entity : entities) update(place_of(entity.id), entity);
  for (std::size_t place = 0; place < replicas_.size(); ++place) {
    Replica& replica = replicas_[place];
    if (seen_[place] || !replica.exists) continue;
    replica.exists = false;
    ++replica.status_version;
    urgent_.push_back(static_cast<std::uint16_t>(place));
  }
}

std::uint16_t Replicas::place_of(EntityId id) {
  if (places_[id] == no_place) {
    places_[id] = static_cast<std::uint16_t>(replicas_.size());
    replicas_.push_back({.id = id});
    seen_.push_back(false);
  }
  return places_[id];
}

void Replicas::update(std::uint16_t place, const Entity& entity) {
  Replica& replica = replicas_[place];
  seen_[place] = true;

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
    urgent_.push_back(place);
  }
  replica.exists = true;
  replica.status = entity.status;
  ++replica.status_version;
}

}  // namespace tallyho::net
