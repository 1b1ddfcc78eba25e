#include <fmt/core.h>

#include "server/cli/subcommands.hpp"
#include "server/ops/agones.hpp"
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

/// Null unless the server runs under Agones.
std::unique_ptr<ops::Agones> join_agones(runtime::Server& server, const runtime::Log& log) {
  const auto port = ops::agones_port();
  if (!port) return nullptr;
  server.make_match_last();
  return std::make_unique<ops::Agones>(
      *port, [&log](std::string_view line) { log.info(line); },
      [&log](std::string_view line) { log.warn(line); });
}

ExitCode serve(ServeOptions& options) {
  runtime::Config config;
  SettingTable table;
  describe(table, config);
  options.sources.apply(table);
  or_throw(check_tables(config.match.sim));
  if (options.print_config) {
    game::mark_level_aliases(table, config.match);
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
  runtime::run_ticks(server, config.match.sim.tick_rate, log, [&] {
    if (agones) agones->beat(server.net());
  });
  server.profiles().close();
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
  options->sources.add_listening_shorthands(command);
  shorthand("--map FILE", "server.maps", "The level, or several with commas between. [farm]");
  shorthand("--mode MODE", "match.mode", "farm, tdm, ctf, or a .lua file. [farm]");
  shorthand("--tick-rate N", "server.tick_rate", "Ticks a second, 20 to 128. [64]");
  shorthand("--db PATH-OR-URL", "store.db",
            "A SQLite file or a postgresql:// URL. [tallyho-data/profiles.db]");
  shorthand("--bots N", "bots.fill", "Keep the match at N players with the server's own bots. [0]");
  shorthand("--record FILE-OR-FOLDER", "record.path", "Record each match, for verify and inspect.");
  command.flag("--print-config", options->print_config, "Print every setting as TOML, and exit.");
  command.on_run([options] { return serve(*options); });
}

}  // namespace tallyho::cli
