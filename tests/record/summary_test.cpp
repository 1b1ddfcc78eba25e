#include "server/record/summary.hpp"

#include "server/record/input_file.hpp"
#include "shared/input_script/input_script.hpp"
#include "tests/record/recording_rig.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::record {
namespace {

/// Ada's link fails at 21:04:00: she is late for 16 ticks, and then 8 steps are made up for her.
class Summarising : public testing::Test, public RecordingRig {
 protected:
  void SetUp() override {
    settings.sim.weapons[Weapon::rifle].damage =
        settings.sim.weapons[Weapon::grenade].splash_damage = 0;
    start();
    join(0, "Ada");
    join(1, "bob");
    run(5 * second);
    position_at_21_04 = match->player(0)->state.position;
    round_trip_ms = 300;
    commands.erase(0);
    run(16);
    commands[0] = {.slot = 0, .filler = true};
    run(8);
    commands[0].filler = false;
    recorder->note("kicked\nbob");
    leave(1);
    round_trip_ms = 40;
    run(2 * second - 25);
    lost_ms = 700;
    run(3 * second + 1);
    stop();
    file = bytes_of_file(record.path);
  }

  RecordingSummary around(std::string_view time, std::string_view player) const {
    const RecordingSummary whole = summarise(file);
    return summarise(file, window_at(time, 1000, whole.first, whole.last), player);
  }

  Vec3 position_at_21_04;
  Bytes file;
};

TEST_F(Summarising, SumsUpTheMatch) {
  const RecordingSummary whole = summarise(file);
  EXPECT_EQ(whole.start.map, "yard");
  EXPECT_EQ(iso_time(whole.first.utc), "2026-03-14T21:03:55.000Z");
  // A tick is no whole number of milliseconds, so times round.
  EXPECT_NEAR(static_cast<double>(whole.last.utc - whole.first.utc), 10700, 1);
  ASSERT_EQ(whole.players.size(), 2);
  const PlayerSession& ada = whole.players[0];
  EXPECT_EQ(ada.ticks, 10 * second);
  EXPECT_EQ(ada.counts.inputs, 10 * second - 24);
  EXPECT_EQ(ada.counts.missing, 8);
  EXPECT_EQ(ada.counts.late_ticks, 16);
  EXPECT_EQ(ada.max_round_trip_ms, 300);
  EXPECT_EQ(whole.players[1].profile.account, "token:bob1");
  EXPECT_EQ(whole.players[1].profile.first_aid_xp, 10);
  EXPECT_EQ(whole.players[1].ticks, 5 * second + 24);
  ASSERT_EQ(whole.notes.size(), 1);
  EXPECT_EQ(whole.notes[0].text, "kicked bob");
  ASSERT_EQ(whole.stalls.size(), 1);
  EXPECT_NEAR(static_cast<double>(whole.stalls[0].milliseconds), 700, 1);
  EXPECT_EQ(whole.stalls[0].at.tick, 7 * second);
  EXPECT_TRUE(whole.samples.empty());
}

TEST_F(Summarising, ShowsWhatOnePlayerWentThrough) {
  const RecordingSummary part = around("21:04:00", "ada");
  ASSERT_EQ(part.players.size(), 1);
  ASSERT_EQ(part.samples.size(), 17);
  EXPECT_EQ(clock_time(part.samples[8].at.utc), "21:04:00.000");
  EXPECT_EQ(part.samples[8].view.position, position_at_21_04);
  EXPECT_EQ(part.samples[9].view.round_trip_ms, 300);
  EXPECT_EQ(part.samples[9].counts.late_ticks, 8);
  EXPECT_EQ(part.samples[11].counts.missing, 8);
  const auto run =
      std::ranges::find(part.interventions, Intervention::missing_input, &InterventionRun::cause);
  ASSERT_NE(run, part.interventions.end());
  EXPECT_EQ(run->at.tick, 5 * second + 17);
  EXPECT_EQ(run->ticks, 8);
}

TEST_F(Summarising, LeavesOutThoseWhoWereNotThere) {
  EXPECT_EQ(around("2", "token:bob1").players.size(), 1);
  EXPECT_TRUE(around("9", "bob").players.empty());
  EXPECT_TRUE(around("9", "").notes.empty());
}

TEST_F(Summarising, ExportsTheInputThatRan) {
  const std::string text = format_input_file(summarise(file, {}, "ada").inputs);
  EXPECT_TRUE(parse_input_script(text, "export") == inputs_of_slot_0);
}

TEST_F(Summarising, FindsSettingsButNoSecret) {
  const SettingList stored = summarise(file).start.settings;
  EXPECT_EQ(std::ranges::count(stored, SettingList::value_type("combat.rifle_damage", "0")), 1);
  for (const auto& [key, value] : stored) EXPECT_NE(value, password) << key;
}

TEST(InputFile, EveryAxisAngleAndButtonReadsBackToTheBit) {
  std::vector<Input> inputs;
  std::vector<Input> expected;
  for (int i = 0; i < 65536; ++i) {
    inputs.push_back({static_cast<std::int8_t>(i), static_cast<std::int8_t>(i >> 8), wrap_angle(i),
                      wrap_angle(-i), static_cast<Buttons>(i)});
    expected.push_back(spellable(inputs.back()));
  }
  EXPECT_TRUE(parse_input_script(format_input_file(inputs), "export") == expected);
  EXPECT_EQ(spellable({-128, -127, -32768, -32768, 0xFFFF}),
            (Input{-127, -127, -32768, -32768, 0x1FFF}));
}

/// From 23:58 on 14 March to 00:08 on the next day.
constexpr Timestamp late_start{.utc = rig_epoch + (2 * 3600 + 54 * 60 + 5) * 1000L};
constexpr Timestamp late_end{.offset_ms = 600000, .utc = late_start.utc + 600000};

TEST(Times, NameAWindow) {
  struct Row {
    const char* text;
    bool by_utc;
    int from_ms;
    int to_ms;
  };
  for (const Row& row : {Row{"23:59", true, 60000, 120000},
                         {"00:01:30", true, 210000, 210000},
                         {"0:01:30.25Z", true, 210250, 210250},
                         {"2026-03-14T23:59:10Z", true, 70000, 70000},
                         {"2026-03-15 00:00", true, 120000, 180000},
                         {"2026-03-15T02:00:00+02:00", true, 120000, 120000},
                         {"20:30:00-0330", true, 120000, 120000},
                         {"90", false, 90000, 90000},
                         {"2.5s", false, 2500, 2500},
                         {"+1:30", false, 90000, 90000}}) {
    const Window window = window_at(row.text, 1000, late_start, late_end);
    const std::int64_t origin = row.by_utc ? late_start.utc : 0;
    EXPECT_EQ(window.clock == &Timestamp::utc, row.by_utc) << row.text;
    EXPECT_EQ(window.from - origin, row.from_ms - 1000) << row.text;
    EXPECT_EQ(window.to - origin, row.to_ms + 1000) << row.text;
  }
}

TEST(Times, AreRefusedWithTheCause) {
  const auto refusal = [](const char* text) {
    return test::error_from([&] { window_at(text, 1000, late_start, late_end); });
  };
  for (const char* text : {"", "noon", "24:00", "23:60", "23:", ":59", "23.5:00", "1:2:3:4", "-5",
                           "1e99", "2026-02-30T00:00", "2026-03-15", "00:01+2", "00:01Z02"}) {
    EXPECT_NE(refusal(text).find("is not a time"), std::string::npos) << text;
  }
  EXPECT_EQ(refusal("21:04"),
            "'21:04' is outside the recording, which runs from 2026-03-14T23:58:00.000Z to "
            "2026-03-15T00:08:00.000Z (600 s)");
  EXPECT_NE(refusal("602").find("is outside"), std::string::npos);
}

}  // namespace
}  // namespace tallyho::record
