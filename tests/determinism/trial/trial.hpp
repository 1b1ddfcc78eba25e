// A long, seeded run of movement, whose hashes every build must agree on.
#pragma once

#include "shared/sim/movement/sim_settings.hpp"
#include "tests/determinism/trial/course.hpp"

namespace tallyho::test {

/// How often the trial met each thing that it is meant to cover.
struct Coverage {
  int ticks = 0;
  std::array<int, count_of<Ability>> abilities{};
  std::array<int, count_of<Duck>> ducks{};
  std::array<int, count_of<Life>> lives{};
  int pad_launches = 0;
  int teleports = 0;
  int blasts = 0;
};

struct TrialResult {
  /// A line for the simulation version, one for the course, and a hash of every state of each leg.
  std::string report;
  Coverage coverage;
};

/// Runs seeded random input from the spawn points, vaults, pads and teleporters, at the lowest,
/// default and highest tick rates.
TrialResult run_trial(const Course& course, SimSettings settings = {});

}  // namespace tallyho::test
