#include <ctime>

#include <fmt/core.h>

#include "client-stub/tools/bots/behaviour.hpp"
#include "client-stub/tools/cli/bots_result.hpp"
#include "client-stub/tools/cli/link_options.hpp"
#include "client-stub/tools/cli/report_file.hpp"
#include "client-stub/tools/cli/results.hpp"
#include "client-stub/tools/cli/server_watch.hpp"
#include "client-stub/tools/cli/subcommands.hpp"
#include "protocol/crypto/key_file.hpp"
#include "protocol/token/token.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/clock.hpp"
#include "shared/util/io/socket.hpp"

namespace tallyho::client {
namespace {

constexpr int usual_http_port = default_port + 1;

/// A token is needed only to join, but the server's clock may be ahead of ours.
constexpr std::time_t token_seconds = 3600;

/// Wanderers never look at anybody, so only as many need observe as the figures take.
int wandering_observers(int count) {
  constexpr int most_tracks = 16384;
  constexpr int least = 16;
  return std::max(most_tracks / count, least);
}

struct TokenOptions {
  std::string key_file;
  std::string key_id;
  std::string audience{token::default_audience};
};

struct BotsOptions {
  LinkOptions link;
  SwarmOptions swarm;
  float seconds = 30;
  float ramp = 0;
  BehaviourKind behaviour = BehaviourKind::wander;
  TokenOptions tokens;
  std::string metrics;
  std::vector<std::string> thresholds;
  std::string report;
};

TokenMaker token_maker_of(TokenOptions options) {
  if (options.key_file.empty()) {
    if (options.key_id.empty() && options.audience == token::default_audience) return {};
    throw InputError("--token-key-id and --token-audience need --token-key");
  }
  const auto key = or_throw(crypto::read_key_file(options.key_file, crypto::KeyKind::signing));
  if (options.key_id.empty()) options.key_id = token::default_key_id(key.public_key);
  return [options, key](const std::string& name, const crypto::PublicKey& client_key) {
    return token::mint_token(
        {name, options.audience, std::time(nullptr) + token_seconds, client_key}, key.secret,
        options.key_id);
  };
}

SwarmOptions swarm_options_of(BotsOptions& options) {
  SwarmOptions swarm = options.swarm;
  swarm.make_token = token_maker_of(options.tokens);
  swarm.client = options.link.open();
  swarm.level_cache = options.link.level_cache();
  swarm.seed = options.link.seed();
  if (options.behaviour == BehaviourKind::wander)
    swarm.observers = wandering_observers(swarm.count);
  if (options.ramp > 0) swarm.joins_per_second = static_cast<float>(swarm.count) / options.ramp;
  return swarm;
}

BotsResult run_watched(Swarm& swarm, const BotsOptions& options, report::LoadReport& report) {
  std::optional<ServerWatch> watch;
  if (!options.metrics.empty()) watch.emplace(find_server(options.metrics, usual_http_port));
  const auto on_settled = [&] {
    if (watch) watch->start_measuring();
  };
  const auto on_interval = [&](const Interval& interval) {
    report.add(interval);
    if (!watch) return;
    for (const report::ServerInterval& read : watch->take_stretches()) report.add(read);
  };
  BotsResult result{.generator = run_swarm(swarm, options.seconds, {on_settled, on_interval})};
  result.totals = swarm.totals();
  result.asked_seconds = options.seconds;
  if (watch) {
    result.has_metrics = true;
    result.server = watch->finish();
    result.metrics_trouble = watch->trouble();
  }
  return result;
}

ExitCode load_server(BotsOptions& options, std::span<const Threshold> thresholds,
                     report::LoadReport& report, const ReportFile& file) {
  allow_many_sockets();  // each bot has one, and a second behind the network simulator
  Swarm swarm(swarm_options_of(options), maker_of(options.behaviour), clock_seconds());
  const BotsResult result = run_watched(swarm, options, report);
  if (result.totals.connected == 0 && !result.totals.endings.empty()) {
    throw EnvironmentError(fmt::format("could not join {} ({})", options.link.server(),
                                       result.totals.endings.begin()->first));
  }

  report::Summary summary = result.summary(thresholds);
  summary.subtitle = fmt::format("{} {} bots for {:.1f} s on {}", options.swarm.count,
                                 name_of(options.behaviour), result.generator.elapsed,
                                 options.link.describe(swarm.server_name(), swarm.tick_rate()));
  const ExitCode code = print_result(result.json(), summary, options.link.json());
  file.write(summary);
  return code;
}

ExitCode run_bots(BotsOptions& options) {
  const auto thresholds = parse_thresholds(options.thresholds, !options.metrics.empty());
  hold_stop_signals();
  report::LoadReport report;
  const ReportFile file(
      options.report,
      fmt::format("{} {} bots for {:g} s on {}", options.swarm.count, name_of(options.behaviour),
                  options.seconds, options.link.server()),
      [&](const report::Summary& summary) { return report.html(summary); });
  return file.guard([&] { return load_server(options, thresholds, report, file); });
}

}  // namespace

void add_bots_command(Subcommand root) {
  Subcommand command = root.subcommand(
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
      [options](std::string_view name) {
        options->behaviour = or_throw(parse_name<BehaviourKind>(name));
      },
      "wander runs, turns, jumps and fires; play also herds, heals and fights. [wander]");
  command.option("--token-key FILE", options->tokens.key_file,
                 "A signing key, with which each bot makes itself a join token.");
  command.option("--token-key-id ID", options->tokens.key_id,
                 "The key's id, if auth.token_keys gives it one.");
  command.option("--token-audience NAME", options->tokens.audience, "The server's auth.audience.");
  command.option("--metrics HOST:PORT", options->metrics,
                 "The server's HTTP address, for its tick time, CPU and memory.");
  command.option("--fail-if CONDITION", options->thresholds,
                 "Also exit with 1 if, say, 'entity_age_p99_ms>250'. May be repeated.");
  command.option("--report FILE", options->report, "Write an HTML page with plots of the run.");
  command.on_run([options] { return run_bots(*options); });
}

}  // namespace tallyho::client
