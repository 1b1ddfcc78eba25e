#include "server/cli/inspect.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "server/cli/inspect_output.hpp"
#include "server/record/input_file.hpp"
#include "server/record/limits.hpp"
#include "shared/input_script/input_script.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::app {
namespace {

struct InspectOptions {
  std::string path;
  std::string at;
  int around_seconds = 5;
  std::string player;
  std::string export_path;
  bool json = false;
};

[[noreturn]] void refuse_absentee(const std::string& wanted, const record::Survey& whole) {
  std::vector<std::string_view> names;
  for (const record::Attendance& player : whole.players) {
    if (equal_ignoring_case(player.profile.name, wanted) || player.profile.account == wanted) {
      throw InputError(quote(wanted) + " was not in the match at that time");
    }
    names.emplace_back(player.profile.name);
  }
  const auto nearest = nearest_name(wanted, names);
  throw InputError("nobody in it is called " + quote(wanted) +
                   (nearest ? "; did you mean " + quote(*nearest) + "?" : ""));
}

[[noreturn]] void refuse_namesakes(const std::string& wanted, const record::Survey& survey) {
  throw InputError(fmt::format(
      "{} accounts are called {}; give --player one of them, such as {}, or leave it out to list "
      "them all",
      survey.players.size(), quote(wanted), survey.players.front().profile.account));
}

record::Survey survey_for(const InspectOptions& options, ByteView file) {
  record::Survey whole = record::survey(file);
  if (options.at.empty() && options.player.empty()) return whole;
  const record::Window window =
      options.at.empty()
          ? record::Window{}
          : record::window_at(options.at, options.around_seconds * 1000, whole.first, whole.last);
  record::Survey part = record::survey(file, window, options.player);
  if (options.player.empty()) return part;
  if (part.players.empty()) refuse_absentee(options.player, whole);
  if (part.players.size() > 1) refuse_namesakes(options.player, part);
  return part;
}

void export_inputs(const std::vector<Input>& inputs, const std::string& path) {
  if (inputs.empty()) throw InputError("--export: the player took no step in that time");
  if (std::ssize(inputs) > max_script_ticks) {
    throw InputError(fmt::format("--export: an input file holds {} ticks; pick fewer with --at",
                                 max_script_ticks));
  }
  write_file(path, record::format_input_file(inputs));
  const auto respelt =
      std::ranges::count_if(inputs, [](Input input) { return record::spellable(input) != input; });
  if (respelt > 0) {
    fmt::print(stderr, "warning: {} inputs had spare bits set, which the file leaves out\n",
               respelt);
  }
}

void check_export(const InspectOptions& options) {
  if (options.export_path.empty()) return;
  if (options.player.empty()) throw InputError("--export needs --player");
  std::error_code absent;
  if (std::filesystem::equivalent(options.path, options.export_path, absent)) {
    throw InputError("--export would overwrite the recording");
  }
}

ExitCode run_inspect(const InspectOptions& options) {
  check_export(options);
  const std::string file = read_file(options.path, record::max_file_bytes);
  record::Survey survey;
  try {
    survey = survey_for(options, as_bytes(file));
  } catch (const InputError& error) {
    throw InputError(options.path, 0, error.what());
  }
  if (!options.export_path.empty()) export_inputs(survey.inputs, options.export_path);
  if (survey.lists_cut_short) {
    fmt::print(stderr, "warning: lists stop at {} items\n", record::max_survey_items);
  }
  options.json ? print_survey_json(survey) : print_survey(survey);
  return ExitCode::success;
}

}  // namespace

void add_inspect_command(Command root) {
  const auto options = std::make_shared<InspectOptions>();
  Command command =
      root.subcommand("inspect", "Show who was in a recording, or what one player went through.");
  command.argument("RECORDING", options->path, "A file from serve --record, by any build.");
  command.option("--at TIME", options->at,
                 "21:04 or 21:04:30 in UTC, an ISO 8601 time, or an offset such as 90 or +1:30.");
  command.option("--around SECONDS", options->around_seconds, {1, 3600},
                 "How much to show on each side of that time.");
  command.option("--player NAME", options->player, "A name, or an account.");
  command.option("--export FILE.csv", options->export_path,
                 "Write the player's input, for tallyho-client replay.");
  command.flag("--json", options->json, "Print one JSON object.");
  command.on_run([options] { return run_inspect(*options); });
}

}  // namespace tallyho::app
