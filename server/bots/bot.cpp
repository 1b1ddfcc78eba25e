#include "server/bots/bot.hpp"

#include <algorithm>
#include <cassert>

#include "server/game/modes/farm/farm.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::bots {
namespace {

/// The cosine of half a field of view of 120 degrees.
constexpr float least_facing = 0.5F;
constexpr float footstep_range = 200;
constexpr float gunshot_range = 1500;

bool is_in_sight(const Entity& entity, const game::Player& self, const game::Match& match) {
  return match.world().in_sight(eye_of(self.state, match.settings().sim),
                                entity.pose.position + up * bot_ai::aim_height);
}

bool is_in_front(const Entity& entity, const game::Player& self) {
  const Vec3 way = horizontal(entity.pose.position - self.state.position);
  return dot(way, direction_of(self.state.yaw)) >= least_facing * length(way);
}

bool is_heard(const Entity& entity, const game::Player& self) {
  return distance(entity.pose.position, self.state.position) <
         (entity.pose.firing ? gunshot_range : footstep_range);
}

}  // namespace

game::UserCommand Bot::next_command(const game::Match& match, nav::Router& router) {
  const game::Player* self = match.player(slot_);
  assert(self != nullptr && self->is_in_world());
  noticed_.clear();
  if (self->is_alive())
    controller_.looks_round() ? look_round(*self, match) : keep_watch(*self, match);
  const bot_ai::Perception perception{.slot = slot_,
                                      .team = self->team(),
                                      .health = self->health,
                                      .self = self->state,
                                      .settings = match.settings().sim,
                                      .world = match.world(),
                                      .coops = game::coops_in_play(match),
                                      .entities = noticed_,
                                      .objective = self->goal};
  return {slot_, controller_.decide(perception, router)};
}

void Bot::look_round(const game::Player& self, const game::Match& match) {
  const auto watched = controller_.watched();
  for (const Entity& entity : match.entities()) {
    const bool is_enemy =
        entity.status.kind == EntityKind::player && entity.status.team != self.team();
    // A player keeps track of somebody whom they have turned away from for a moment.
    const bool is_minded = is_in_front(entity, self) || std::ranges::count(watched, entity.id) > 0;
    if (!is_enemy || is_heard(entity, self) || (is_minded && is_in_sight(entity, self, match))) {
      noticed_.push_back(entity);
    }
  }
}

/// A target is lost as soon as it goes behind cover.
void Bot::keep_watch(const game::Player& self, const game::Match& match) {
  const std::span<const Entity> entities = match.entities();
  for (const EntityId id : controller_.watched()) {
    const auto found = std::ranges::lower_bound(entities, id, {}, &Entity::id);
    if (found == entities.end() || found->id != id) continue;
    if (id != controller_.target() || is_in_sight(*found, self, match)) noticed_.push_back(*found);
  }
}

}  // namespace tallyho::bots
