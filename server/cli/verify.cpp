#include "server/record/verify.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/cli/subcommands.hpp"
#include "server/record/reader.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"

namespace tallyho::cli {
namespace {

struct VerifyOptions {
  std::string path;
  bool json = false;
};

void print_result_json(const record::VerifyResult& result, const std::string& recorded_by,
                       const std::string& this_build) {
  using Json = nlohmann::ordered_json;
  const Json difference = {{"tick", result.reached.tick},
                           {"time", record::iso_time(result.reached.utc)}};
  const Json report = {{"verified", !result.differs},
                       {"ticks", result.ticks},
                       {"seconds", static_cast<double>(result.reached.offset_ms) / 1000},
                       {"first_difference", result.differs ? difference : Json()},
                       {"cut_off", result.cut_off},
                       {"build", recorded_by},
                       {"same_build", recorded_by == this_build}};
  fmt::print("{}\n", report.dump());
}

void print_result(const record::VerifyResult& result) {
  const record::Timestamp& reached = result.reached;
  const double seconds = static_cast<double>(reached.offset_ms) / 1000;
  if (result.differs) {
    fmt::print("differs: first at tick {}, {:.3f} s into the match, at {}\n", reached.tick, seconds,
               record::iso_time(reached.utc));
  } else {
    fmt::print("verified: {} ticks, {:.1f} s{}\n", result.ticks, seconds,
               result.cut_off ? ", to where the file is cut off" : "");
  }
}

ExitCode verify_bytes(ByteView file, bool json) {
  const std::string recorded_by =
      plain_line(record::Reader(file).start().build, record::max_build_bytes);
  const std::string this_build = record::build_name();
  if (recorded_by != this_build) {
    fmt::print(stderr,
               "warning: this is build {}, and the recording is from build {}. Only that one is "
               "sure to play it the same way, so a failure here may mean nothing.\n",
               this_build, recorded_by);
  }
  const record::VerifyResult result = record::verify(file);
  json ? print_result_json(result, recorded_by, this_build) : print_result(result);
  return result.differs ? ExitCode::check_failed : ExitCode::success;
}

ExitCode run_verify(const VerifyOptions& options) {
  const std::string file = read_file(options.path, record::max_file_bytes);
  try {
    return verify_bytes(as_bytes(file), options.json);
  } catch (const InputError& error) {
    throw InputError(options.path, 0, error.what());
  }
}

}  // namespace

void add_verify_command(Subcommand root) {
  const auto options = std::make_shared<VerifyOptions>();
  Subcommand command =
      root.subcommand("verify", "Play a recording again, and name the first tick that differs.");
  command.argument("RECORDING", options->path, "A file from serve --record, by this build.");
  command.flag("--json", options->json, "Print one JSON object.");
  command.on_run([options] { return run_verify(*options); });
}

}  // namespace tallyho::cli
