#include <cstdlib>
#include <thread>

#include <fmt/core.h>

#include "server/cli/subcommands.hpp"
#include "server/ops/agones.hpp"
#include "server/runtime/config_sources.hpp"
#include "server/runtime/http_service.hpp"
#include "server/runtime/server.hpp"
#include "server/runtime/tick_schedule.hpp"
#include "server/runtime/web_service.hpp"

namespace tallyho::cli {
namespace {

constexpr Seconds goodbye_timeout = 0.5;
constexpr std::chrono::milliseconds exit_deadline{1800};

struct ServeOptions {
  runtime::ConfigSources sources;
  bool print_config = false;
};

/// Null unless the server runs under Agones.
std::unique_ptr<ops::Agones> join_agones(runtime::Server& server, const runtime::Log& log) {
  const auto port = ops::agones_port();
  if (!port) return nullptr;
  server.make_match_last();
  return std::make_unique<ops::Agones>(
      *port, [&log](std::string_view line) { log.info(line); },
      [&log](std::string_view line) { log.warn(line); });
}

/// Until a signal comes, or the server has finished.
void run_ticks(runtime::Server& server, ops::Agones* agones, int tick_rate,
               const runtime::Log& log) {
  runtime::TickSchedule schedule(tick_rate, clock_now());
  RateLimit warnings;
  while (!server.finished() && sleep_until(schedule.deadline())) {
    server.tick(clock_seconds());
    if (agones != nullptr) agones->beat(server.net());
    const Nanoseconds end = clock_now();
    const std::int64_t missed = schedule.advance(end);
    if (missed > 0 || end > schedule.deadline()) server.monitor().note_late_tick(missed);
    if (missed > 0 && warnings.allow(clock_seconds(), {0.2, 3})) {
      log.warn(fmt::format("the server stalled, and has skipped {} ticks", missed));
    }
  }
}

void stop(runtime::Server& server, int tick_rate, const runtime::Log& log) {
  log.info("stopping");
  // A stuck reader of the log, or a map in mid-bake, must not keep the process alive.
  std::thread([] {
    std::this_thread::sleep_for(exit_deadline);
    std::_Exit(0);
  }).detach();

  server.begin_stop();
  const Seconds deadline = clock_seconds() + goodbye_timeout;
  do {
    server.tick(clock_seconds());
    sleep_until(clock_now() + to_nanoseconds(1.0 / tick_rate));
  } while (!server.stopped() && clock_seconds() < deadline);
  server.profiles().close();
}

ExitCode serve(ServeOptions& options) {
  runtime::Config config;
  SettingTable table;
  describe(table, config);
  options.sources.apply(table);
  if (options.print_config) {
    fmt::print("{}", runtime::to_toml(table));
    return ExitCode::success;
  }

  hold_stop_signals();
  const runtime::Log log(config.log);
  for (const std::string& warning : options.sources.warnings()) log.warn(warning);
  runtime::Server server(config, log);
  const runtime::HttpService http(config, log, server.monitor().channels());
  const runtime::WebService web(config.web, log, server.upgrades());
  const auto agones = join_agones(server, log);
  server.start_recording();
  server.announce_start();
  run_ticks(server, agones.get(), config.match.sim.tick_rate, log);
  stop(server, config.match.sim.tick_rate, log);
  return ExitCode::success;
}

}  // namespace

void add_serve_command(Subcommand root) {
  Subcommand command = root.subcommand("serve", "Serve a match. This is the default command.");
  const auto options = std::make_shared<ServeOptions>();
  const auto shorthand = [&](std::string_view usage, const std::string& key,
                             const std::string& help) {
    options->sources.add_shorthand(command, usage, key, help);
  };
  options->sources.add_options(command);
  shorthand("--map FILE", "server.maps", "The level, or several with commas between. [farm]");
  shorthand("--bind ADDRESS", "server.bind", "The address to listen on. [0.0.0.0]");
  shorthand("--port N", "server.port", "The UDP port. [27960]");
  shorthand("--tick-rate N", "server.tick_rate", "Ticks a second, 20 to 128. [64]");
  shorthand("--max-players N", "server.max_players", "Player slots, up to 1024. [64]");
  shorthand("--http ADDRESS:PORT", "http.listen",
            "Health, metrics, admin and the live view; or off. [127.0.0.1:27961]");
  shorthand("--web ADDRESS:PORT", "web.listen", "The web client, for players in browsers. [off]");
  shorthand("--db PATH-OR-URL", "store.db",
            "A SQLite file or a postgresql:// URL. [tallyho-data/profiles.db]");
  shorthand("--bots N", "bots.fill", "Keep the match at N players with the server's own bots. [0]");
  shorthand("--record FILE-OR-FOLDER", "record.path", "Record each match, for verify and inspect.");
  shorthand("--log-format FORMAT", "log.format", "text or json. [text]");
  command.flag("--print-config", options->print_config, "Print every setting as TOML, and exit.");
  command.on_run([options] { return serve(*options); });
}

}  // namespace tallyho::cli
