#include "server/net/replication/keyframes.hpp"

#include <cassert>
#include <numbers>
#include <utility>

namespace tallyho::net {
namespace {

/// In units. Up to the last, each is three steps of its level's precision.
constexpr std::array<float, detail_levels> tolerances{0, 0.75F, 1.5F, 3, 6, 12, 24, 48, 192};

// What each kind of mistake counts as, in units.
constexpr float flags_error = 4;
constexpr float health_error = 8;
constexpr float status_error = 64;
/// A turn counts as the way that a point this far from the entity's axis goes.
constexpr float turn_radius = 16;

/// However little has changed, it is put right after this long.
constexpr float refresh_seconds = 1.5F;
/// Even with no change, so that every age can be sent.
constexpr std::uint32_t longest_age = protocol::max_trajectory_age - max_tick_rate;

constexpr bool is_after(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>(a - b) > 0;
}

}  // namespace

DetailLevel level_within(float tolerance) {
  int level = 1;
  for (std::size_t next = 2; next < detail_levels; ++next)
    level += tolerances[next] <= tolerance ? 1 : 0;
  return static_cast<DetailLevel>(level);
}

void Keyframes::update(const Replicas& replicas, Tick tick,
                       const protocol::Kinematics& kinematics) {
  replicas_ = &replicas;
  kinematics_ = kinematics;
  tick_seconds_ = 1 / static_cast<float>(kinematics.tick_rate);
  tick_ = static_cast<std::uint32_t>(tick);
  ++updates_;

  const std::size_t count = replicas.all().size();
  settled_.make_room(count);
  news_.assign(settled_.word_count(), {});
  positions_.resize(count);
  chains_.resize(count);
  baselines_.resize(count);
  for (auto& level : encodings_) level.resize(count);
  words_.clear();
  words_.reserve(count * detail_levels * 8);

  for (const std::uint16_t index : replicas.urgent())
    EntitySet::set_bit(news_[index / EntitySet::word_bits].warped, index, true);
  for (std::size_t index = 0; index < count; ++index) {
    if (replicas.all()[index].exists) update(index, replicas.all()[index]);
  }
}

void Keyframes::update(std::size_t index, const Replica& replica) {
  note_changes(index, replica);
  Chains& chains = chains_[index];
  const bool has_warped = EntitySet::has_bit(news_[index / EntitySet::word_bits].warped, index);
  if (has_warped) chains.changed = chains.new_health = chains.new_status = tick_;
  bool is_settled = true;
  for (DetailLevel level = 0; level < detail_levels; ++level) {
    if (has_warped || is_due(chains, level, positions_[index]))
      add_keyframe(index, level, has_warped);
    is_settled = is_settled && !is_after(chains.changed, chains.newest[level].tick);
  }
  settled_.set(index, is_settled && replica.trajectory.is_still());
}

void Keyframes::note_changes(std::size_t index, const Replica& replica) {
  Chains& chains = chains_[index];
  positions_[index] = protocol::position_of(replica.pose);
  const protocol::Trajectory earlier = std::exchange(chains.last_seen, replica.trajectory);
  if (!replica.trajectory.is_still() || earlier != replica.trajectory) chains.changed = tick_;
  // An old tick would come round to seem new.
  for (std::uint32_t* tick : {&chains.changed, &chains.new_health, &chains.new_status})
    *tick = tick_ - std::min(tick_ - *tick, 2 * longest_age);
  if (chains.status == replica.status) return;

  Status before = std::exchange(chains.status, replica.status);
  EntitySet::set_bit(news_[index / EntitySet::word_bits].new_status, index, true);
  chains.changed = chains.new_health = tick_;
  // Going down or getting up matters more than a wound does.
  const bool is_wound =
      (std::exchange(before.health, replica.status.health) == 0) == (replica.status.health == 0);
  if (!is_wound || before != replica.status) chains.new_status = tick_;
}

bool Keyframes::is_due(const Chains& chains, DetailLevel level, Vec3 position) const {
  constexpr float units_per_angle_step = turn_radius * 2 * std::numbers::pi_v<float> / 65536;
  const auto& [then, tick] = chains.newest[level];
  if (!is_after(chains.changed, tick)) return tick_ - tick >= longest_age;
  const float seconds = static_cast<float>(tick_ - tick) * tick_seconds_;
  const protocol::Trajectory& now = chains.last_seen;
  const int turn = std::max(std::abs(wrap_angle(then.yaw_after(seconds) - now.yaw)),
                            std::abs(wrap_angle(then.pitch - now.pitch)));
  const float other_error = std::max({static_cast<float>(turn) * units_per_angle_step,
                                      then.flags != now.flags ? flags_error : 0,
                                      is_after(chains.new_health, tick) ? health_error : 0,
                                      is_after(chains.new_status, tick) ? status_error : 0});
  const float tolerance = tolerances[level];
  return seconds >= refresh_seconds || other_error >= tolerance ||
         length_squared(then.position_after(seconds, kinematics_.gravity) - position) >
             tolerance * tolerance;
}

void Keyframes::add_keyframe(std::size_t index, DetailLevel level, bool starts_chain) {
  Chains& chains = chains_[index];
  Keyframe& newest = chains.newest[level];
  const std::uint32_t age = tick_ - newest.tick;
  baselines_[index][level] = {
      newest.trajectory,
      starts_chain || age > protocol::max_trajectory_age ? 0 : static_cast<int>(age),
      is_after(chains.new_health, newest.tick), is_after(chains.new_status, newest.tick)};
  // One that is still may stay so for long, and is then right from any distance.
  const bool is_exact = level == 0 || chains.last_seen.is_still();
  newest = {
      is_exact ? chains.last_seen
               : protocol::rounded(chains.last_seen, std::min(level, protocol::coarsest_precision)),
      tick_};
  EntitySet::set_bit(news_[index / EntitySet::word_bits].keyed[level], index, true);
}

Keyframes::Encoding Keyframes::encode(std::size_t index, DetailLevel level, bool whole) {
  const Replica& replica = replicas_->all()[index];
  assert(replica.exists);
  const Keyframe& keyframe = chains_[index].newest[level];
  const Baseline& baseline = baselines_[index][level];
  protocol::TrajectoryUpdate update;
  if (whole || baseline.age == 0) {
    update = protocol::whole_update(keyframe.trajectory, replica.status);
  } else {
    update =
        protocol::update_from(baseline.trajectory, baseline.age, keyframe.trajectory, kinematics_);
    if (baseline.lacks_health) update.health = replica.status.health;
    if (baseline.lacks_status) update.status = replica.status;
  }
  const auto first_word = static_cast<std::uint32_t>(words_.size());
  return {updates_, first_word, static_cast<std::uint16_t>(protocol::encode_update(update, words_)),
          static_cast<std::uint16_t>(tick_ - keyframe.tick), replica.id};
}

}  // namespace tallyho::net
