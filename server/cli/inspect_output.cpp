#include "server/cli/inspect_output.hpp"

#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/runtime/log.hpp"

namespace tallyho::app {
namespace {

using SurveyJson = nlohmann::ordered_json;
using record::clock_time;
using record::iso_time;

double in_seconds(std::int64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; }

SurveyJson timed(const record::Moment& at, const SurveyJson& rest) {
  SurveyJson json = {
      {"tick", at.tick}, {"offset", in_seconds(at.offset_ms)}, {"time", iso_time(at.utc)}};
  json.update(rest);
  return json;
}

SurveyJson survey_item(const record::Attendance& player) {
  return {{"name", player.profile.name},
          {"account", player.profile.account},
          {"team", name_of(player.profile.team)},
          {"class", name_of(player.profile.player_class)},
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

SurveyJson survey_item(const record::Sample& sample) {
  const auto axes = [](Vec3 v) { return std::array{v.x, v.y, v.z}; };
  return timed(sample.at, {{"position", axes(sample.view.position)},
                           {"velocity", axes(sample.view.velocity)},
                           {"life", name_of(sample.view.life)},
                           {"health", sample.view.health},
                           {"round_trip_ms", sample.view.round_trip_ms},
                           {"missing_inputs", sample.counts.missing},
                           {"late_ticks", sample.counts.late_ticks}});
}

SurveyJson survey_item(const record::InterventionRun& run) {
  return timed(run.at, {{"cause", name_of(run.cause)}, {"ticks", run.ticks}});
}

SurveyJson survey_item(const record::TimedNote& note) {
  return timed(note.at, {{"text", note.text}});
}

SurveyJson survey_item(const record::Stall& stall) {
  return timed(stall.at, {{"ms", stall.milliseconds}});
}

template <typename Item>
SurveyJson survey_list(const std::vector<Item>& items) {
  SurveyJson list = SurveyJson::array();
  for (const Item& item : items) list.push_back(survey_item(item));
  return list;
}

void print_attendance(const record::Survey& survey) {
  constexpr std::string_view row = "{:<20} {:<9} {:>5} {:>8} {:>8} {:>7} {:>7} {:>6} {:>13}  {}\n";
  fmt::print("\n");
  fmt::print(row, "player", "team", "score", "seconds", "rtt mean", "rtt max", "missing", "late",
             "interventions", "account");
  for (const record::Attendance& player : survey.players) {
    fmt::print(row, in_quotes(player.profile.name), name_of(player.profile.team), player.score,
               player.ticks / survey.start.tick_rate, player.mean_round_trip_ms(),
               player.max_round_trip_ms, player.counts.missing, player.counts.late_ticks,
               player.interventions, player.profile.account);
  }
}

void print_happenings(const record::Survey& survey) {
  std::multimap<record::UtcMs, std::string> lines;
  for (const auto& [at, text] : survey.notes) lines.emplace(at.utc, text);
  for (const auto& [at, milliseconds] : survey.stalls) {
    lines.emplace(at.utc, fmt::format("the server had stalled for {} ms", milliseconds));
  }
  for (const auto& [at, cause, ticks] : survey.interventions) {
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

}  // namespace

void print_survey_json(const record::Survey& survey) {
  const std::map settings(survey.start.settings.begin(), survey.start.settings.end());
  const SurveyJson report = {{"build", survey.start.build},
                             {"map", survey.start.map},
                             {"tick_rate", survey.start.tick_rate},
                             {"start", iso_time(survey.first.utc)},
                             {"end", iso_time(survey.last.utc)},
                             {"seconds", in_seconds(survey.last.offset_ms)},
                             {"cut_off", survey.cut_off},
                             {"players", survey_list(survey.players)},
                             {"notes", survey_list(survey.notes)},
                             {"stalls", survey_list(survey.stalls)},
                             {"interventions", survey_list(survey.interventions)},
                             {"samples", survey_list(survey.samples)},
                             {"settings", settings}};
  // A setting that is a path need not be UTF-8.
  fmt::print("{}\n", report.dump(-1, ' ', false, SurveyJson::error_handler_t::replace));
}

void print_survey(const record::Survey& survey) {
  fmt::print("{} at {} Hz, recorded by build {}\n", in_quotes(survey.start.map),
             survey.start.tick_rate, survey.start.build);
  fmt::print("{} to {}, {:.1f} s{}\n", iso_time(survey.first.utc), iso_time(survey.last.utc),
             in_seconds(survey.last.offset_ms), survey.cut_off ? ", where it is cut off" : "");
  if (!survey.players.empty()) print_attendance(survey);
  print_happenings(survey);
  if (!survey.samples.empty()) print_samples(survey.samples);
}

}  // namespace tallyho::app
