#include "shared/bot_ai/bot_controller.hpp"

#include "shared/input_script/input_script.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::client {
namespace {

constexpr int think_ms = 250;
/// Long enough to see the result over a slow link. A second `use` would put the chicken down.
constexpr int hands_busy_ms = 800;

constexpr float touch_distance = 48;
constexpr float toss_distance = 120;
/// A chaser that is this near stops closing in.
constexpr float duel_distance = 200;
constexpr float least_grenade_distance = 300;

// Of each thought. A perfect shot would leave nobody standing to herd.
constexpr float fire_chance = 0.28F;
constexpr float grenade_chance = 0.06F;
constexpr float new_roam_chance = 0.02F;
constexpr float max_aim_error = 0.12F;

void look_along(Vec3 direction, Input& input) {
  input.yaw = yaw_of(direction);
  input.pitch = pitch_of(direction);
}

void move_along(Vec3 direction, Input& input) {
  const Vec3 facing = direction_of(input.yaw);
  const Vec3 level = normalized(horizontal(direction));
  input.forward = to_axis(dot(level, facing));
  input.right = to_axis(dot(level, cross(facing, up)));
}

/// The middle of the floor of the team's nearest coop.
Vec3 home_of(const Senses& senses) {
  std::optional<Vec3> nearest;
  for (const auto& [team, box] : senses.coops) {
    const Vec3 floor{box.centre().x, box.centre().y, box.min.z};
    const Vec3 self = senses.self.position;
    if (team == senses.team && (!nearest || distance(self, floor) < distance(self, *nearest))) {
      nearest = floor;
    }
  }
  return nearest.value_or(senses.self.position);
}

}  // namespace

Mind::Mind(std::uint64_t seed, bool herder)
    : random_(seed), herder_(herder), route_(random_.next()) {}

Input Mind::decide(const Senses& senses, nav::NavQuery& query) {
  Input input{.yaw = senses.self.yaw};
  if (looks_round()) think(senses, query);
  ++now_;
  if (senses.self.life != Life::alive) return input;

  const Stride stride = route_.towards(goal(senses), senses, query);
  input.buttons = stride.buttons;
  if (stride.direction != Vec3{}) look_along(stride.direction, input);
  const bool steers_by_view = stride.direction.z != 0;
  const Entity* target = senses.find(target_);
  if (!steers_by_view && !use_hands(senses, input) && target != nullptr) {
    attack(senses, *target, input);
  }
  move_along(stride.direction, input);
  return input;
}

void Mind::think(const Senses& senses, const nav::NavQuery& query) {
  // The jitter keeps bots that joined together from all thinking on one tick.
  think_at_ = now_ + senses.settings.ticks(think_ms) + random_.below(3) - 1;
  errand_ = choose_errand(senses, herder_);
  target_ = choose_target(senses, herder_);
  firing_ = random_.chance(fire_chance);
  lobbing_ = senses.self.player_class == PlayerClass::soldier && random_.chance(grenade_chance);
  for (const int axis : {0, 1, 2})
    aim_error_[axis] = random_.between(-max_aim_error, max_aim_error);

  if (roam_to_ && distance(senses.self.position, *roam_to_) > duel_distance &&
      !random_.chance(new_roam_chance)) {
    return;
  }
  if (const auto here = query.locate(senses.self.position, touch_distance, touch_distance)) {
    roam_to_ = query.random_place(query.mesh().island_of(*here), random_).position;
  }
}

Vec3 Mind::goal(const Senses& senses) const {
  if (errand_.task == Task::deliver) return home_of(senses);
  const Entity* subject = senses.find(errand_.subject);
  const bool duelling = errand_.task == Task::chase && subject != nullptr &&
                        subject->id == target_ && senses.distance_to(*subject) < duel_distance;
  if (subject != nullptr && !duelling) return subject->pose.position;
  return roam_to_.value_or(senses.self.position);
}

bool Mind::use_hands(const Senses& senses, Input& input) {
  if (now_ < hands_free_at_) return false;
  const Entity* subject = senses.find(errand_.subject);
  const auto is_within = [&](float range) {
    return subject != nullptr && senses.distance_to(*subject) < range;
  };
  if (errand_.task == Task::let_go || (errand_.task == Task::fetch && is_within(touch_distance))) {
    input.buttons |= bit_of(Button::use);
  } else if (errand_.task == Task::revive && is_within(touch_distance)) {
    input.buttons |= bit_of(Button::revive);
  } else if (errand_.task == Task::heal && is_within(toss_distance)) {
    look_along(subject->pose.position - senses.self.position, input);
    input.buttons |= bit_of(Button::special);
  } else {
    return false;
  }
  hands_free_at_ = now_ + senses.settings.ticks(hands_busy_ms);
  return true;
}

void Mind::attack(const Senses& senses, const Entity& target, Input& input) {
  const Vec3 way = target.pose.position + up * aim_height - eye_of(senses.self, senses.settings);
  look_along(way + aim_error_ * length(way), input);
  if (firing_) input.buttons |= bit_of(Button::fire);
  if (lobbing_ && length(way) > least_grenade_distance)
    input.buttons |= senses.tap(Button::special);
}

}  // namespace tallyho::client
