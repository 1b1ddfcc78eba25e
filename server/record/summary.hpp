// What `inspect` reads from a recording.
#pragma once

#include "server/record/timestamp.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::record {

/// No list of a RecordingSummary grows longer, but for its inputs.
constexpr std::size_t max_summary_items = 65536;

/// How a player's inputs reached the server.
struct InputCounts {
  std::int64_t inputs = 0;      ///< their own that were run
  std::int64_t missing = 0;     ///< steps that the server made up
  std::int64_t late_ticks = 0;  ///< on which they took no step, because it was waiting
};

/// One account's part in the window, over all of its sessions.
struct PlayerSession {
  Arrival profile;
  int score = 0;
  std::int64_t ticks = 0;
  InputCounts counts;
  std::int64_t interventions = 0;
  int max_round_trip_ms = 0;
  std::int64_t total_round_trip_ms = 0;
  std::int64_t views = 0;

  int mean_round_trip_ms() const {
    return static_cast<int>(total_round_trip_ms / std::max<std::int64_t>(views, 1));
  }
};

struct Sample {
  Timestamp at;
  View view;
  InputCounts counts;  ///< since the sample before
};

/// Interventions of one cause, on one tick after another.
struct InterventionRun {
  Timestamp at;
  Intervention cause = Intervention::respawn;
  int ticks = 1;
};

struct TimedShot {
  Timestamp at;
  game::ShotReport shot;
  std::string target_name;  ///< of its nearest target, if that is a player
};

struct TimedNote {
  Timestamp at;
  std::string text;
};

/// The clock ran ahead of the match between two anchors.
struct Stall {
  Timestamp at;
  std::int64_t milliseconds = 0;
};

struct RecordingSummary {
  // Of the whole file.
  Start start;
  Timestamp first;
  Timestamp last;
  bool cut_off = false;

  // Of the window.
  std::vector<PlayerSession> players;
  std::vector<TimedNote> notes;
  std::vector<Stall> stalls;
  bool lists_cut_short = false;

  // Of the window, and only when a player was asked for.
  std::vector<Sample> samples;
  std::vector<InterventionRun> interventions;
  std::vector<TimedShot> shots;  ///< none in format version 1
  std::vector<Input> inputs;     ///< for each step; stops at one more than an input file can hold
};

/// What a recording says about a window, with no simulation, so any later build can tell. Given a
/// `player`, a name or an account, it covers only those who go by that. Takes any bytes: throws
/// InputError with the cause when they are damaged or over a limit.
RecordingSummary summarise(ByteView file, const Window& window = {}, std::string_view player = {});

/// With those that its settings add, by name alone.
ClassTable classes_of(const Start& start);

}  // namespace tallyho::record
