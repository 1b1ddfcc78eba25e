#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "server/game/animals/animals.hpp"
#include "server/game/arena.hpp"
#include "server/game/bodies.hpp"
#include "server/game/match_settings.hpp"
#include "server/game/player.hpp"
#include "shared/match/event.hpp"

namespace tallyho::game {

/// Rewinds are counted in this many parts of a tick.
constexpr int rewind_steps_per_tick = 256;

/// One step of one player.
struct Command {
  Slot slot = 0;
  Input input;
  /// How far behind the tick being run the shooter's screen was. The match bounds it.
  int rewind = 0;
  /// The player's own input never came, and the server made this one up.
  bool filler = false;
};

struct Newcomer {
  std::string name;
  std::optional<Team> team;  ///< empty for the smaller team
  PlayerClass player_class = PlayerClass::soldier;
  int first_aid_xp = 0;
};

struct MatchState;

/// The whole game. It knows no socket, clock or database: the same calls with the same seed give
/// the same match.
class Match {
 public:
  /// `first_tick` is what `tick` gives until the first step. A `cast` takes the place of the
  /// level's animals; InputError names any of it that is off the navmesh.
  Match(const MatchSettings& settings, std::shared_ptr<const Arena> arena, std::uint64_t seed,
        Tick first_tick = 0, const std::optional<Cast>& cast = std::nullopt);
  ~Match();

  /// `slot` must be free. The caller hands out slots.
  void join(Slot slot, const Newcomer& newcomer);
  void leave(Slot slot);

  /// Unless the player has only just spawned, a change costs them their life.
  void choose(Slot slot, Team team, PlayerClass player_class);

  /// Sets a scene: puts a living player anywhere. The health that they lack counts as
  /// taken by an enemy, and with none they are down.
  void place(Slot slot, Vec3 position, Vec3 velocity, int health);

  /// False when the player is over the chat rate. A `speaker` of no_entity is the server.
  bool say(EntityId speaker, std::string_view text, bool team_only);

  /// Adds XP that was earned elsewhere, with no xp_gained event.
  void restore_xp(Slot slot, int first_aid_xp);

  /// Runs one tick. A player takes one step for each of their commands: none, one or several.
  void step(std::span<const Command> commands);

  /// Whether the scoreboard's time is up. The match stays on it until `change_arena`.
  bool wants_next_arena() const;

  /// Starts a new match on another level, with the same players.
  void change_arena(std::shared_ptr<const Arena> arena);

  /// The last tick that was run.
  Tick tick() const;
  Phase phase() const;
  /// When the phase runs out; empty in warm-up.
  std::optional<Tick> phase_end() const;
  int team_score(Team team) const;
  const MatchSettings& settings() const;
  const std::shared_ptr<const Arena>& arena() const;

  /// Those who have joined, by slot.
  std::span<const Player> players() const;
  const Player* player(Slot slot) const;

  /// Everything but spectators, by id, as the last `step` left it.
  std::span<const Entity> entities() const;

  /// Packs and grenades, by id.
  std::span<const Body> bodies() const;
  const Animals& animals() const;

  /// All that has happened since `clear_events`.
  const Events& events() const;
  void clear_events();

 private:
  std::unique_ptr<MatchState> state_;
};

}  // namespace tallyho::game
