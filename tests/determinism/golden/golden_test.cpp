#include <cmath>

#include <gtest/gtest.h>

#include "shared/util/io/file.hpp"
#include "tests/determinism/course/farm.hpp"
#include "tests/determinism/trial/trial.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

/// The lines before those of the legs.
constexpr std::size_t heading_lines = 2;

std::vector<std::string> lines_of(std::string_view report) {
  const auto lines = split(report, "\n");
  return {lines.begin(), lines.end()};
}

std::string golden_report() {
  return read_text_file(project_file("tests/determinism/golden/hashes.txt"), mebibyte);
}

TEST(Determinism, ThisBuildGivesTheGoldenHashes) {
  const std::string report = run_trial(farm_course()).report;
  ASSERT_EQ(lines_of(report).at(1), lines_of(golden_report()).at(1))
      << "The built-in level has changed. In a commit that leaves movement alone, run "
         "./dev determinism --update.";
  EXPECT_EQ(report, golden_report())
      << "Movement gives other bits, so released clients would mispredict. If that is meant, raise "
         "simulation_version in shared/sim/movement/step.hpp and run ./dev determinism --update.";
}

TEST(Determinism, TheTrialMeetsEverything) {
  constexpr int often = 50;
  const Coverage coverage = run_trial(farm_course()).coverage;
  for (const Ability ability : all_abilities) {
    if (ability == Ability::walk) continue;
    EXPECT_GE(coverage.abilities[index_of(ability)], often) << name_of(ability);
  }
  for (const int ticks : coverage.ducks) EXPECT_GE(ticks, often);
  for (const int ticks : coverage.lives) EXPECT_GE(ticks, often);
  EXPECT_GE(coverage.pad_launches, often);
  EXPECT_GE(coverage.teleports, often);
  EXPECT_GE(coverage.blasts, often);
}

TEST(Determinism, TheLeastChangeToAConstantChangesEveryHash) {
  const std::vector<std::string> golden = lines_of(golden_report());
  for (const auto constant : {&MovementSettings::gravity, &MovementSettings::friction}) {
    SimSettings settings;
    settings.movement.*constant = std::nextafter(settings.movement.*constant, 0.0F);
    const std::vector<std::string> changed = lines_of(run_trial(farm_course(), settings).report);
    ASSERT_EQ(changed.size(), golden.size());
    ASSERT_GT(changed.size(), heading_lines);
    for (std::size_t i = heading_lines; i < golden.size(); ++i) EXPECT_NE(changed[i], golden[i]);
  }
}

}  // namespace
}  // namespace tallyho::test
