#include "server/cli/subcommands.hpp"
#include "server/runtime/config_sources.hpp"
#include "server/runtime/http_service.hpp"
#include "server/runtime/playback_server.hpp"
#include "server/runtime/web_service.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::cli {
namespace {

struct PlaybackOptions {
  std::string path;
  runtime::ConfigSources sources;
};

playback::Playback open_playback(const std::string& path, ByteView file) {
  try {
    return playback::Playback(file);
  } catch (const InputError& error) {
    throw InputError(path, 0, error.what());
  }
}

ExitCode run_playback(PlaybackOptions& options) {
  const runtime::Config config = options.sources.load();
  const std::string file = read_file(options.path, record::max_file_bytes);
  // While a stop signal still ends the process, as a long recording is slow to verify.
  playback::Playback playback = open_playback(options.path, as_bytes(file));

  hold_server_signals();
  const runtime::Log log(config.log);
  for (const std::string& warning : options.sources.warnings()) log.warn(warning);
  runtime::PlaybackServer server(config, log, playback);
  const runtime::HttpService http(config, log, server.monitor().channels());
  const runtime::WebService web(config.web, log, server.upgrades());
  server.announce_start();
  return runtime::run_ticks(server, playback.playhead().tick_rate(), log);
}

}  // namespace

void add_playback_command(Subcommand root) {
  const auto options = std::make_shared<PlaybackOptions>();
  Subcommand command = root.subcommand(
      "playback", "Serve a recording to spectators, who pause, speed up and seek by chat.");
  command.argument("RECORDING", options->path, "A file from serve --record.");
  options->sources.add_options(command);
  options->sources.add_listening_shorthands(command);
  command.on_run([options] { return run_playback(*options); });
}

}  // namespace tallyho::cli
