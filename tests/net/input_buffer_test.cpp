#include "server/net/sessions/input_buffer.hpp"

#include <gtest/gtest.h>

#include "shared/sim/math/random.hpp"

namespace tallyho::net {
namespace {

/// Each input's yaw is its number, and it holds jump.
protocol::InputPacket numbered(int first, int last) {
  protocol::InputPacket packet{.first = static_cast<protocol::InputNumber>(first)};
  for (int number = first; number <= last; ++number) {
    packet.inputs.push_back(
        {{.forward = 1, .yaw = wrap_angle(number), .buttons = bit_of(Button::jump)}});
  }
  return packet;
}

std::vector<InputBuffer::DueInput> run_one_tick(InputBuffer& buffer) {
  std::vector<InputBuffer::DueInput> steps;
  buffer.begin_tick();
  while (const auto step = buffer.take()) steps.push_back(*step);
  return steps;
}

TEST(InputBuffer, ALateInputIsAwaitedForAQuarterOfASecondAndCaughtUp) {
  InputBuffer buffer(64);
  buffer.receive(numbered(1, 1));
  EXPECT_EQ(run_one_tick(buffer).size(), 1);
  for (int tick = 0; tick < 16; ++tick) EXPECT_TRUE(run_one_tick(buffer).empty());
  buffer.receive(numbered(1, 30));
  EXPECT_EQ(run_one_tick(buffer).size(), 17);
  EXPECT_EQ(buffer.acknowledged(), 18);
}

TEST(InputBuffer, AfterThatItsNumberGoesToAStepThatHoldsTheViewAndPressesNothing) {
  InputBuffer buffer(64);
  buffer.receive(numbered(1, 1));
  for (int tick = 0; tick < 17; ++tick) run_one_tick(buffer);
  const auto steps = run_one_tick(buffer);
  ASSERT_EQ(steps.size(), 1);
  EXPECT_TRUE(steps[0].filler);
  EXPECT_EQ(steps[0].timed.input, (Input{.yaw = 1}));
  buffer.receive(numbered(2, 3));
  EXPECT_EQ(run_one_tick(buffer).at(0).timed.input.yaw, 3) << "number 2 is used up";
}

TEST(InputBuffer, TheFirstInputHasTwoSecondsToArrive) {
  InputBuffer buffer(64);
  for (int tick = 0; tick < 128 + 16; ++tick) EXPECT_TRUE(run_one_tick(buffer).empty());
  EXPECT_EQ(run_one_tick(buffer).size(), 1);
}

TEST(InputBuffer, ReportsHowEarlyTheNewestInputCame) {
  InputBuffer buffer(64);
  buffer.receive(numbered(1, 4));
  EXPECT_EQ(buffer.take_lead(), 3);
  EXPECT_EQ(buffer.take_lead(), std::nullopt);
  for (int tick = 0; tick < 10; ++tick) run_one_tick(buffer);
  buffer.receive(numbered(5, 5));
  EXPECT_EQ(buffer.take_lead(), -6);
}

TEST(InputBuffer, WhateverArrivesNumbersRunOnceInOrderAndNoFasterThanTicks) {
  Random random(1);
  InputBuffer buffer(64);
  buffer.receive(numbered(1, 1));
  int steps = 0;
  for (int tick = 1; tick <= 20000; ++tick) {
    while (random.chance(tick / 500 % 2 == 0 ? 0.6F : 0.03F)) {
      const int first = random.chance(0.05F) ? static_cast<int>(random.next() >> 34)
                                             : steps + random.below(600) - 300;
      buffer.receive(numbered(first, first + random.below(32)));
    }
    for (const InputBuffer::DueInput& step : run_one_tick(buffer)) {
      ++steps;
      ASSERT_TRUE(step.filler || step.timed.input.yaw == wrap_angle(steps));
    }
    ASSERT_LE(steps, tick);
    ASSERT_GE(steps, tick - 16);
  }
}

}  // namespace
}  // namespace tallyho::net
