#include "server/record/recorder.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/core.h>

#include "server/record/format/replay_data.hpp"
#include "server/record/verify.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::record {
namespace {

constexpr int views_per_second = 8;

/// Each block starts with an anchor, and there is another whenever ticks stray this far from it.
constexpr UtcMs max_drift_ms = 50;

/// A block is written within a second of any change, which is all that a crash can lose. While
/// nobody is there, longer blocks keep the file small.
constexpr int idle_block_seconds = 60;
constexpr std::size_t full_block_bytes = mebibyte / 2;

SettingList public_values(const SettingTable& table) {
  SettingList values;
  for (const Setting& setting : table.all()) {
    if (!setting.secret) values.emplace_back(setting.key, setting.print());
  }
  return values;
}

}  // namespace

Recorder::Recorder(const RecordSettings& settings, const SettingTable& table, game::Match& match,
                   RecorderCallbacks callbacks)
    : match_(match),
      callbacks_(std::move(callbacks)),
      writer_(settings, callbacks_.clock(), callbacks_.inform, callbacks_.warn),
      start_{.build = build_name(),
             .tick_rate = match.settings().sim.tick_rate,
             .seed = match.seed(),
             .settings = public_values(table),
             .simulation_version = match.settings().sim.version} {
  begin_file();
  match_.observe([this](const game::MatchCommand& command) { on_command(command); });
}

Recorder::~Recorder() {
  match_.observe({});
  try {
    end_file();
  } catch (const std::exception&) {
    // Out of memory. The file reads as one that was cut off.
  }
}

void Recorder::note(std::string_view text) {
  add(Note{std::string(text)});
  block_due_ = match_.tick();
}

void Recorder::on_command(const game::MatchCommand& command) {
  if (const auto* step = std::get_if<game::command::Step>(&command))
    return add_step(step->commands);
  if (std::holds_alternative<game::command::ChangeArena>(command)) {
    end_file();
    begin_file();
  }
  add_command(command);
  std::visit(
      Overloaded{[&](const game::command::Join& join) { add_arrival(*match_.player(join.slot)); },
                 [&](const game::command::Resume& back) { add_arrival(*match_.player(back.slot)); },
                 [&](const game::command::Leave& leave) { add(Departure{leave.slot}); },
                 [](const auto&) {}},
      command);
  block_due_ = std::min(block_due_, match_.tick() + start_.tick_rate);
}

void Recorder::begin_file() {
  recording_ = true;
  start_.map = match_.arena()->level.name;
  start_.ruleset = match_.ruleset();
  update_values(start_.settings, values_of(match_.settings()));
  start_.tick = match_.tick();
  start_.utc = callbacks_.clock();
  block_ = {.arena = match_.arena(), .utc = start_.utc};
  add(start_);
  end_block();
  for (const game::Player& player : match_.players()) add_arrival(player);
}

void Recorder::end_file() {
  add(End{});
  hand_over();
}

void Recorder::add_command(const game::MatchCommand& command) {
  add(CommandBytes{store_command(command)});
}

void Recorder::add_arrival(const game::Player& player) {
  assert(player.slot() < max_slots);
  const Standing& standing = player.standing;
  const std::string account(callbacks_.client_of(player.slot()).account);
  add(Arrival{player.slot(), standing.name, account, standing.team, standing.player_class,
              standing.skills[0].xp, standing.bot});
  interventions_[player.slot()] = player.interventions.count;
}

void Recorder::add_step(std::span<const game::UserCommand> commands) {
  const Tick ticks = match_.tick() - start_.tick;
  if (ticks > max_match_seconds * start_.tick_rate) {
    give_up(fmt::format("this one has lasted {} days", max_match_days));
  }
  if (!recording_) return;

  auto& step = std::get<TickRecord>(step_);
  step.commands.assign(commands.begin(), commands.end());
  const bool is_hashed = !is_idle(match_) || ticks % start_.tick_rate == 0;
  step.hash = is_hashed ? std::optional(state_hash(match_)) : std::nullopt;
  add(step_);
  if (has_drifted()) add_anchor();
  add_interventions();
  for (const game::ShotReport& shot : match_.shots()) add(shot);
  if (ticks * views_per_second % start_.tick_rate < views_per_second && !is_idle(match_))
    add_views();
  if (match_.tick() >= block_due_ || block_.records.size() >= full_block_bytes) end_block();
}

void Recorder::add_interventions() {
  for (const game::Player& player : match_.players()) {
    const auto [count, latest] = player.interventions;
    if (std::exchange(interventions_[player.slot()], count) != count) {
      add(Overruled{player.slot(), latest});
    }
  }
}

void Recorder::add_views() {
  for (const game::Player& player : match_.players()) {
    const int round_trip_ms = callbacks_.client_of(player.slot()).round_trip_ms;
    add(View{.slot = player.slot(),
             .team = player.team(),
             .player_class = player.state.player_class,
             .life = player.state.life,
             .health = static_cast<std::uint8_t>(player.health),
             .round_trip_ms = static_cast<std::uint16_t>(std::clamp(round_trip_ms, 0, 65535)),
             .score = player.standing.score,
             .position = player.state.position,
             .velocity = player.state.velocity});
  }
}

void Recorder::add_anchor() {
  anchor_ = {match_.tick(), callbacks_.clock()};
  add(anchor_);
}

bool Recorder::has_drifted() const {
  return std::abs(callbacks_.clock() - utc_at(match_.tick(), anchor_, start_.tick_rate)) >
         max_drift_ms;
}

void Recorder::add(const Record& record) {
  if (recording_) encoder_.append(block_.records, record);
}

void Recorder::end_block() {
  hand_over();
  add_anchor();
  const Tick seconds = is_idle(match_) ? idle_block_seconds : 1;
  block_due_ = match_.tick() + seconds * start_.tick_rate;
}

void Recorder::hand_over() {
  if (recording_ && !writer_.offer(block_)) give_up("the disk is not keeping up");
}

void Recorder::give_up(std::string_view cause) {
  if (!std::exchange(recording_, false)) return;
  block_ = {};
  callbacks_.warn(fmt::format("recording has stopped until the next match: {}", cause));
}

}  // namespace tallyho::record
