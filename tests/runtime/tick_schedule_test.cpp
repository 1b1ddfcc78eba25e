#include "server/runtime/tick_schedule.hpp"

#include <gtest/gtest.h>

namespace tallyho::runtime {
namespace {

constexpr Nanoseconds millisecond = 1'000'000;

TEST(TickSchedule, DoesNotDriftInADayAtARateThatDoesNotDivideASecond) {
  TickSchedule schedule(30, 5);
  for (int tick = 0; tick < 30 * 86400; ++tick)
    schedule.advance(schedule.deadline() + 3 * millisecond);
  EXPECT_EQ(schedule.deadline(), 5 + 86400'000 * millisecond);
}

TEST(TickSchedule, MakesUpAShortDelay) {
  TickSchedule schedule(100, 0);
  EXPECT_EQ(schedule.advance(200 * millisecond), 0);
  EXPECT_EQ(schedule.deadline(), 10 * millisecond);
}

TEST(TickSchedule, GivesUpTheTicksOfALongStallAndKeepsItsPhase) {
  for (const Nanoseconds stall_ms : {2'005LL, 4'000'000'000'005LL}) {
    TickSchedule schedule(100, 0);
    EXPECT_EQ(schedule.advance(stall_ms * millisecond), stall_ms / 10 - 1);
    EXPECT_EQ(schedule.deadline(), (stall_ms - 5) * millisecond);
  }
}

TEST(TickSchedule, NeverFallsFurtherBehindWhenEveryTickIsTooSlow) {
  TickSchedule schedule(100, 0);
  for (Nanoseconds now = 0; now < 60'000 * millisecond; now += 15 * millisecond) {
    schedule.advance(now);
    ASSERT_LE(now - schedule.deadline(), 250 * millisecond);
  }
}

}  // namespace
}  // namespace tallyho::runtime
