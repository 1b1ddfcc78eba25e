#include <fmt/core.h>
#include <sys/resource.h>

#include "client-stub/app/commands.hpp"
#include "client-stub/app/link_options.hpp"
#include "client-stub/app/load_run.hpp"
#include "client-stub/app/results.hpp"
#include "client-stub/bots/behaviours.hpp"
#include "shared/base/error.hpp"
#include "shared/io/clock.hpp"

namespace tallyho::client {
namespace {

constexpr double tolerable_late_percent = 1;

struct BotsOptions {
  LinkOptions link;
  SwarmOptions swarm;
  float seconds = 30;
  float ramp = 0;
  BehaviourKind behaviour = BehaviourKind::wander;
};

/// Each bot has a socket, and a second behind the bad network.
void allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

/// Null when nothing was measured, which must not pass for a perfect score.
Json percentile_of(const Histogram& values, double percent) {
  return values.total() > 0 ? Json(values.percentile(percent)) : Json();
}

Json bots_result(const SwarmTotals& totals, const GeneratorLoad& load) {
  Json result{{"connected", totals.connected},
              {"dropped", totals.dropped},
              {"refused", totals.refused},
              {"churned", totals.churned}};
  result.update(to_json(totals.clients.prediction));
  result["mean_speed"] = totals.mean_speed();
  result["snapshots_per_client_s"] = totals.per_client_second(totals.snapshots);
  result["entity_age_p99_ms"] = totals.entity_age_ms.percentile(99);
  result["bytes_down_per_client_s"] = totals.per_client_second(totals.bytes_down);
  result["bytes_up_per_client_s"] = totals.per_client_second(totals.bytes_up);
  result["round_trip_ms"] = totals.mean_round_trip_ms();
  result["interpolation_error_p50"] = percentile_of(totals.interpolation_error, 50);
  result["interpolation_error_p99"] = percentile_of(totals.interpolation_error, 99);
  result["interpolation_samples"] = totals.interpolation_error.total();
  result["interpolation_unseen"] = totals.unseen_players;
  result["generator_late_percent"] = load.late_percent();
  result["generator_cpu_percent"] = load.cpu_percent();
  return result;
}

ExitCode run_bots(BotsOptions& options) {
  hold_stop_signals();
  allow_many_sockets();
  options.swarm.client = options.link.open();
  options.swarm.seed = options.link.seed();
  if (options.ramp > 0)
    options.swarm.joins_per_second = static_cast<float>(options.swarm.count) / options.ramp;
  Swarm swarm(options.swarm, maker_of(options.behaviour), clock_seconds());
  const GeneratorLoad load = run_swarm(swarm, options.seconds, {});

  const SwarmTotals totals = swarm.totals();
  if (totals.connected == 0 && !totals.endings.empty()) {
    throw EnvironmentError(fmt::format("could not join {} ({})", options.link.server(),
                                       totals.endings.begin()->first));
  }
  print_result(bots_result(totals, load), options.link.json());
  if (load.late_percent() > tolerable_late_percent) {
    fmt::print(stderr,
               "tallyho-client: warning: the generator fell behind for {:.1f}% of the run, so the "
               "figures show its limits as well as the server's\n",
               load.late_percent());
  }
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
  command.option("--ramp S", options->ramp, {0, 86400},
                 "Spreads the joins over this long. At 0, 200 join each second.");
  command.option("--churn N", options->swarm.churn_per_second, {0, 50},
                 "Bots that leave each second and are replaced. Every other one just goes silent.");
  command.option(
      "--behaviour NAME",
      [options](std::string_view name) { options->behaviour = parse_name<BehaviourKind>(name); },
      "wander runs, turns, jumps and fires; play also herds, heals and fights. [wander]");
  command.on_run([options] { return run_bots(*options); });
}

}  // namespace tallyho::client
