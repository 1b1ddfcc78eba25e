#include "client-stub/library/entity_tracks.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tallyho::client {
namespace {

/// Past the newest pose, an entity carries on for as long as the last two were apart.
constexpr double max_share = 2;

/// A trajectory is followed for this long past the newest snapshot, and for this long in all.
constexpr Seconds max_overrun = 0.1;
constexpr Seconds max_extrapolation = 4;

/// A miss of up to this many of a trajectory's steps has built up slowly, and so is mended slowly.
/// The rest of it came all at once, as on a stair.
constexpr float drift_steps = 4;

/// From 0, `length` before `end`, to 1.
float ramp(double time, Tick end, Tick length) {
  const double share = 1 + (time - static_cast<double>(end)) / static_cast<double>(length);
  return static_cast<float>(std::clamp(share, 0.0, 1.0));
}

Pose blend_pose(const Pose& from, const Pose& to, float share) {
  Pose pose = share < 0.5F ? from : to;
  pose.position = lerp(from.position, to.position, share);
  // A turn that is carried on overshoots far more than a run does.
  pose.yaw = blend_angle(from.yaw, to.yaw, std::min(share, 1.0F));
  pose.pitch = blend_angle(from.pitch, to.pitch, std::min(share, 1.0F));
  return pose;
}

}  // namespace

void Track::set_status(const Status& status) {
  if (status.generation != status_.generation || status.warps != status_.warps) count_ = 0;
  status_ = status;
}

void Track::add(Tick tick, const protocol::EntityUpdate& update) {
  if (update.status) set_status(*update.status);
  // One that was resting is taken to have set off as long ago as near entities come apart.
  const int wake_ticks = std::max(1, context_->delay_ticks * 2 / 3);
  if (count_ > 0 && newest().rests && tick - newest().tick > wake_ticks)
    push({tick - wake_ticks, newest().trajectory, true});
  if (count_ > 0 && tick <= newest().tick) return;
  push({tick, protocol::trajectory_of(protocol::unpack(update.pose), {}, 0, false),
        update.pose.resting()});
}

void Track::add(Tick snapshot_tick, const protocol::TrajectoryUpdate& update) {
  const Tick tick = snapshot_tick - update.age;
  const protocol::Trajectory* baseline =
      update.baseline_age > 0 ? find(tick - update.baseline_age, update.baseline_precision)
                              : nullptr;
  if (update.baseline_age > 0 && baseline == nullptr) return;
  const protocol::Trajectory trajectory =
      protocol::resolve_trajectory(update, baseline, context_->kinematics);
  if (update.status) set_status(*update.status);
  status_.health = update.health.value_or(status_.health);
  for (; count_ > 0 && newest().tick >= tick; --count_)
    newest_ = static_cast<std::uint8_t>((newest_ + 1) % samples_.size());
  push({tick, trajectory, trajectory.is_still()});
  has_trajectories_ = true;
}

const protocol::Trajectory* Track::find(Tick tick, protocol::Precision precision) const {
  for (std::size_t steps = 0; steps < count_; ++steps) {
    const Sample& sample = back(steps);
    if (sample.tick == tick && sample.trajectory.precision == precision) return &sample.trajectory;
  }
  return nullptr;
}

void Track::push(const Sample& sample) {
  newest_ = static_cast<std::uint8_t>((newest_ + samples_.size() - 1) % samples_.size());
  samples_[newest_] = sample;
  if (count_ < samples_.size()) ++count_;
}

std::size_t Track::steps_to(double time) const {
  assert(count_ > 0);
  std::size_t steps = 0;
  while (steps + 1 < count_ && static_cast<double>(back(steps).tick) > time) ++steps;
  return steps;
}

std::optional<Track::Segment> Track::segment_at(double time) const {
  if (count_ == 1 || (newest().rests && time >= static_cast<double>(newest().tick)))
    return std::nullopt;
  const std::size_t older = std::max<std::size_t>(steps_to(time), 1);
  const Sample& from = back(older);
  const Sample& to = back(older - 1);
  return Segment{
      from, to, (time - static_cast<double>(from.tick)) / static_cast<double>(to.tick - from.tick)};
}

Pose Track::interpolated_pose(double time) const {
  const auto segment = segment_at(time);
  if (!segment) return newest().trajectory.pose_after(0, 0);
  return blend_pose(segment->from.trajectory.pose_after(0, 0),
                    segment->to.trajectory.pose_after(0, 0),
                    static_cast<float>(std::clamp(segment->share, 0.0, max_share)));
}

float Track::seconds_since(const Sample& sample, double time) const {
  const double tick_rate = context_->kinematics.tick_rate;
  const double limit = static_cast<double>(context_->newest_tick) + max_overrun * tick_rate;
  const Seconds seconds = (std::min(time, limit) - static_cast<double>(sample.tick)) / tick_rate;
  return static_cast<float>(std::clamp(seconds, 0.0, max_extrapolation));
}

Pose Track::extrapolated_pose(double time) const {
  const float gravity = context_->kinematics.gravity;
  const std::size_t steps = steps_to(time);
  const Sample& from = back(steps);
  Pose pose = from.trajectory.pose_after(seconds_since(from, time), gravity);
  if (steps == 0) return pose;

  const Sample& to = back(steps - 1);
  const Pose next = to.trajectory.pose_after(0, gravity);
  const Pose missed =
      from.trajectory.pose_after(seconds_since(from, static_cast<double>(to.tick)), gravity);
  const Tick apart = to.tick - from.tick;
  const float sudden = ramp(time, to.tick, std::min<Tick>(apart, context_->snapshot_ticks));
  const float gradual = ramp(time, to.tick, std::min<Tick>(apart, context_->delay_ticks));
  const Vec3 miss = next.position - missed.position;
  const float drift = drift_steps * protocol::resolution_of(from.trajectory.precision);
  const float drift_share = drift / std::max(length(miss), drift);

  Pose shown = sudden < 0.5F ? pose : next;
  shown.position = pose.position + miss * (sudden + (gradual - sudden) * drift_share);
  shown.yaw = wrap_angle(pose.yaw + blend_angle(0, wrap_angle(next.yaw - missed.yaw), gradual));
  shown.pitch = blend_angle(pose.pitch, next.pitch, gradual);
  return shown;
}

Entity Track::at(double time) const {
  return {id_, status_, has_trajectories_ ? extrapolated_pose(time) : interpolated_pose(time)};
}

Vec3 Track::velocity_at(double time) const {
  if (has_trajectories_) {
    const Sample& from = back(steps_to(time));
    const float seconds = seconds_since(from, time);
    if (seconds == seconds_since(from, time + 0.5)) return {};
    return from.trajectory.velocity_after(seconds, context_->kinematics.gravity) /
           static_cast<float>(context_->kinematics.tick_rate);
  }
  const auto segment = segment_at(time);
  if (!segment || segment->share < 0 || segment->share > max_share) return {};
  return (segment->to.trajectory.position_after(0, 0) -
          segment->from.trajectory.position_after(0, 0)) /
         static_cast<float>(segment->to.tick - segment->from.tick);
}

void EntityTracks::apply(const protocol::Snapshot& snapshot, Tick tick) {
  const Tick gap = tick - std::exchange(context_.newest_tick, tick);
  if (snapshot.sequence - std::exchange(sequence_, snapshot.sequence) == 1)
    context_.snapshot_ticks = static_cast<int>(std::clamp<Tick>(gap, 1, max_tick_rate));
  if (snapshot.is_complete) context_.complete_tick = tick;
  for (const EntityId id : snapshot.removed) remove(id);
  for (const protocol::EntityUpdate& update : snapshot.updates) {
    if (Track* track = track_for(update.id, update.status)) track->add(tick, update);
  }
  for (const protocol::TrajectoryUpdate& update : snapshot.trajectories) {
    // A new track must not be left with no sample.
    Track* track = track_for(update.id, update.baseline_age > 0 ? std::nullopt : update.status);
    if (track != nullptr) track->add(tick, update);
  }
}

Track* EntityTracks::track_for(EntityId id, const std::optional<Status>& status) {
  if (indices_[id] == untracked) {
    if (!status) return nullptr;
    indices_[id] = static_cast<std::uint16_t>(tracks_.size());
    tracks_.emplace_back(id, *status, context_);
  }
  return &tracks_[indices_[id]];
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
