#include "shared/bot_ai/bot_controller.hpp"

#include <utility>

#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/weapons/weapons.hpp"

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
/// At which it expects its next enemy.
constexpr float usual_range = 400;

/// Of each decision.
constexpr float new_roam_chance = 0.02F;
/// A view that is this near to where it is turning is worth a shot.
constexpr int on_target_steps = quarter_turn / 9;

/// A bot that has stayed this near to one spot for this long goes elsewhere for a while.
constexpr float linger_distance = 200;
constexpr int linger_ms = 4000;
constexpr int break_away_ms = 2000;
constexpr int retry_ms = 8000;
constexpr std::size_t max_given_up = 8;

constexpr int roam_draws = 6;
constexpr float least_roam_distance = 500;

/// The middle of the floor of the team's nearest coop.
Vec3 home_of(const Perception& perception) {
  std::optional<Vec3> nearest;
  for (const Coop& coop : perception.coops) {
    const Box& box = coop.bounds;
    const Vec3 floor{box.centre().x, box.centre().y, box.min.z};
    const Vec3 self = perception.self.position;
    if (coop.team == perception.team &&
        (!nearest || distance(self, floor) < distance(self, *nearest))) {
      nearest = floor;
    }
  }
  return nearest.value_or(perception.self.position);
}

/// The button that fires the weapon in hand, on the ticks when it should be down.
Buttons trigger_of(const Perception& perception) {
  const SimSettings& settings = perception.settings;
  const Button button = settings.abilities[Ability::rifle].button;
  const bool repeats = settings.weapons[weapon_in_hand(perception.self, settings)].repeat;
  return repeats ? bit_of(button) : perception.tap(button);
}

}  // namespace

BotController::BotController(std::uint64_t seed, bool herder, const Skill& skill)
    : random_(seed), herder_(herder), skill_(skill), follower_(random_.next()) {}

Input BotController::decide(const Perception& perception, nav::Router& router) {
  Input input{.yaw = perception.self.yaw};
  if (looks_round()) think(perception, router);
  ++now_;
  if (perception.self.life != Life::alive) {
    follower_.forget_traversal();
    follower_.forget_route();
    lingers_since_ = now_;
    return input;
  }

  const nav::Steering steering = follower_.towards(goal(perception), perception, router);
  input.buttons = steering.buttons;
  if (weapon_ != weapon_in_hand(perception.self, perception.settings) &&
      carries(perception.self, weapon_, perception.settings)) {
    input.buttons |= perception.tap(Button::next_weapon);
  }
  if (steering.view || steering.direction != Vec3{})
    look_along(steering.view.value_or(steering.direction), perception, input);
  if (!steering.view && !use_hands(perception, input)) {
    if (const Entity* target = perception.find(target_)) {
      attack(perception, *target, input);
    } else if (const auto spot = follower_.switch_to_shoot(perception)) {
      if (look_along(*spot - eye_of(perception.self, perception.settings), perception, input))
        input.buttons |= trigger_of(perception);
    }
  }
  nav::move_along(steering.direction, perception.agent(), input);
  return input;
}

void BotController::think(const Perception& perception, const nav::Router& router) {
  // The jitter keeps bots that joined together from all thinking on one tick.
  think_at_ = now_ + perception.settings.ticks(think_ms) + random_.below(3) - 1;
  check_headway(perception);
  const Goal last_goal = std::exchange(
      goal_, now_ < roams_until_
                 ? Goal{}
                 : choose_goal(perception, herder_ && now_ >= herds_at_, goal_, given_up_));
  if (goal_ != last_goal) follower_.forget_route();
  // Should it lose its quarry, it goes on to where that last was.
  if (goal_.task == Task::chase) {
    const Entity& quarry = *perception.find(goal_.subject);
    if (quarry.id != target_ || perception.distance_to(quarry) > 2 * duel_distance)
      roam_to_ = quarry.pose.position;
  }
  if (goal_.task == Task::deliver)
    herds_at_ = now_ + perception.settings.ticks(skill_.herding_pause_ms);
  const EntityId last_target =
      std::exchange(target_, choose_target(perception, herder_, skill_.shooting_range));
  if (target_ != last_target && target_ != no_entity) {
    reacts_at_ = now_ + perception.settings.ticks(skill_.reaction_ms);
    tracked_ = perception.find(target_)->pose.position;
  }
  firing_ = random_.chance(skill_.fire_chance);
  lobbing_ = has_ability(perception.self, Ability::grenade, perception.settings) &&
             random_.chance(skill_.grenade_chance);
  const Entity* target = perception.find(target_);
  weapon_ =
      choose_weapon(perception, target != nullptr ? perception.distance_to(*target) : usual_range);
  for (const int axis : {0, 1, 2})
    aim_error_[axis] = random_.between(-skill_.max_aim_error, skill_.max_aim_error);
  if (!roam_to_ || distance(perception.self.position, *roam_to_) < 2 * touch_distance ||
      random_.chance(new_roam_chance)) {
    choose_roam(perception, router);
  }
}

void BotController::check_headway(const Perception& perception) {
  if (now_ >= retries_at_ && !given_up_.empty()) {
    given_up_.erase(given_up_.begin());
    retries_at_ = now_ + perception.settings.ticks(retry_ms);
  }
  const bool is_at_objective =
      goal_.task == Task::objective && perception.objective &&
      distance(perception.self.position, *perception.objective) < touch_distance;
  if (is_at_objective || distance(perception.self.position, lingers_at_) > linger_distance) {
    lingers_at_ = perception.self.position;
    lingers_since_ = now_;
  }
  const bool lingers = now_ - lingers_since_ > perception.settings.ticks(linger_ms);
  if (!lingers && !follower_.is_cut_off()) return;
  if (lingers) {
    lingers_since_ = now_ - perception.settings.ticks(linger_ms - break_away_ms);
    roams_until_ = now_ + perception.settings.ticks(break_away_ms);
    if (perception.self.on_ground) follower_.forget_traversal();
  }
  if (lingers || goal_.task == Task::roam) {
    roam_to_.reset();
    follower_.forget_route();
  }
  if (goal_.subject == no_entity) return;
  if (given_up_.empty()) retries_at_ = now_ + perception.settings.ticks(retry_ms);
  if (given_up_.size() == max_given_up) given_up_.erase(given_up_.begin());
  given_up_.push_back(goal_.subject);
}

/// Some way off, on its own island if that has room.
void BotController::choose_roam(const Perception& perception, const nav::Router& router) {
  const nav::NavQuery& query = router.query();
  const Vec3 self = perception.self.position;
  if (const auto here = query.locate(self, touch_distance, touch_distance)) {
    for (int draw = 0; draw < roam_draws; ++draw) {
      roam_to_ = query.random_place(query.mesh().island_of(*here), random_).position;
      if (distance(self, *roam_to_) > least_roam_distance) return;
    }
  }
  for (int draw = 0; draw < roam_draws && !perception.coops.empty(); ++draw) {
    const Vec3 coop = perception.coops[random_.below(perception.coops.size())].bounds.centre();
    if (distance(self, coop) > least_roam_distance) roam_to_ = coop;
  }
}

Vec3 BotController::goal(const Perception& perception) const {
  if (goal_.task == Task::deliver) return home_of(perception);
  if (goal_.task == Task::objective && perception.objective) return *perception.objective;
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
  if (firing_) input.buttons |= trigger_of(perception);
  if (lobbing_ && length(way) > least_grenade_distance)
    input.buttons |= perception.tap(Button::special);
}

bool BotController::look_along(Vec3 direction, const Perception& perception, Input& input) const {
  const int max_steps =
      skill_.turn_rate
          ? from_degrees(*skill_.turn_rate / static_cast<float>(perception.settings.tick_rate))
          : 2 * quarter_turn;
  nav::look_along(direction, perception.self, max_steps, input);
  return std::abs(wrap_angle(yaw_of(direction) - input.yaw)) <= on_target_steps;
}

}  // namespace tallyho::bot_ai
