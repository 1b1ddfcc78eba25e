// A long, seeded run of movement, whose hashes every build must agree on.
#pragma once

#include "shared/sim/movement/sim_settings.hpp"
#include "tests/determinism/trial/course.hpp"

namespace tallyho::test {

/// How often the trial met each thing that it is meant to cover.
struct Coverage {
  int ticks = 0;
  std::array<int, max_abilities> abilities{};
  std::array<int, count_of<Duck>> ducks{};
  std::array<int, count_of<Life>> lives{};
  int pad_launches = 0;
  int teleports = 0;
  int blasts = 0;
  std::array<int, count_of<Medium>> media{};
  std::array<int, count_of<ActuatorKind>> rides{};        ///< in ticks
  std::array<int, count_of<ActuatorKind>> activations{};  ///< in runs
  int blocks = 0;
};

struct TrialResult {
  std::string report;  ///< a line for each leg, with a hash of its every state
  Coverage coverage;
};

/// Runs seeded random input from the spawn points, vaults, pads, teleporters and obstacles, at the
/// lowest, default and highest tick rates.
TrialResult run_trial(const Course& course, SimSettings settings = {},
                      const std::vector<int>& tick_rates = {min_tick_rate, 64, max_tick_rate});

/// With a dash, a sprint, three weapons, and a skill that scales what is predicted.
SimSettings settings_with_tables();

/// A hash of the course, and then the report of each simulation version, and of
/// `settings_with_tables`, under a heading.
std::string report_on_every_version(const Course& course);

}  // namespace tallyho::test
