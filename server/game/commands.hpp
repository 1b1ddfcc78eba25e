// The commands through which everything reaches a match.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "server/game/player.hpp"
#include "server/game/ruleset.hpp"
#include "shared/sim/match/entity.hpp"
#include "shared/util/bytes.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::game {

struct Arena;
struct MatchSettings;

/// Rewinds are counted in this many parts of a tick.
constexpr int rewind_steps_per_tick = 256;

/// One step of one player.
struct UserCommand {
  Slot slot = 0;
  Input input;
  /// How far behind the tick being run the shooter's screen was. The match bounds it.
  int rewind = 0;
  /// The player's own input never came, and the server made this one up.
  bool filler = false;
  /// Where the player pointed between two ticks. Without it, weapons point along the view.
  std::optional<Aim> aim;
  /// How many ticks ago it was due. It meets the movers as they were then, as its client did.
  std::uint8_t age = 0;
  /// Its client predicted it with the settings from before the last ChangeSettings, and so it is
  /// stepped with those.
  bool has_earlier_settings = false;
};

/// What a player brings from their account.
struct Progress {
  std::vector<int> xp{0};  ///< by Skill, and never empty
  AccountValues values;
  bool is_partial = false;  ///< the database has yet to answer
};

struct JoinInfo {
  std::string name;
  std::optional<Team> team;  ///< empty for the smaller team
  PlayerClass player_class = PlayerClass::soldier;
  Progress progress;
  /// One of the server's own. It stays out of the world until it is `ready`, and earns no credit.
  bool bot = false;
};

// Each of these holds the arguments of the method of Match that has its name.
namespace command {

struct Step {
  std::span<const UserCommand> commands;
};

struct Join {
  Slot slot = 0;
  JoinInfo join_info;
};

struct Resume {
  Slot slot = 0;
  JoinInfo join_info;
  Player former;
};

struct Leave {
  Slot slot = 0;
};

struct Choose {
  Slot slot = 0;
  Team team = Team::spectator;
  PlayerClass player_class = PlayerClass::soldier;
};

struct Place {
  Slot slot = 0;
  Vec3 position;
  Vec3 velocity;
  int health = 0;
};

struct Say {
  EntityId speaker = no_entity;
  std::string text;
  bool team_only = false;
};

struct Restore {
  Slot slot = 0;
  Progress progress;
};

/// It also holds all that the new match takes over from the old one, so what follows depends on
/// nothing that came before.
struct ChangeArena {
  std::shared_ptr<const Arena> arena;
  Tick tick = 0;
  std::uint64_t seed = 0;
  std::uint64_t joins = 0;  ///< the last serial that was given to a player
  std::vector<Player> players;
  Ruleset ruleset;
  std::shared_ptr<const MatchSettings> settings;  ///< null for the same
};

/// A player whom ChangeArena left waiting has the level now, or a bot is to start playing.
struct Ready {
  Slot slot = 0;
};

/// A client's game message, for the scripts.
struct Message {
  Slot slot = 0;
  std::uint16_t kind = 0;
  Bytes data;
};

/// Each must be a value that its setting takes, and one that takes effect now.
struct ChangeSettings {
  SettingList values;
};

}  // namespace command

/// Everything that can change a match. Recordings store these by index, so add new ones last.
using MatchCommand =
    std::variant<command::Step, command::Join, command::Resume, command::Leave, command::Choose,
                 command::Place, command::Say, command::Restore, command::ChangeArena,
                 command::Ready, command::Message, command::ChangeSettings>;

/// What is to be applied before the next step, in order.
using CommandQueue = std::vector<MatchCommand>;

}  // namespace tallyho::game
