#include "client-stub/tools/cli/load_run.hpp"

#include <ctime>

#include <fmt/core.h>

#include "client-stub/tools/cli/progress.hpp"
#include "shared/util/io/clock.hpp"

namespace tallyho::client {
namespace {

constexpr Seconds stretch_length = 0.5;

Seconds thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<Seconds>(time.tv_sec) + to_seconds(time.tv_nsec);
}

/// From the first frame to `now`.
Stretch whole_run(Swarm& swarm, const GeneratorLoad& now) {
  const PredictionStats stats = swarm.client_stats().prediction;
  return {now.elapsed,        now.elapsed,         swarm.playing(),      swarm.tally(),
          swarm.take_peaks(), stats.corrections(), stats.mispredictions, now.late};
}

Stretch since(const Stretch& earlier, Stretch run) {
  run.length -= earlier.length;
  run.tally = run.tally - earlier.tally;
  run.corrections -= earlier.corrections;
  run.mispredictions -= earlier.mispredictions;
  run.late -= earlier.late;
  return run;
}

std::string progress_of(const Stretch& run, const Tally& lately) {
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
  Stretch reported;
  for (Seconds frame = start; sleep_until(to_nanoseconds(frame)) && !swarm.all_ended();) {
    load.elapsed = clock_seconds() - start;
    load.cpu = thread_cpu_seconds();
    swarm.update(start + load.elapsed);
    if (!settled && swarm.settled()) {
      settled = load;
      swarm.start_measuring();
      hooks.on_settled();
    }
    if (load.elapsed >= reported.end + stretch_length) {
      const Stretch run = whole_run(swarm, load);
      const Stretch stretch = since(std::exchange(reported, run), run);
      progress.show(run.end, progress_of(run, stretch.tally));
      hooks.on_stretch(stretch);
    }
    if (settled && load.elapsed >= settled->elapsed + duration) break;

    frame += 1.0 / swarm.tick_rate();
    const Seconds late = std::max(clock_seconds() - frame, 0.0);
    load.late += late;
    frame += late;
  }
  const GeneratorLoad from = settled.value_or(load);
  return {load.elapsed - from.elapsed, load.late - from.late, load.cpu - from.cpu};
}

}  // namespace tallyho::client
