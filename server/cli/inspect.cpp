#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/cli/subcommands.hpp"
#include "server/record/input_file.hpp"
#include "server/record/limits.hpp"
#include "server/record/summary.hpp"
#include "server/runtime/log.hpp"
#include "shared/input_script/input_script.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::cli {
namespace {

using SummaryJson = nlohmann::ordered_json;
using record::clock_time;
using record::iso_time;

double in_seconds(std::int64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; }

std::array<float, 3> axes(Vec3 v) { return {v.x, v.y, v.z}; }

double rewind_ms(const game::ShotReport& shot, int tick_rate) {
  return shot.rewind * 1000.0 / game::rewind_steps_per_tick / tick_rate;
}

/// A shot is blocked when its line runs through the target, but the level stops it first.
std::string_view result_of(const game::ShotReport& shot) {
  if (!shot.nearest || shot.nearest->missed_by > 0) return "miss";
  return shot.nearest->hit ? "hit" : "blocked";
}

Vec3 soles_of(const Box& box) { return horizontal(box.centre()) + up * box.min.z; }

SummaryJson timed(const record::Timestamp& at, const SummaryJson& rest) {
  SummaryJson json = {
      {"tick", at.tick}, {"offset", in_seconds(at.offset_ms)}, {"time", iso_time(at.utc)}};
  json.update(rest);
  return json;
}

SummaryJson summary_item(const record::PlayerSession& player, const ClassTable& classes) {
  return {{"name", player.profile.name},
          {"account", player.profile.account},
          {"bot", player.profile.bot},
          {"team", name_of(player.profile.team)},
          {"class", classes.name_of(player.profile.player_class)},
          {"first_aid_xp", player.profile.first_aid_xp},
          {"score", player.score},
          {"ticks", player.ticks},
          {"inputs", player.counts.inputs},
          {"missing_inputs", player.counts.missing},
          {"late_ticks", player.counts.late_ticks},
          {"interventions", player.interventions},
          {"mean_round_trip_ms", player.mean_round_trip_ms()},
          {"max_round_trip_ms", player.max_round_trip_ms}};
}

SummaryJson summary_item(const record::Sample& sample) {
  return timed(sample.at, {{"position", axes(sample.view.position)},
                           {"velocity", axes(sample.view.velocity)},
                           {"life", name_of(sample.view.life)},
                           {"health", sample.view.health},
                           {"round_trip_ms", sample.view.round_trip_ms},
                           {"missing_inputs", sample.counts.missing},
                           {"late_ticks", sample.counts.late_ticks}});
}

SummaryJson summary_item(const record::InterventionRun& run) {
  return timed(run.at, {{"cause", name_of(run.cause)}, {"ticks", run.ticks}});
}

SummaryJson summary_item(const record::TimedNote& note) {
  return timed(note.at, {{"text", note.text}});
}

SummaryJson summary_item(const record::Stall& stall) {
  return timed(stall.at, {{"ms", stall.milliseconds}});
}

SummaryJson summary_item(const record::TimedShot& timed_shot, int tick_rate) {
  const game::ShotReport& shot = timed_shot.shot;
  SummaryJson nearest;
  if (const auto& target = shot.nearest) {
    nearest = {{"id", target->id},
               {"kind", target->id < max_slots ? "player" : "fox"},
               {"name", timed_shot.target_name},
               {"position", axes(soles_of(target->box))},
               {"box", {axes(target->box.min), axes(target->box.max)}},
               {"missed_by", target->missed_by}};
  }
  return timed(timed_shot.at, {{"eye", axes(shot.eye)},
                               {"yaw", to_degrees(shot.aim.yaw)},
                               {"pitch", to_degrees(shot.aim.pitch)},
                               {"rewind_ms", rewind_ms(shot, tick_rate)},
                               {"result", result_of(shot)},
                               {"impact", axes(shot.impact)},
                               {"nearest", nearest}});
}

template <typename Item>
SummaryJson summary_list(const std::vector<Item>& items, const auto&... context) {
  SummaryJson list = SummaryJson::array();
  for (const Item& item : items) list.push_back(summary_item(item, context...));
  return list;
}

void print_attendance(const record::RecordingSummary& summary) {
  constexpr std::string_view row = "{:<20} {:<9} {:>5} {:>8} {:>8} {:>7} {:>7} {:>6} {:>13}  {}\n";
  fmt::print("\n");
  fmt::print(row, "player", "team", "score", "seconds", "rtt mean", "rtt max", "missing", "late",
             "interventions", "account");
  for (const record::PlayerSession& player : summary.players) {
    fmt::print(row, runtime::in_quotes(player.profile.name), name_of(player.profile.team),
               player.score, player.ticks / summary.start.tick_rate, player.mean_round_trip_ms(),
               player.max_round_trip_ms, player.counts.missing, player.counts.late_ticks,
               player.interventions, player.profile.bot ? "bot" : player.profile.account);
  }
}

void print_happenings(const record::RecordingSummary& summary) {
  std::multimap<record::UtcMs, std::string> lines;
  for (const auto& [at, text] : summary.notes) lines.emplace(at.utc, text);
  for (const auto& [at, milliseconds] : summary.stalls) {
    lines.emplace(at.utc, fmt::format("the server had stalled for {} ms", milliseconds));
  }
  for (const auto& [at, cause, ticks] : summary.interventions) {
    lines.emplace(at.utc, fmt::format("intervention: {}{}", name_of(cause),
                                      ticks > 1 ? fmt::format(", for {} ticks", ticks) : ""));
  }
  if (!lines.empty()) fmt::print("\n");
  for (const auto& [utc, line] : lines) fmt::print("{}  {}\n", clock_time(utc), line);
}

void print_samples(const std::vector<record::Sample>& samples) {
  fmt::print("\n{:<12} {:>8} {:>8} {:>8} {:>8} {:>6} {:>6} {:>5} {:>7} {:>4}\n", "time", "tick",
             "x", "y", "z", "speed", "health", "rtt", "missing", "late");
  for (const auto& [at, view, counts] : samples) {
    const auto [x, y, z] = view.position;
    fmt::print("{} {:>8} {:>8.1f} {:>8.1f} {:>8.1f} {:>6.0f} {:>6} {:>5} {:>7} {:>4}\n",
               clock_time(at.utc), at.tick, x, y, z, length(horizontal(view.velocity)), view.health,
               view.round_trip_ms, counts.missing, counts.late_ticks);
  }
}

std::string shown_point(Vec3 point) {
  return fmt::format("{:.1f} {:.1f} {:.1f}", point.x, point.y, point.z);
}

std::string explain_shot(const record::TimedShot& timed_shot) {
  const game::ShotReport& shot = timed_shot.shot;
  if (!shot.nearest) return "miss: there was no target";
  const auto& [id, box, missed_by, hit] = *shot.nearest;
  const std::string target = fmt::format(
      "{}, judged at {}",
      id < max_slots ? runtime::in_quotes(timed_shot.target_name) : fmt::format("fox {}", id),
      shown_point(soles_of(box)));
  if (hit) return "hit " + target;
  if (missed_by > 0) return fmt::format("miss by {:.1f} of {}", missed_by, target);
  return fmt::format("blocked at {}, short of {}", shown_point(shot.impact), target);
}

void print_shots(const record::RecordingSummary& summary) {
  fmt::print("\n{:<12} {:>8} {:>22} {:>7} {:>6} {:>6}  {}\n", "shot at", "tick", "from", "yaw",
             "pitch", "rewind", "result");
  for (const record::TimedShot& timed_shot : summary.shots) {
    const game::ShotReport& shot = timed_shot.shot;
    fmt::print("{} {:>8} {:>22} {:>7.2f} {:>6.2f} {:>6.0f}  {}\n", clock_time(timed_shot.at.utc),
               timed_shot.at.tick, shown_point(shot.eye), to_degrees(shot.aim.yaw),
               to_degrees(shot.aim.pitch), rewind_ms(shot, summary.start.tick_rate),
               explain_shot(timed_shot));
  }
}

void print_summary_json(const record::RecordingSummary& summary) {
  const std::map settings(summary.start.settings.begin(), summary.start.settings.end());
  const SummaryJson report = {
      {"build", summary.start.build},
      {"map", summary.start.map},
      {"mode", summary.start.ruleset.mode_name()},
      {"tick_rate", summary.start.tick_rate},
      {"start", iso_time(summary.first.utc)},
      {"end", iso_time(summary.last.utc)},
      {"seconds", in_seconds(summary.last.offset_ms)},
      {"cut_off", summary.cut_off},
      {"players", summary_list(summary.players, record::classes_of(summary.start))},
      {"notes", summary_list(summary.notes)},
      {"stalls", summary_list(summary.stalls)},
      {"interventions", summary_list(summary.interventions)},
      {"shots", summary_list(summary.shots, summary.start.tick_rate)},
      {"samples", summary_list(summary.samples)},
      {"settings", settings}};
  // A setting that is a path need not be UTF-8.
  fmt::print("{}\n", report.dump(-1, ' ', false, SummaryJson::error_handler_t::replace));
}

void print_summary(const record::RecordingSummary& summary) {
  fmt::print("{} at {} Hz, recorded by build {}\n", runtime::in_quotes(summary.start.map),
             summary.start.tick_rate, summary.start.build);
  fmt::print("{} to {}, {:.1f} s{}\n", iso_time(summary.first.utc), iso_time(summary.last.utc),
             in_seconds(summary.last.offset_ms), summary.cut_off ? ", where it is cut off" : "");
  if (!summary.players.empty()) print_attendance(summary);
  print_happenings(summary);
  if (!summary.shots.empty()) print_shots(summary);
  if (!summary.samples.empty()) print_samples(summary.samples);
}

struct InspectOptions {
  std::string path;
  std::string at;
  int around_seconds = 5;
  std::string player;
  std::string export_path;
  bool json = false;
};

[[noreturn]] void refuse_absent_player(const std::string& wanted,
                                       const record::RecordingSummary& whole) {
  std::vector<std::string_view> names;
  for (const record::PlayerSession& player : whole.players) {
    if (equal_ignoring_case(player.profile.name, wanted) || player.profile.account == wanted) {
      throw InputError(quote(wanted) + " was not in the match at that time");
    }
    names.emplace_back(player.profile.name);
  }
  const auto nearest = nearest_name(wanted, names);
  throw InputError("nobody in it is called " + quote(wanted) +
                   (nearest ? "; did you mean " + quote(*nearest) + "?" : ""));
}

[[noreturn]] void refuse_namesakes(const std::string& wanted,
                                   const record::RecordingSummary& summary) {
  throw InputError(fmt::format(
      "{} accounts are called {}; give --player one of them, such as {}, or leave it out to list "
      "them all",
      summary.players.size(), quote(wanted), summary.players.front().profile.account));
}

record::RecordingSummary summary_for(const InspectOptions& options, ByteView file) {
  record::RecordingSummary whole = record::summarise(file);
  if (options.at.empty() && options.player.empty()) return whole;
  const record::Window window =
      options.at.empty()
          ? record::Window{}
          : record::window_at(options.at, options.around_seconds * 1000, whole.first, whole.last);
  record::RecordingSummary part = record::summarise(file, window, options.player);
  if (options.player.empty()) return part;
  if (part.players.empty()) refuse_absent_player(options.player, whole);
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
  record::RecordingSummary summary;
  try {
    summary = summary_for(options, as_bytes(file));
  } catch (const InputError& error) {
    throw InputError(options.path, 0, error.what());
  }
  if (!options.export_path.empty()) export_inputs(summary.inputs, options.export_path);
  if (summary.lists_cut_short) {
    fmt::print(stderr, "warning: lists stop at {} items\n", record::max_summary_items);
  }
  options.json ? print_summary_json(summary) : print_summary(summary);
  return ExitCode::success;
}

}  // namespace

void add_inspect_command(Subcommand root) {
  const auto options = std::make_shared<InspectOptions>();
  Subcommand command =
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

}  // namespace tallyho::cli
