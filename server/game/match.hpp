// The match: commands go in, and state, events and credits come out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "server/game/bodies.hpp"
#include "server/game/commands.hpp"
#include "server/game/match_view.hpp"
#include "server/game/requests.hpp"
#include "server/game/shot_report.hpp"
#include "shared/sim/match/totals.hpp"

namespace tallyho::game {

struct MatchState;

/// What a player has earned for their account.
struct Credit {
  Slot slot = 0;
  Totals amounts;
};

/// The whole game. It knows no socket, clock or database: the same commands with the same seed give
/// the same match.
class Match final : public MatchView {
 public:
  /// `first_tick` is what `tick` gives until the first step. `spawns` takes the place of the
  /// level's animals; InputError names any of it that is off the navmesh.
  Match(const MatchSettings& settings, std::shared_ptr<const Arena> arena, std::uint64_t seed,
        Tick first_tick = 0, const std::optional<AnimalSpawns>& spawns = std::nullopt,
        Ruleset ruleset = {});
  ~Match() override;

  /// The one way in for every change: the methods below only spell a MatchCommand. False when the
  /// match turns it down, as it does any for a player who is not there.
  bool apply(const MatchCommand& command);

  /// From now on `observer` hears of each command, once it has been applied.
  void observe(std::function<void(const MatchCommand&)> observer);

  /// `slot` must be free. The caller hands out slots.
  void join(Slot slot, const JoinInfo& join_info) { apply(command::Join{slot, join_info}); }
  void leave(Slot slot) { apply(command::Leave{slot}); }

  /// As `join`, for one who left this match as `former`. They take up where they left off, with
  /// only the new session's name and progress. What they threw before is no longer theirs.
  void resume(Slot slot, const JoinInfo& join_info, const Player& former) {
    apply(command::Resume{slot, join_info, former});
  }

  /// Unless the player has only just spawned, a change costs them their life.
  void choose(Slot slot, Team team, PlayerClass player_class) {
    apply(command::Choose{slot, team, player_class});
  }

  /// Sets a scene: puts a living player anywhere. The health that they lack counts as
  /// taken by an enemy, and with none they are down.
  void place(Slot slot, Vec3 position, Vec3 velocity, int health) {
    apply(command::Place{slot, position, velocity, health});
  }

  /// False when the player is over the chat rate. A `speaker` of no_entity is the server.
  bool say(EntityId speaker, std::string_view text, bool team_only) {
    return apply(command::Say{speaker, std::string(text), team_only});
  }

  /// Adds XP that was earned elsewhere, with no xp_gained event, and the values that the player
  /// lacks.
  void restore(Slot slot, Progress progress) { apply(command::Restore{slot, std::move(progress)}); }

  /// Runs one tick. A player takes one step for each of their commands: none, one or several.
  void step(std::span<const UserCommand> commands) { apply(command::Step{commands}); }

  /// Whether the scoreboard's time is up. The match stays on it until `change_arena`.
  bool wants_next_arena() const;

  /// Starts a new match on another level, with the same players. Those in `loading` stay out of the
  /// world until they are `ready`. Any new `settings` must have the same rows and tick rate. Then
  /// it evens the teams, if the settings say to.
  void change_arena(std::shared_ptr<const Arena> arena, std::span<const Slot> loading = {},
                    Ruleset ruleset = {}, std::shared_ptr<const MatchSettings> settings = nullptr);
  void ready(Slot slot) { apply(command::Ready{slot}); }

  void change_settings(SettingList values) { apply(command::ChangeSettings{std::move(values)}); }

  /// The seed that it was made with.
  std::uint64_t seed() const { return seed_; }

  Tick tick() const override;
  Phase phase() const override;
  std::optional<Tick> phase_end() const override;
  int team_score(Team team) const override;
  const MatchSettings& settings() const override;
  const std::shared_ptr<const Arena>& arena() const override;
  const Ruleset& ruleset() const override;
  std::span<const Player> players() const override;
  const Player* player(Slot slot) const override;
  int max_health(const Player& player) const override;
  std::span<const Entity> entities() const override;
  const Animals& animals() const override;
  std::span<const HudEntry> hud() const override;
  Tick level_tick() const override;
  const Movers& movers() const override;
  WorldView world() const override;
  const Events& events() const override;

  /// Those of the last step. Each takes a look at every target, so there are none unless the match
  /// is observed.
  std::span<const ShotReport> shots() const;

  /// Packs and projectiles, by id.
  std::span<const Body> bodies() const;

  /// All that has been earned, and asked of the server, since `clear_events`.
  std::span<const Credit> credits() const;
  std::span<const Request> requests() const;
  void clear_events();

 private:
  std::unique_ptr<MatchState> state_;
  std::uint64_t seed_;
  std::function<void(const MatchCommand&)> observer_;
};

}  // namespace tallyho::game
