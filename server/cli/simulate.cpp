#include <cstdio>

#include <fmt/core.h>

#include "server/cli/subcommands.hpp"
#include "server/scenario/run.hpp"
#include "shared/util/error.hpp"

namespace tallyho::cli {
namespace {

struct SimulateOptions {
  std::string path;
  bool quiet = false;
};

ExitCode simulate(const SimulateOptions& options) {
  scenario::RunOutput output{
      .note = [](std::string_view line) { fmt::print(stderr, "{}\n", line); }};
  if (!options.quiet) output.tick = [](std::string_view line) { fmt::print("{}\n", line); };
  const bool has_passed = scenario::run_scenario(scenario::load_scenario(options.path), output);
  if (std::fflush(stdout) != 0) throw EnvironmentError("the output could not be written");
  return has_passed ? ExitCode::success : ExitCode::check_failed;
}

}  // namespace

void add_simulate_command(Subcommand root) {
  Subcommand command = root.subcommand(
      "simulate",
      "Run a scenario with no network, print each tick as JSON, and check what it expects.");
  const auto options = std::make_shared<SimulateOptions>();
  command.argument("SCENARIO", options->path, "A scenario's TOML file");
  command.flag("--quiet", options->quiet, "Print no ticks.");
  command.on_run([options] { return simulate(*options); });
}

}  // namespace tallyho::cli
