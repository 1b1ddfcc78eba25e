#include "shared/bot_ai/recovery.hpp"

#include <algorithm>

#include "shared/sim/movement/step.hpp"

namespace tallyho::bot_ai {
namespace {

constexpr Vec3 knee{0, 0, 24};
constexpr float max_depth = 1024;

}  // namespace

std::optional<nav::NavPoint> place_under(Vec3 point, const World& world,
                                         const nav::NavQuery& query) {
  constexpr float across = 40;
  if (const auto place = query.locate(point, 4, 20)) return place;
  // One who stands at the very edge of a floor has nothing under their middle.
  constexpr Box feet{{-14, -14, 0}, {14, 14, 1}};
  const Trace fall = world.sweep(feet, point + up, point - up * max_depth);
  const auto place = query.locate(fall.end, across, knee.z + 8);
  if (!place || !world.in_sight(fall.end + knee, place->position + knee, stops_movement))
    return std::nullopt;
  return place;
}

bool will_land_safely(const nav::Agent& agent, const nav::NavQuery& query) {
  constexpr float seconds = 0.25F;
  constexpr int segments = 12;
  const World& world = agent.world.world();
  const Box hull = hull_of(agent.state, agent.settings);
  const Vec3 pull = up * (agent.settings.movement.gravity * seconds);
  Vec3 position = agent.state.position;
  Vec3 velocity = agent.state.velocity;
  for (int segment = 0; segment < segments; ++segment) {
    const Trace trace =
        agent.world.sweep(hull, position, position + (velocity - pull / 2) * seconds);
    position = trace.end;
    velocity -= pull;
    const Medium medium = world.liquid_at(position + up);
    if (medium != Medium::air) return medium == Medium::water;
    if (!trace.hit()) continue;
    if (trace.normal.z >= agent.settings.movement.walkable_normal)
      return trace.mover != no_mover || query.locate(position, 40, 32).has_value();
    velocity -= trace.normal * std::min(0.0F, dot(velocity, trace.normal));
  }
  return false;
}

std::optional<nav::Link> improvise_link(const nav::NavPoint& to, const nav::Agent& agent) {
  const Vec3 from = agent.state.position;
  const auto height = nav::crossing_height(agent.world, hull_of(agent.state, agent.settings), from,
                                           to.position + up * 4);
  if (!height) return std::nullopt;
  const float slow_speed = std::max(agent.settings.movement.speed / 2, 1.0F);
  return nav::Link{.kind = agent.can_fly() ? nav::LinkKind::flight : nav::LinkKind::jump,
                   .start = {from},
                   .end = to,
                   .via = {from.x, from.y, *height},
                   .seconds = distance(from, to.position) / slow_speed};
}

std::optional<nav::Link> link_to_safety(const std::optional<nav::NavPoint>& goal,
                                        const nav::Agent& agent, nav::Router& router) {
  constexpr int directions = 8;
  const nav::NavQuery& query = router.query();
  const Vec3 from = agent.state.position;
  std::optional<nav::Link> best;
  float least_cost = std::numeric_limits<float>::max();
  for (const float reach : {96.0F, 256.0F, 640.0F}) {
    for (int i = 0; i < directions; ++i) {
      const Vec3 way = direction_of(wrap_angle(i * 4 * quarter_turn / directions));
      const auto border = query.locate(from + way * reach, reach, reach);
      if (!border) continue;
      // A little way in, where a hull has room.
      const Vec3 inward = normalized(horizontal(border->position - from));
      const auto link = improvise_link(query.slide(*border, border->position + inward * 16), agent);
      if (!link) continue;
      const float onward = goal ? router.route_length(link->end, *goal).value_or(world_extent) : 0;
      const float cost = distance(from, link->end.position) + onward / 2;
      if (cost >= least_cost) continue;
      least_cost = cost;
      best = link;
    }
    if (least_cost < world_extent / 2) break;
  }
  return best;
}

}  // namespace tallyho::bot_ai
