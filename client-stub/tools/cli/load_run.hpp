// The real-time loop that runs a swarm of bots.
#pragma once

#include "client-stub/tools/bots/swarm.hpp"

namespace tallyho::client {

/// How the generator itself fared while it measured.
struct GeneratorLoad {
  Seconds elapsed = 0;
  Seconds late = 0;        ///< by which frames missed the start of the next
  Seconds cpu = 0;         ///< of the bots' thread
  bool completed = false;  ///< whether it measured for as long as it was asked to

  double late_percent() const { return 100 * ratio(late, elapsed); }
  double cpu_percent() const { return 100 * ratio(cpu, elapsed); }
};

struct RunHooks {
  std::function<void()> on_settled;
  std::function<void(const Interval&)> on_interval;
};

/// Runs the swarm in real time, with a progress line, until `duration` after the last bot has
/// joined, or until a stop signal.
GeneratorLoad run_swarm(Swarm& swarm, Seconds duration, const RunHooks& hooks);

}  // namespace tallyho::client
