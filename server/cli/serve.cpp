#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "server/cli/console.hpp"
#include "server/cli/subcommands.hpp"
#include "server/runtime/agones_lifecycle.hpp"
#include "server/runtime/config_sources.hpp"
#include "server/runtime/http_service.hpp"
#include "server/runtime/server.hpp"
#include "server/runtime/web_service.hpp"

namespace tallyho::cli {
namespace {

struct ServeOptions {
  runtime::ConfigSources sources;
  bool print_config = false;
};

ExitCode print_config(ServeOptions& options) {
  runtime::Config config;
  SettingTable table;
  describe(table, config);
  options.sources.apply(table);
  or_throw(check_tables(config.match.sim));
  game::mark_level_aliases(table, config.match);
  fmt::print("{}", runtime::to_toml(table));
  return ExitCode::success;
}

ExitCode serve(ServeOptions& options) {
  // Before anything is opened, which would take the place of an input that is closed.
  const bool has_input = fcntl(STDIN_FILENO, F_GETFD) != -1;
  const runtime::Config config = options.sources.load_for_serving();
  const auto agones_port = ops::agones_port();
  hold_server_signals();
  const runtime::Log log(config.log);
  for (const std::string& warning : options.sources.warnings()) log.warn(warning);

  std::jthread early_stop = runtime::watch_for_early_stop(log);
  runtime::Server server(config, log, [&options] { return options.sources.load_for_serving(); });
  early_stop = {};

  const runtime::HttpService http(config, log, server.monitor().channels());
  const runtime::WebService web(config.web, log, server.upgrades());
  server.start_recording();
  std::optional<runtime::AgonesLifecycle> agones;
  if (agones_port) agones.emplace(*agones_port, server, log);
  std::optional<Console> console;
  if (config.console && has_input) console.emplace(server.monitor().channels());
  server.announce_start();

  const auto after_tick = [&] {
    if (take_hangup()) server.reload("SIGHUP");
    return agones ? agones->update(clock_seconds()) : !server.finished();
  };
  const auto close = [&] {
    if (!server.close()) return ExitCode::environment_failed;
    return agones && agones->has_failed() ? ExitCode::bad_input : ExitCode::success;
  };
  return runtime::run_ticks(server, config.match.sim.tick_rate, log, {after_tick, close});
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
  options->sources.add_listening_shorthands(command);
  shorthand("--map FILE", "server.maps", "The level, or several with commas between. [farm]");
  shorthand("--mode MODE", "match.mode", "farm, tdm, ctf, or a .lua file. [farm]");
  shorthand("--tick-rate N", "server.tick_rate", "Ticks a second, 20 to 128. [64]");
  shorthand("--db PATH-OR-URL", "store.db",
            "A SQLite file or a postgresql:// URL. [tallyho-data/profiles.db]");
  shorthand("--bots N", "bots.fill", "Keep the match at N players with the server's own bots. [0]");
  shorthand("--record FILE-OR-FOLDER", "record.path", "Record each match, for verify and inspect.");
  command.flag("--print-config", options->print_config, "Print every setting as TOML, and exit.");
  command.on_run(
      [options] { return options->print_config ? print_config(*options) : serve(*options); });
}

}  // namespace tallyho::cli
