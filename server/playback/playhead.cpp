#include "server/playback/playhead.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "server/playback/controls.hpp"
#include "server/record/verify.hpp"
#include "shared/util/error.hpp"

namespace tallyho::playback {
namespace {

/// A seek warps everything, so that no client interpolates across it. A seek back also undoes a few
/// real warps, which must not cancel this out.
constexpr int warps_per_seek = 101;

Contents run_through(record::Replay& replay) {
  Contents contents;
  while (replay.step()) {
    const game::Match& match = replay.match();
    if (contents.idle_ticks == contents.ticks && record::is_idle(match)) ++contents.idle_ticks;
    ++contents.ticks;
    if (match.players().empty()) continue;
    contents.slots_in_use = std::max(contents.slots_in_use, match.players().back().slot() + 1);
  }
  contents.verified = replay.result();
  if (contents.ticks > 0) return contents;
  throw InputError(contents.verified.differs
                       ? "its very first tick differs from what this build computes"
                       : "it ends before its first tick");
}

/// `share` of the way from the entity of that id in `earlier`, if that is the same one, on the same
/// path.
Pose pose_between(std::span<const Entity> earlier, const Entity& entity, float share) {
  const auto from = std::ranges::lower_bound(earlier, entity.id, {}, &Entity::id);
  Pose pose = entity.pose;
  if (from == earlier.end() || from->id != entity.id ||
      from->status.generation != entity.status.generation ||
      from->status.warps != entity.status.warps) {
    return pose;
  }
  pose.position = lerp(from->pose.position, pose.position, share);
  pose.yaw = blend_angle(from->pose.yaw, pose.yaw, share);
  pose.pitch = blend_angle(from->pose.pitch, pose.pitch, share);
  return pose;
}

}  // namespace

Playhead::Playhead(ByteView file) : replay_(file), contents_(run_through(replay_)) {
  replay_.restart();
  catch_up(0);
}

void Playhead::play() {
  if (at_end()) seek(0);
  paused_ = false;
}

void Playhead::pause() { paused_ = true; }

void Playhead::set_speed(double speed) {
  assert(speed >= min_speed && speed <= max_speed);
  speed_ = speed;
  // So that whole speeds show whole ticks.
  position_ = std::ceil(position_);
}

void Playhead::seek(Seconds seconds) {
  assert(std::isfinite(seconds));
  position_ =
      std::clamp(std::round(seconds * tick_rate()), 0.0, static_cast<double>(contents_.ticks));
  seeking_ = true;
}

void Playhead::advance() {
  if (!paused_ && !seeking_) {
    position_ = std::min(position_ + speed_, static_cast<double>(contents_.ticks));
  }
  paused_ = paused_ || at_end();
}

void Playhead::catch_up(Nanoseconds deadline) {
  frame_.events.clear();
  // Nothing is in the world before the first tick.
  const Tick wanted = std::max<Tick>(1, static_cast<Tick>(std::ceil(position_)));
  if (replay_.ticks() > wanted) replay_.restart();
  while (replay_.ticks() < wanted) {
    step(replay_.ticks() + 1 == wanted);
    if (clock_now() >= deadline) break;
  }
  if (replay_.ticks() < wanted) {
    if (seeking_) return;
    position_ = static_cast<double>(replay_.ticks());
  }
  if (std::exchange(seeking_, false)) extra_warps_ += warps_per_seek;
  make_frame();
}

void Playhead::step(bool is_last) {
  const game::Match& match = replay_.match();
  if (is_last) earlier_entities_.assign(match.entities().begin(), match.entities().end());
  [[maybe_unused]] const bool agrees = replay_.step();
  assert(agrees && "it did when it was verified");
  if (seeking_) return;
  frame_.events.insert(frame_.events.end(), match.events().begin(), match.events().end());
}

void Playhead::make_frame() {
  const game::Match& match = replay_.match();
  const std::optional<Tick> end = match.phase_end();
  frame_.phase = match.phase();
  frame_.ticks_left = end ? std::optional(std::max<Tick>(0, *end - match.tick())) : std::nullopt;
  for (const Team team : {Team::red, Team::blue}) {
    frame_.team_scores[index_of(team)] = match.team_score(team);
  }
  frame_.hud.assign(match.hud().begin(), match.hud().end());
  frame_.level_tick = match.level_tick();
  frame_.movers = match.movers();
  frame_.movers->place_all(frame_.level_tick, frame_.placed_movers);
  frame_.players.assign(match.players().begin(), match.players().end());
  for (game::Player& player : frame_.players) player.warps += extra_warps_;

  // Between two ticks, as in slow motion, things would otherwise move in jerks.
  const auto share = static_cast<float>(position_ - std::floor(position_));
  frame_.entities.assign(match.entities().begin(), match.entities().end());
  for (Entity& entity : frame_.entities) {
    if (share > 0) entity.pose = pose_between(earlier_entities_, entity, share);
    entity.status.warps += extra_warps_;
  }
}

}  // namespace tallyho::playback
