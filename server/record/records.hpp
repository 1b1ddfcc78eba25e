// What a recording is made of. format/recording.fbs says how each is stored.
#pragma once

#include <utility>
#include <variant>

#include "server/game/commands.hpp"
#include "server/game/shot_report.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::record {

/// Milliseconds since 1970.
using UtcMs = std::int64_t;

/// The first record of a file.
struct Start {
  std::string build;
  std::string map;
  int tick_rate = 0;
  Tick tick = 0;  ///< the last before the recording
  UtcMs utc = 0;
  std::uint64_t seed = 0;
  SettingList settings;
  int simulation_version = 1;
  game::Ruleset ruleset;
};

/// What the clock said after the last step.
struct Anchor {
  Tick tick = 0;
  UtcMs utc = 0;
};

/// When a later tick ran, if the server kept pace.
constexpr UtcMs utc_at(Tick tick, const Anchor& anchor, int tick_rate) {
  return anchor.utc + (tick - anchor.tick) * 1000 / tick_rate;
}

/// One tick.
struct TickRecord {
  std::vector<game::UserCommand> commands;
  std::optional<std::uint32_t> hash;  ///< of the state that it left
};

struct Arrival {
  Slot slot = 0;
  std::string name;
  std::string account;
  Team team = Team::spectator;
  PlayerClass player_class = PlayerClass::soldier;
  int first_aid_xp = 0;  ///< as `inspect` was released with
  bool bot = false;      ///< then it has no account
};

struct Departure {
  Slot slot = 0;
};

/// A player as the last step left them.
struct View {
  Slot slot = 0;
  Team team = Team::spectator;
  PlayerClass player_class = PlayerClass::soldier;
  Life life = Life::alive;
  std::uint8_t health = 0;
  std::uint16_t round_trip_ms = 0;
  int score = 0;
  Vec3 position;
  Vec3 velocity;
};

/// The last step, or a command before it, overruled a player's prediction.
struct Overruled {
  Slot slot = 0;
  Intervention cause = Intervention::respawn;  ///< the latest, if there were several
};

/// Something that an admin did.
struct Note {
  std::string text;
};

/// The last record of a file that was not cut off.
struct End {};

// Only `verify` looks inside these two. How depends on the file's format version.

struct LevelBytes {
  ByteView bytes;
};

/// Any game::MatchCommand but a step.
struct CommandBytes {
  ByteView bytes;
};

using Record = std::variant<Start, Anchor, TickRecord, Arrival, Departure, View, Overruled, Note,
                            End, LevelBytes, CommandBytes, game::ShotReport>;

}  // namespace tallyho::record
