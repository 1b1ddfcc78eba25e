#pragma once

#include "client-stub/bots/swarm.hpp"

namespace tallyho::client {

/// A short stretch of a run.
struct Stretch {
  Seconds end = 0;  ///< since the run began
  Seconds length = 0;
  int playing = 0;
  Tally tally;
  Peaks peaks;
  std::uint64_t corrections = 0;
  std::uint64_t mispredictions = 0;
  Seconds late = 0;
};

/// How the generator itself fared while it measured.
struct GeneratorLoad {
  Seconds elapsed = 0;
  Seconds late = 0;  ///< by which frames missed the start of the next
  Seconds cpu = 0;   ///< of the bots' thread

  double late_percent() const { return 100 * ratio(late, elapsed); }
  double cpu_percent() const { return 100 * ratio(cpu, elapsed); }
};

struct RunHooks {
  std::function<void()> on_settled = [] {};
  std::function<void(const Stretch&)> on_stretch = [](const Stretch&) {};
};

/// Runs the swarm in real time, with a progress line, until `duration` after the last bot has
/// joined, or until a stop signal.
GeneratorLoad run_swarm(Swarm& swarm, Seconds duration, const RunHooks& hooks);

}  // namespace tallyho::client
