#include "protocol/codec/actions.hpp"

#include "protocol/codec/messages.hpp"

namespace tallyho::protocol {
namespace {

constexpr int type_bits = 6;
static_assert(count_of<EventType> <= 1 << type_bits);

constexpr float position_steps = 2;
constexpr std::array position_orders{11, 11, 9};
constexpr float max_action_coordinate = 4 * world_extent;

bool has_weapon_as_value(EventType type) {
  return type == EventType::shot || type == EventType::grenade_thrown;
}

}  // namespace

std::uint16_t action_value_of(const Event& event) {
  return static_cast<std::uint16_t>(has_weapon_as_value(event.type) ? static_cast<int>(event.weapon)
                                                                    : event.value);
}

void set_action_value(Event& event, std::uint16_t value) {
  if (has_weapon_as_value(event.type)) {
    event.weapon = static_cast<Weapon>(static_cast<std::uint8_t>(value));
  } else {
    event.value = value;
  }
}

void pack_actions(std::span<const Event* const> actions, Tick now, BitWriter& out) {
  assert(actions.size() <= max_bulletin_items);
  out.clear();
  out.number(static_cast<std::uint32_t>(actions.size()), 2);
  for (const Event* action : actions) {
    out.bits(static_cast<std::uint32_t>(action->type), type_bits);
    out.number(static_cast<std::uint8_t>(now - action->tick), 2);
    out.number(static_cast<EntityId>(action->actor + 1), 6);
    out.number(static_cast<EntityId>(action->target + 1), 0);
    out.number(action_value_of(*action), 2);
    for (int axis = 0; axis < 3; ++axis) {
      const float coordinate =
          std::clamp(action->position[axis], -max_action_coordinate, max_action_coordinate);
      out.signed_number(static_cast<std::int32_t>(std::lrint(coordinate * position_steps)),
                        position_orders[axis]);
    }
  }
}

bool unpack_actions(ByteView bytes, std::uint32_t now, Events& actions) {
  BitReader in(bytes);
  const std::uint32_t count = in.number(2);
  if (count > max_bulletin_items) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    Event& action = actions.emplace_back();
    action.type = static_cast<EventType>(in.bits(type_bits));
    action.tick = now - in.number(2);
    action.actor = static_cast<EntityId>(in.number(6) - 1);
    action.target = static_cast<EntityId>(in.number(0) - 1);
    set_action_value(action, static_cast<std::uint16_t>(in.number(2)));
    for (int axis = 0; axis < 3; ++axis) {
      action.position[axis] =
          static_cast<float>(in.signed_number(position_orders[axis])) / position_steps;
      if (std::abs(action.position[axis]) > max_action_coordinate) in.fail();
    }
  }
  return in.passed();
}

}  // namespace tallyho::protocol
