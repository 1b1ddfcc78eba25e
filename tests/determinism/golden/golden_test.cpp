#include <cmath>

#include <gtest/gtest.h>

#include "shared/util/io/file.hpp"
#include "tests/determinism/course/farm.hpp"
#include "tests/determinism/trial/trial.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

std::vector<std::string> lines_of(std::string_view report) {
  const auto lines = split(report, "\n");
  return {lines.begin(), lines.end()};
}

std::string golden_report() {
  return read_text_file(project_file("tests/determinism/golden/hashes.txt"), mebibyte);
}

TEST(Determinism, ThisBuildGivesTheGoldenHashes) {
  const std::string report = report_on_every_version(farm_course());
  ASSERT_EQ(lines_of(report).at(0), lines_of(golden_report()).at(0))
      << "The course has changed. In a commit that leaves movement alone, run "
         "./dev determinism --update.";
  EXPECT_EQ(report, golden_report())
      << "Movement gives other bits, so released clients would mispredict. If that is meant, see "
         "\"When the hashes change\" in docs/determinism.md.";
}

TEST(Determinism, TheTrialMeetsEverything) {
  constexpr int often = 50;
  const Coverage coverage = run_trial(farm_course()).coverage;
  for (const Ability ability : SimSettings().abilities.ids()) {
    if (ability == Ability::walk) continue;
    EXPECT_GE(coverage.abilities[index_of(ability)], often) << name_of(ability);
  }
  for (const int ticks : coverage.ducks) EXPECT_GE(ticks, often);
  for (const int ticks : coverage.lives) EXPECT_GE(ticks, often);
  EXPECT_GE(coverage.pad_launches, often);
  EXPECT_GE(coverage.teleports, often);
  EXPECT_GE(coverage.blasts, often);
  EXPECT_GE(coverage.blocks, often);
  for (const Medium medium : {Medium::water, Medium::ladder})
    EXPECT_GE(coverage.media[index_of(medium)], often) << name_of(medium);
  for (const ActuatorKind kind : {ActuatorKind::lift, ActuatorKind::train, ActuatorKind::bobbing})
    EXPECT_GE(coverage.rides[index_of(kind)], often) << name_of(kind);
  for (const ActuatorKind kind : {ActuatorKind::lift, ActuatorKind::door})
    EXPECT_GE(coverage.activations[index_of(kind)], often) << name_of(kind);
}

TEST(Determinism, TheLeastChangeToAConstantChangesEveryHash) {
  const std::string golden = golden_report();
  for (const auto constant : {&MovementSettings::gravity, &MovementSettings::friction}) {
    SimSettings settings;
    settings.movement.*constant = std::nextafter(settings.movement.*constant, 0.0F);
    const std::vector<std::string> changed = lines_of(run_trial(farm_course(), settings).report);
    ASSERT_FALSE(changed.empty());
    for (const std::string& line : changed) {
      EXPECT_NE(golden.find(line.substr(0, line.find(' '))), std::string::npos) << line;
      EXPECT_EQ(golden.find(line), std::string::npos) << line;
    }
  }
}

}  // namespace
}  // namespace tallyho::test
