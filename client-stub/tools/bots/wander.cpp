#include "client-stub/tools/bots/behaviour.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::client {
namespace {

constexpr float max_turn_degrees_per_second = 120;
constexpr float jumps_per_second = 0.5F;
constexpr float chance_of_firing = 0.2F;
constexpr float blocked_speed = 60;

class Wanderer : public Behaviour {
 public:
  explicit Wanderer(std::uint64_t seed) : random_(seed) {
    input_.yaw = wrap_angle(random_.below(65536));
  }

  Input next_input(const Client& client) override {
    const SimSettings& settings = client.settings();
    if (--ticks_left_ <= 0) choose_course(settings);
    const bool blocked = client.state().life == Life::alive &&
                         length(horizontal(client.state().velocity)) < blocked_speed;
    // Against a wall it turns about in half a second.
    input_.yaw = wrap_angle(input_.yaw + (blocked ? 65536 / settings.tick_rate : turn_));
    Input input = input_;
    if (random_.chance(jumps_per_second * settings.tick_seconds()))
      input.buttons |= bit_of(Button::jump);
    return input;
  }

 private:
  void choose_course(const SimSettings& settings) {
    ticks_left_ = settings.ticks(300 + random_.below(1200));
    turn_ = from_degrees(random_.between(-1, 1) * max_turn_degrees_per_second *
                         settings.tick_seconds());
    input_.forward = full_axis;
    input_.right = static_cast<std::int8_t>((random_.below(3) - 1) * full_axis);
    input_.pitch = from_degrees(random_.between(-10, 10));
    input_.buttons = random_.chance(chance_of_firing) ? bit_of(Button::fire) : 0;
  }

  Random random_;
  Input input_;
  Angle turn_ = 0;
  int ticks_left_ = 0;
};

}  // namespace

BehaviourMaker wanderers() {
  return [](std::uint64_t seed) { return std::make_unique<Wanderer>(seed); };
}

}  // namespace tallyho::client
