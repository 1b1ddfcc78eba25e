#include "client-stub/tools/bots/interpolation.hpp"

#include <algorithm>

namespace tallyho::client {
namespace {

/// More than a step, a crouch or a few inputs run in one tick can add to what speed explains.
constexpr float shortest_warp = 64;

bool can_see(const Client& observer, Vec3 eye, const PositionHistory::Sample& player) {
  const Predictor& predictor = observer.world().predictor();
  std::vector<PlacedMover> movers;
  predictor.movers().place_all(predictor.tick_of(predictor.newest()), movers);
  const WorldView world(predictor.solids().world(), movers);
  return std::ranges::any_of(std::array{player.height - 1, player.height / 2, 1.0F}, [&](float z) {
    return world.in_sight(eye, player.position + up * z);
  });
}

}  // namespace

void PositionHistory::add(Tick tick, const PlayerState& state, const SimSettings& settings) {
  if (count_ == 0) {
    warped_at_ = tick;
  } else {
    const Sample& last = back(0);
    if (tick <= last.tick) return;
    const float travel =
        length(state.velocity) * static_cast<float>(tick - last.tick) * settings.tick_seconds();
    const bool spawned = state.life == Life::alive && last.life != Life::alive;
    if (spawned || distance(last.position, state.position) > travel + shortest_warp)
      warped_at_ = tick;
    shortest_gap_ = std::min(shortest_gap_, tick - last.tick);
  }
  steps_[count_++ % steps_.size()] = {tick, state.position, hull_of(state, settings).max.z,
                                      state.life};
}

bool PositionHistory::unbroken(double from, Tick to) const {
  return count_ > 0 && static_cast<double>(warped_at_) <= from && back(0).tick >= to;
}

std::optional<PositionHistory::Sample> PositionHistory::at(double time) const {
  for (std::size_t age = 1; age < std::min(count_, steps_.size()); ++age) {
    Sample step = back(age);
    if (static_cast<double>(step.tick) > time) continue;
    const Sample& next = back(age - 1);
    const Tick gap = next.tick - step.tick;
    const double share = (time - static_cast<double>(step.tick)) / static_cast<double>(gap);
    if (gap > shortest_gap_ || share > 1) return std::nullopt;
    step.position = lerp(step.position, next.position, static_cast<float>(share));
    return step;
  }
  return std::nullopt;
}

std::optional<Sighting> sighting_of(const Client& observer, Slot slot,
                                    const PositionHistory& truth) {
  const ClientWorld& world = observer.world();
  const double time = world.view_time();
  if (!truth.unbroken(time, world.tick())) return std::nullopt;
  const auto player = truth.at(time);
  if (!player || player->life == Life::spectating) return std::nullopt;
  const auto& standings = observer.scoreboard().standings;
  const auto own = standings.find(observer.slot());
  const auto other = standings.find(slot);
  const Vec3 eye = eye_of(observer.state(), observer.settings());
  Sighting sighting{.distance = distance(eye, player->position),
                    .is_enemy = own != standings.end() && other != standings.end() &&
                                own->second.team != other->second.team,
                    .is_in_sight = can_see(observer, eye, *player)};
  if (const Track* track = world.tracks().find(slot))
    sighting.error = distance(track->at(time).pose.position, player->position);
  return sighting;
}

}  // namespace tallyho::client
