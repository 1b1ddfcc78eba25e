#include "client-stub/library/entity_tracks.hpp"

#include <algorithm>
#include <cassert>

namespace tallyho::client {
namespace {

/// Past the newest sample, an entity carries on for as long as the last two were apart.
constexpr double max_share = 2;

Pose blend_pose(const Pose& from, const Pose& to, float share) {
  Pose pose = share < 0.5F ? from : to;
  pose.position = lerp(from.position, to.position, share);
  // A turn that is carried on overshoots far more than a run does.
  pose.yaw = blend_angle(from.yaw, to.yaw, std::min(share, 1.0F));
  pose.pitch = blend_angle(from.pitch, to.pitch, std::min(share, 1.0F));
  return pose;
}

}  // namespace

void Track::add(Tick tick, const protocol::EntityUpdate& update, int wake_ticks) {
  if (update.status) {
    if (update.status->generation != status_.generation || update.status->warps != status_.warps)
      count_ = 0;
    status_ = *update.status;
  }
  if (count_ > 0 && newest().pose.resting() && tick - newest().tick > wake_ticks) {
    push({tick - wake_ticks, newest().pose});
  }
  if (count_ == 0 || tick > newest().tick) push({tick, update.pose});
}

void Track::push(const Sample& sample) {
  newest_ = static_cast<std::uint8_t>((newest_ + samples_.size() - 1) % samples_.size());
  samples_[newest_] = sample;
  if (count_ < samples_.size()) ++count_;
}

std::optional<Track::Segment> Track::segment_at(double time) const {
  assert(count_ > 0);
  if (count_ == 1 || (newest().pose.resting() && time >= static_cast<double>(newest().tick)))
    return std::nullopt;
  std::size_t older = 1;
  while (older + 1 < count_ && static_cast<double>(back(older).tick) > time) ++older;
  const Sample& from = back(older);
  const Sample& to = back(older - 1);
  return Segment{
      from, to, (time - static_cast<double>(from.tick)) / static_cast<double>(to.tick - from.tick)};
}

Entity Track::at(double time) const {
  const auto segment = segment_at(time);
  if (!segment) return {id_, status_, protocol::unpack(newest().pose)};
  return {id_, status_,
          blend_pose(protocol::unpack(segment->from.pose), protocol::unpack(segment->to.pose),
                     static_cast<float>(std::clamp(segment->share, 0.0, max_share)))};
}

Vec3 Track::velocity_at(double time) const {
  const auto segment = segment_at(time);
  if (!segment || segment->share < 0 || segment->share > max_share) return {};
  return (protocol::position_of(segment->to.pose) - protocol::position_of(segment->from.pose)) /
         static_cast<float>(segment->to.tick - segment->from.tick);
}

void EntityTracks::apply(const protocol::Snapshot& snapshot, Tick tick) {
  for (const EntityId id : snapshot.removed) remove(id);
  for (const protocol::EntityUpdate& update : snapshot.updates) {
    if (indices_[update.id] == untracked) {
      if (!update.status) continue;
      indices_[update.id] = static_cast<std::uint16_t>(tracks_.size());
      tracks_.emplace_back(update.id, *update.status);
    }
    tracks_[indices_[update.id]].add(tick, update, wake_ticks_);
  }
}

const Track* EntityTracks::find(EntityId id) const {
  return id < indices_.size() && indices_[id] != untracked ? &tracks_[indices_[id]] : nullptr;
}

void EntityTracks::remove(EntityId id) {
  const std::uint16_t index = indices_[id];
  if (index == untracked) return;
  tracks_[index] = tracks_.back();
  indices_[tracks_[index].id()] = index;
  tracks_.pop_back();
  indices_[id] = untracked;
}

}  // namespace tallyho::client
