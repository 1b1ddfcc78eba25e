#include "client-stub/tools/bots/replay.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "client-stub/tools/cli/link_options.hpp"
#include "client-stub/tools/cli/report_file.hpp"
#include "client-stub/tools/cli/results.hpp"
#include "client-stub/tools/cli/subcommands.hpp"
#include "client-stub/tools/report/replay_report.hpp"
#include "protocol/crypto/key_file.hpp"
#include "shared/input_script/input_script.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/clock.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::client {
namespace {

constexpr std::size_t max_script_bytes = 32 * mebibyte;
constexpr double min_share_compared = 0.9;
constexpr Seconds replay_frame = 0.004;

struct ReplayOptions {
  LinkOptions link;
  std::string script;
  std::string name = "replay";
  std::string identity;
  std::string token;
  std::optional<Team> team;
  std::string class_name = "soldier";
  std::vector<std::string> overrides;
  std::string report;
};

ClientOptions client_options_of(ReplayOptions& options) {
  ClientOptions client = options.link.open();
  if (!options.identity.empty()) {
    client.connection.identity =
        or_throw(crypto::load_or_create_key(options.identity, crypto::KeyKind::identity));
  }
  client.hello.name = options.name;
  client.hello.team = options.team;
  // An older server goes by the number alone.
  client.hello.player_class = from_name<PlayerClass>(options.class_name).value_or(PlayerClass{});
  client.hello.class_name = options.class_name;
  client.hello.token = options.token;
  client.overrides = options.overrides;
  return client;
}

Json replay_result(const Replay& replay, const Client& client) {
  const ClientStats& stats = client.stats();
  const AbilityTable& rows = client.settings().abilities;
  Json result = to_json(stats.prediction);
  result["snapshots_received"] = stats.snapshots;
  result["snapshots_compared"] = stats.prediction.snapshots_compared;
  Json& abilities = result["abilities"] = Json::object();
  for (std::size_t ability = 0; ability < replay.uses().size(); ++ability) {
    const int uses = replay.uses()[ability];
    if (uses > 0) abilities[std::string(rows.name_of(static_cast<Ability>(ability)))] = uses;
  }
  return result;
}

/// Why the check failed; empty when it passed.
std::string replay_failure(const Replay& replay, const ClientStats& stats) {
  if (stats.prediction.first_mismatch)
    return "mispredicted at " + explain(*stats.prediction.first_mismatch);
  if (!replay.finished())
    return fmt::format("stopped after {} ticks of the input", replay.ticks_played());
  // The first snapshot of a level is where prediction starts, so it cannot be compared.
  if (static_cast<double>(stats.prediction.snapshots_compared + 1) <
      min_share_compared * static_cast<double>(stats.snapshots)) {
    return "too few of the snapshots were compared";
  }
  return "";
}

ExitCode play_input(Replay& replay, ReplayOptions& options, report::ReplayReport& report,
                    const ReportFile& file) {
  const auto connected = or_throw(
      Client::connect(client_options_of(options),
                      std::make_shared<LevelCache>(options.link.level_cache()), clock_seconds()));
  Client& client = *connected;
  while (!replay.finished() && sleep_until(clock_now() + to_nanoseconds(replay_frame))) {
    replay.update(client, clock_seconds());
    if (const auto known = client.settings().classes.find(options.class_name);
        !known && client.welcome())
      throw InputError("--class", 0, known.error().message);
    if (!options.report.empty()) report.observe(client);
    if (const auto& goodbye = client.ended()) {
      throw EnvironmentError(fmt::format("{} {} ({})",
                                         client.stats().snapshots > 0 ? "lost" : "could not join",
                                         options.link.server(), explain(*goodbye)));
    }
  }
  const std::string server = client.playing() ? client.server_name() : "a server";
  client.leave();

  const Json result = replay_result(replay, client);
  report::Summary summary{.figures = figures_of(result)};
  summary.subtitle = fmt::format("{} on {}", options.script,
                                 options.link.describe(server, client.settings().tick_rate));
  if (const std::string failure = replay_failure(replay, client.stats()); !failure.empty())
    summary.failures.push_back(failure);
  const ExitCode code = print_result(result, summary, options.link.json());
  file.write(summary);
  return code;
}

ExitCode run_replay(ReplayOptions& options) {
  // Read first: were the two paths swapped, the report would replace the input.
  Replay replay(
      parse_input_script(read_text_file(options.script, max_script_bytes), options.script));
  if (std::error_code missing; std::filesystem::equivalent(options.report, options.script, missing))
    throw InputError(options.report, 0, "the report would replace the input file");
  hold_stop_signals();
  report::ReplayReport report;
  const ReportFile file(options.report,
                        fmt::format("{} on {}", options.script, options.link.server()),
                        [&](const report::Summary& summary) { return report.html(summary); });
  return file.guard([&] { return play_input(replay, options, report, file); });
}

}  // namespace

void add_replay_command(Subcommand root) {
  Subcommand command = root.subcommand(
      "replay", "Play an input file, and check each prediction against the server to the bit.");
  const auto options = std::make_shared<ReplayOptions>();
  command.argument("INPUT.csv", options->script,
                   "Rows of ticks, forward, right, yaw, pitch, buttons.");
  options->link.add_to(command);
  command.option("--name NAME", options->name, "The player's name.");
  command.option(
      "--team TEAM",
      [options](std::string_view name) { options->team = or_throw(parse_name<Team>(name)); },
      "red, blue or spectator. [the smaller team]");
  command.option("--class CLASS", options->class_name,
                 "soldier, medic, or another that the server has. [soldier]");
  command.option("--identity FILE", options->identity,
                 "The client's key, made if it is missing. XP belongs to it.");
  command.option("--token TOKEN", options->token, "A signed join token, made for this identity.");
  command.option(
      "--token-file FILE",
      [options](std::string_view path) {
        options->token = or_throw(read_secret_file(std::string(path)));
      },
      "The same, from a file.");
  command.option("--set KEY=VALUE", options->overrides,
                 "Changes the client's own copy of a setting, to prove that the check can fail.");
  command.option("--report FILE", options->report,
                 "Write an HTML page with the path and the speed.");
  command.on_run([options] { return run_replay(*options); });
}

}  // namespace tallyho::client
