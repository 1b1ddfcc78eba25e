#include <fmt/core.h>
#include <sys/resource.h>

#include "client-stub/app/commands.hpp"
#include "client-stub/app/link_options.hpp"
#include "client-stub/app/results.hpp"
#include "client-stub/bots/behaviours.hpp"
#include "client-stub/bots/swarm.hpp"
#include "shared/base/error.hpp"
#include "shared/io/clock.hpp"

namespace tallyho::client {
namespace {

struct BotsOptions {
  LinkOptions link;
  SwarmOptions swarm;
  float seconds = 30;
  BehaviourKind behaviour = BehaviourKind::wander;
};

/// Each bot has a socket, and a second behind the bad network.
void allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void run_swarm(Swarm& swarm, Seconds duration) {
  std::optional<Seconds> end;
  for (Nanoseconds frame = clock_now(); sleep_until(frame) && !swarm.all_ended();) {
    const Seconds now = clock_seconds();
    if (end && now >= *end) return;
    swarm.update(now);
    if (!end && swarm.settled()) {
      swarm.start_measuring();
      end = now + duration;
    }
    frame = std::max(frame + to_nanoseconds(1.0 / swarm.tick_rate()), clock_now());
  }
}

Json bots_result(const SwarmTotals& totals) {
  const auto ratio = [](auto amount, auto per) {
    return per > 0 ? static_cast<double>(amount) / static_cast<double>(per) : 0;
  };
  Json result{{"connected", totals.connected}, {"dropped", totals.dropped}};
  result.update(to_json(totals.clients.prediction));
  result["mean_speed"] = ratio(totals.speed_sum, totals.speed_samples);
  result["snapshots_per_client_s"] = ratio(totals.snapshots, totals.client_seconds);
  result["entity_age_p99_ms"] = totals.entity_age_ms.percentile(99);
  result["bytes_down_per_client_s"] = ratio(totals.bytes_down, totals.client_seconds);
  result["bytes_up_per_client_s"] = ratio(totals.bytes_up, totals.client_seconds);
  return result;
}

ExitCode run_bots(BotsOptions& options) {
  hold_stop_signals();
  allow_many_sockets();
  options.swarm.client = options.link.open();
  options.swarm.seed = options.link.seed();
  Swarm swarm(options.swarm, maker_of(options.behaviour), clock_seconds());
  run_swarm(swarm, options.seconds);

  const SwarmTotals totals = swarm.totals();
  if (totals.connected == 0 && !totals.endings.empty()) {
    throw EnvironmentError(fmt::format("could not join {} ({})", options.link.server(),
                                       totals.endings.begin()->first));
  }
  print_result(bots_result(totals), options.link.json());
  for (const auto& [why, count] : totals.endings)
    fmt::print(stderr, "tallyho-client: {} bots ended ({})\n", count, why);
  const bool passed = totals.endings.empty() && totals.clients.prediction.mispredictions == 0;
  return passed ? ExitCode::success : ExitCode::check_failed;
}

}  // namespace

void add_bots_command(Command root) {
  Command command = root.subcommand(
      "bots", "Load a server with bots, each a real client that checks its predictions.");
  const auto options = std::make_shared<BotsOptions>();
  options->link.add_to(command);
  command.option("--count N", options->swarm.count, {1, 4096}, "How many bots.");
  command.option("--seconds S", options->seconds, {0.1F, 604800},
                 "How long to play, once all have joined.");
  command.option(
      "--behaviour NAME",
      [options](std::string_view name) { options->behaviour = parse_name<BehaviourKind>(name); },
      "wander runs, turns, jumps and fires; play also herds, heals and fights. [wander]");
  command.on_run([options] { return run_bots(*options); });
}

}  // namespace tallyho::client
