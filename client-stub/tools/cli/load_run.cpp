#include "client-stub/tools/cli/load_run.hpp"

#include <ctime>

#include <fmt/core.h>

#include "client-stub/tools/cli/progress.hpp"
#include "shared/util/io/clock.hpp"

namespace tallyho::client {
namespace {

constexpr Seconds interval_length = 0.5;

Seconds thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<Seconds>(time.tv_sec) + to_seconds(time.tv_nsec);
}

/// From the first frame to `now`.
Interval whole_run(Swarm& swarm, const GeneratorLoad& now) {
  const PredictionStats stats = swarm.client_stats().prediction;
  return {now.elapsed,        now.elapsed,         swarm.playing(),      swarm.counters(),
          swarm.take_peaks(), stats.corrections(), stats.mispredictions, now.late};
}

Interval since(const Interval& earlier, Interval run) {
  run.length -= earlier.length;
  run.counters = run.counters - earlier.counters;
  run.corrections -= earlier.corrections;
  run.mispredictions -= earlier.mispredictions;
  run.late -= earlier.late;
  return run;
}

std::string progress_of(const Interval& run, const Counters& lately) {
  return fmt::format("{} playing, {} mispredictions, {:.0f} ms round trip, {:.1f} kB/s each",
                     run.playing, run.mispredictions, lately.mean_round_trip_ms(),
                     lately.per_client_second(lately.bytes_down) / 1000);
}

}  // namespace

GeneratorLoad run_swarm(Swarm& swarm, Seconds duration, const RunHooks& hooks) {
  const Seconds start = clock_seconds();
  ProgressLine progress;
  GeneratorLoad load;
  std::optional<GeneratorLoad> settled;
  Interval reported;
  for (Seconds frame = start; sleep_until(to_nanoseconds(frame)) && !swarm.all_ended();) {
    load.elapsed = clock_seconds() - start;
    load.cpu = thread_cpu_seconds();
    swarm.update(start + load.elapsed);
    if (!settled && swarm.settled()) {
      settled = load;
      swarm.start_measuring();
      hooks.on_settled();
    }
    if (load.elapsed >= reported.end + interval_length) {
      const Interval run = whole_run(swarm, load);
      const Interval interval = since(std::exchange(reported, run), run);
      progress.show(run.end, progress_of(run, interval.counters));
      hooks.on_interval(interval);
    }
    load.completed = settled && load.elapsed - settled->elapsed >= duration;
    if (load.completed) break;

    frame += 1.0 / swarm.tick_rate();
    const Seconds late = std::max(clock_seconds() - frame, 0.0);
    load.late += late;
    frame += late;
  }
  const GeneratorLoad from = settled.value_or(load);
  return {load.elapsed - from.elapsed, load.late - from.late, load.cpu - from.cpu, load.completed};
}

}  // namespace tallyho::client
