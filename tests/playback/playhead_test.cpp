#include "server/playback/playhead.hpp"

#include <limits>

#include "server/playback/controls.hpp"
#include "server/record/verify.hpp"
#include "tests/record/recording_rig.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::playback {
namespace {

using record::second;

constexpr Nanoseconds no_deadline = std::numeric_limits<Nanoseconds>::max();

void run_for(Playhead& playhead, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    playhead.advance();
    playhead.catch_up(no_deadline);
  }
}

Bytes altered_at(Tick altered) {
  Tick tick = 0;
  return record::rewritten(record::short_recording(), [&](record::Record& record) {
    auto* step = std::get_if<record::TickRecord>(&record);
    if (step != nullptr && ++tick == altered) step->commands.at(0).input.yaw ^= 1;
  });
}

TEST(Playhead, ReachesTheSameStateByAnyRoute) {
  const Bytes file = record::short_recording();
  Playhead playhead(file);
  run_for(playhead, 2 * second);
  const std::uint32_t at_two_seconds = record::state_hash(playhead.replay().match());
  for (const double speed : {0.25, 8.0}) {
    playhead.seek(1);
    playhead.set_speed(speed);
    playhead.catch_up(no_deadline);
    run_for(playhead, static_cast<int>(second / speed));
    EXPECT_EQ(playhead.seconds(), 2);
    EXPECT_EQ(record::state_hash(playhead.replay().match()), at_two_seconds) << speed;
  }
}

TEST(Playhead, ASeekThatIsShortOfTimeHoldsTheFrameAndThenWarpsEverything) {
  const Bytes file = record::short_recording();
  Playhead playhead(file);
  run_for(playhead, 2 * second);
  const Entity before = playhead.frame().entities.front();
  playhead.seek(1);
  for (int tick = 1; tick < second; ++tick) {
    playhead.advance();
    playhead.catch_up(0);
    ASSERT_EQ(playhead.frame().entities.front().pose.position, before.pose.position);
    ASSERT_TRUE(playhead.frame().events.empty());
  }
  playhead.catch_up(0);
  EXPECT_EQ(playhead.replay().ticks(), second);
  EXPECT_NE(playhead.frame().entities.front().pose.position, before.pose.position);
  EXPECT_NE(playhead.frame().entities.front().status.warps, before.status.warps);
}

TEST(Playhead, PlayThatIsShortOfTimeSlowsDown) {
  const Bytes file = record::short_recording();
  Playhead playhead(file);
  playhead.set_speed(max_speed);
  for (int tick = 1; tick < second; ++tick) {
    playhead.advance();
    playhead.catch_up(0);
  }
  EXPECT_EQ(playhead.seconds(), 1);
}

TEST(Playhead, SlowMotionMovesThingsInEveryTick) {
  const Bytes file = record::short_recording();
  Playhead playhead(file);
  run_for(playhead, second / 4);
  playhead.set_speed(min_speed);
  for (int tick = 0; tick < 8; ++tick) {
    const Vec3 before = playhead.frame().entities.front().pose.position;
    run_for(playhead, 1);
    EXPECT_NE(playhead.frame().entities.front().pose.position, before) << tick;
  }
}

TEST(Playhead, GivesEachEventOnceAtAnySpeed) {
  const Bytes file = record::short_recording();
  const auto events_at = [&](double speed) {
    Playhead playhead(file);
    playhead.set_speed(speed);
    std::size_t count = 0;
    while (!playhead.paused()) {
      run_for(playhead, 1);
      count += playhead.frame().events.size();
    }
    return count;
  };
  const std::size_t count = events_at(1);
  EXPECT_GT(count, 0U);
  for (const double speed : {0.25, 1.7, 8.0}) EXPECT_EQ(events_at(speed), count) << speed;
}

TEST(Playhead, PlaysBothFormatsToTheEndAndThenFromTheStart) {
  for (const char* name : {"tests/record/version_1.rec", "tests/record/version_2.rec"}) {
    const Bytes file = record::bytes_of_file(test::project_file(name));
    Playhead playhead(file);
    EXPECT_FALSE(playhead.contents().verified.differs) << name;
    playhead.seek(1e6);
    run_for(playhead, 1);
    EXPECT_TRUE(playhead.paused() && playhead.length() > 1) << name;
    EXPECT_EQ(playhead.seconds(), playhead.length());
    playhead.play();
    EXPECT_TRUE(!playhead.paused() && playhead.seconds() == 0);
  }
}

TEST(Playhead, EndsBeforeATickThatDiffers) {
  const Bytes file = altered_at(second + 1);
  Playhead playhead(file);
  EXPECT_TRUE(playhead.contents().verified.differs);
  run_for(playhead, 2 * second);
  EXPECT_EQ(playhead.replay().ticks(), second);

  EXPECT_EQ(test::error_from([] { Playhead{altered_at(1)}; }),
            "its very first tick differs from what this build computes");
}

TEST(Controls, AreReadAsPeopleTypeThem) {
  const auto seek_of = [](std::string_view line) {
    const Seek seek = std::get<Seek>(parse_control(line).value());
    return std::pair(seek.seconds, seek.relative);
  };
  EXPECT_EQ(seek_of("/seek 1:30"), std::pair(90.0, false));
  EXPECT_EQ(seek_of(" /SEEK   12.5 "), std::pair(12.5, false));
  EXPECT_EQ(seek_of("/seek +10s"), std::pair(10.0, true));
  EXPECT_EQ(seek_of("/seek -1:00"), std::pair(-60.0, true));
  EXPECT_EQ(std::get<SetSpeed>(parse_control("/speed 0.5x").value()).speed, 0.5);
  EXPECT_FALSE(is_control("and/or"));
}

TEST(Controls, ABadOneGetsAnAnswerThatFitsALineOfChat) {
  for (const std::string& line : std::vector<std::string>{
           "/", "/pause now", "/speed", "/speed 0", "/speed 9", "/speed nan", "/seek", "/seek -",
           "/seek 1:60", "/seek --1", "/seek 1e99", "/" + std::string(199, 'x')}) {
    const Result<Control> control = parse_control(line);
    ASSERT_FALSE(control) << line;
    EXPECT_LE(control.error().message.size(), max_chat_bytes) << line;
  }
}

}  // namespace
}  // namespace tallyho::playback
