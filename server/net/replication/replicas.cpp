#include "server/net/replication/replicas.hpp"

#include <cassert>
#include <utility>

namespace tallyho::net {
namespace {

/// The smaller of two rates, or none when they are opposed. It follows a slope but not a stair.
float minmod(float a, float b) { return a * b <= 0 ? 0 : std::abs(a) < std::abs(b) ? a : b; }

struct Rates {
  Vec3 velocity;
  bool falls = false;
};

/// From the mean velocities over the last interval, and over the one before.
Rates observed_rates(const Pose& pose, Vec3 mean, Vec3 earlier, float fall) {
  if (pose.on_ground) return {{mean.x, mean.y, minmod(mean.z, earlier.z)}};
  const bool falls = std::abs(earlier.z - mean.z - fall) < fall / 4;
  return {mean - up * (falls ? fall / 2 : 0), falls};
}

/// A player's own velocity is right at once after a collision, and when inputs come unevenly.
Rates player_rates(const Pose& pose, const PlayerState& state, const Rates& observed) {
  if (pose.vaulting || state.ground_mover != no_mover) return observed;
  if (pose.on_ground) return {horizontal(state.velocity) + up * observed.velocity.z};
  return {state.velocity, !pose.flying && state.medium == Medium::air};
}

}  // namespace

void Replicas::update(const game::MatchView& match) {
  const Tick ticks = std::max<Tick>(match.tick() - std::exchange(tick_, match.tick()), 1);
  elapsed_ = static_cast<float>(ticks) * match.settings().sim.tick_seconds();
  urgent_.clear();
  seen_.assign(replicas_.size(), false);
  for (const Entity& entity : match.entities()) update(index_for(entity.id), entity, match);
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
    motions_.emplace_back();
    seen_.push_back(false);
  }
  return indices_[id];
}

void Replicas::update(std::uint16_t index, const Entity& entity, const game::MatchView& match) {
  Replica& replica = replicas_[index];
  seen_[index] = true;
  const bool is_unbroken = replica.exists &&
                           entity.status.generation == replica.status.generation &&
                           entity.status.warps == replica.status.warps;
  if (!is_unbroken) urgent_.push_back(index);
  if (!replica.exists || entity.status != replica.status) ++replica.status_version;
  replica.exists = true;
  replica.status = entity.status;

  const Pose& pose = entity.pose;
  const Motion before = is_unbroken ? motions_[index] : Motion{pose.position, {}, pose.yaw};
  const Vec3 mean = (pose.position - before.position) / elapsed_;
  motions_[index] = {pose.position, mean, pose.yaw};
  Rates rates = observed_rates(pose, mean, before.mean_velocity,
                               match.arena()->sim.movement.gravity * elapsed_);
  // One who is held still, by a wall or a paused recording, may have any velocity.
  const bool is_held = is_unbroken && mean == Vec3{} && before.mean_velocity == Vec3{};
  if (entity.status.kind == EntityKind::player && !is_held)
    rates = player_rates(pose, match.player(entity.id)->state, rates);
  replica.velocity = rates.velocity;
  replica.trajectory = protocol::trajectory_of(
      pose, rates.velocity, static_cast<float>(wrap_angle(pose.yaw - before.yaw)) / elapsed_,
      rates.falls);

  protocol::PackedPose packed = protocol::pack(pose);
  protocol::PackedPose last = replica.pose;
  last.set_resting(false);
  packed.set_resting(packed == last);
  if (std::exchange(replica.pose, packed) != packed) ++replica.pose_version;
}

}  // namespace tallyho::net
