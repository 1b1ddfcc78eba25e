#include "shared/bot_ai/bot_controller.hpp"

#include <utility>

#include "shared/input_script/input_script.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::bot_ai {
namespace {

constexpr int think_ms = 250;
/// Long enough to see the result over a slow link. A second `use` would put the chicken down.
constexpr int hands_busy_ms = 800;

constexpr float touch_distance = 48;
constexpr float toss_distance = 120;
/// A chaser that is this near stops closing in.
constexpr float duel_distance = 200;
constexpr float least_grenade_distance = 300;

/// Of each decision.
constexpr float new_roam_chance = 0.02F;
/// A view that is this near to where it is turning is worth a shot.
constexpr int on_target_steps = quarter_turn / 9;

Angle turned(Angle from, Angle to, int max_steps) {
  return wrap_angle(from + std::clamp<int>(wrap_angle(to - from), -max_steps, max_steps));
}

void move_along(Vec3 direction, Input& input) {
  const Vec3 facing = direction_of(input.yaw);
  const Vec3 level = normalized(horizontal(direction));
  input.forward = to_axis(dot(level, facing));
  input.right = to_axis(dot(level, cross(facing, up)));
}

/// The middle of the floor of the team's nearest coop.
Vec3 home_of(const Perception& perception) {
  std::optional<Vec3> nearest;
  for (const auto& [team, box, placed] : perception.coops) {
    const Vec3 floor{box.centre().x, box.centre().y, box.min.z};
    const Vec3 self = perception.self.position;
    if (team == perception.team && (!nearest || distance(self, floor) < distance(self, *nearest))) {
      nearest = floor;
    }
  }
  return nearest.value_or(perception.self.position);
}

}  // namespace

BotController::BotController(std::uint64_t seed, bool herder, const Skill& skill)
    : random_(seed), herder_(herder), skill_(skill), follower_(random_.next()) {}

Input BotController::decide(const Perception& perception, nav::NavQuery& query) {
  Input input{.yaw = perception.self.yaw};
  if (looks_round()) think(perception, query);
  ++now_;
  if (perception.self.life != Life::alive) return input;

  const Steering steering = follower_.towards(goal(perception), perception, query);
  input.buttons = steering.buttons;
  if (steering.direction != Vec3{}) look_along(steering.direction, perception, input);
  const bool steers_by_view = steering.direction.z != 0;
  const Entity* target = perception.find(target_);
  if (!steers_by_view && !use_hands(perception, input) && target != nullptr) {
    attack(perception, *target, input);
  }
  move_along(steering.direction, input);
  return input;
}

void BotController::think(const Perception& perception, const nav::NavQuery& query) {
  // The jitter keeps bots that joined together from all thinking on one tick.
  think_at_ = now_ + perception.settings.ticks(think_ms) + random_.below(3) - 1;
  goal_ = choose_goal(perception, herder_ && now_ >= herds_at_);
  if (goal_.task == Task::deliver)
    herds_at_ = now_ + perception.settings.ticks(skill_.herding_pause_ms);
  const EntityId last_target =
      std::exchange(target_, choose_target(perception, herder_, skill_.shooting_range));
  if (target_ != last_target && target_ != no_entity) {
    reacts_at_ = now_ + perception.settings.ticks(skill_.reaction_ms);
    tracked_ = perception.find(target_)->pose.position;
  }
  firing_ = random_.chance(skill_.fire_chance);
  lobbing_ =
      perception.self.player_class == PlayerClass::soldier && random_.chance(skill_.grenade_chance);
  for (const int axis : {0, 1, 2})
    aim_error_[axis] = random_.between(-skill_.max_aim_error, skill_.max_aim_error);

  if (roam_to_ && distance(perception.self.position, *roam_to_) > duel_distance &&
      !random_.chance(new_roam_chance)) {
    return;
  }
  if (const auto here = query.locate(perception.self.position, touch_distance, touch_distance)) {
    roam_to_ = query.random_place(query.mesh().island_of(*here), random_).position;
  }
}

Vec3 BotController::goal(const Perception& perception) const {
  if (goal_.task == Task::deliver) return home_of(perception);
  const Entity* subject = perception.find(goal_.subject);
  if (goal_.task == Task::heal && subject != nullptr) {
    const Vec3 back = normalized(horizontal(perception.self.position - subject->pose.position));
    return subject->pose.position + back * skill_.toss_stand_off;
  }
  const bool duelling = goal_.task == Task::chase && subject != nullptr && subject->id == target_ &&
                        perception.distance_to(*subject) < duel_distance;
  if (subject != nullptr && !duelling) return subject->pose.position;
  return roam_to_.value_or(perception.self.position);
}

bool BotController::use_hands(const Perception& perception, Input& input) {
  if (now_ < hands_free_at_) return false;
  const Entity* subject = perception.find(goal_.subject);
  const auto is_within = [&](float range) {
    return subject != nullptr && perception.distance_to(*subject) < range;
  };
  if (goal_.task == Task::let_go || (goal_.task == Task::fetch && is_within(touch_distance))) {
    input.buttons |= bit_of(Button::use);
  } else if (goal_.task == Task::revive && is_within(touch_distance)) {
    input.buttons |= bit_of(Button::revive);
  } else if (goal_.task == Task::heal && is_within(toss_distance)) {
    if (!look_along(subject->pose.position - perception.self.position, perception, input))
      return true;
    input.buttons |= bit_of(Button::special);
  } else {
    return false;
  }
  hands_free_at_ = now_ + perception.settings.ticks(hands_busy_ms);
  return true;
}

void BotController::attack(const Perception& perception, const Entity& target, Input& input) {
  const auto lag_ticks =
      static_cast<float>(skill_.aim_lag_ms * perception.settings.tick_rate) / 1000;
  tracked_ =
      target.pose.position + (tracked_ - target.pose.position) * (lag_ticks / (lag_ticks + 1));
  if (now_ < reacts_at_) return;
  const Vec3 way = tracked_ + up * aim_height - eye_of(perception.self, perception.settings);
  if (!look_along(way + aim_error_ * length(way), perception, input)) return;
  if (firing_) input.buttons |= bit_of(Button::fire);
  if (lobbing_ && length(way) > least_grenade_distance)
    input.buttons |= perception.tap(Button::special);
}

bool BotController::look_along(Vec3 direction, const Perception& perception, Input& input) const {
  const int max_steps =
      skill_.turn_rate
          ? from_degrees(*skill_.turn_rate / static_cast<float>(perception.settings.tick_rate))
          : 2 * quarter_turn;
  const Angle yaw = yaw_of(direction);
  input.yaw = turned(perception.self.yaw, yaw, max_steps);
  input.pitch = turned(perception.self.pitch, pitch_of(direction), max_steps);
  return std::abs(wrap_angle(yaw - input.yaw)) <= on_target_steps;
}

}  // namespace tallyho::bot_ai
