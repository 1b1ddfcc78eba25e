// Fills a match with the server's own bots, and plays them.
#pragma once

#include "server/bots/bot.hpp"
#include "server/bots/bot_settings.hpp"

namespace tallyho::bots {

using SharedNavGraph = std::shared_ptr<const nav::NavGraph>;

/// What bots find their way by in an arena. Slow enough to belong off the tick thread.
SharedNavGraph bake_nav_graph(const std::shared_ptr<const game::Arena>& arena);

/// Whether a person who has the level is playing or watching.
bool is_anybody_on(const game::Match& match);

/// Throws InputError when the slots from `first_slot` on are too few.
void require_slots(const BotSettings& settings, int first_slot);

/// It only reads the match, and changes it as clients do: by commands. Each tick the caller applies
/// the queue, runs `update`, applies what that has queued, and steps the match with `add_inputs`.
/// It knows no clock, so the same seed gives the same match at any speed.
class BotManager {
 public:
  /// Bots take slots from `first_slot` on, which nobody else may. Throws as `require_slots`.
  /// `graph` is of the match's arena, and may be null if `settings.fill` is 0.
  BotManager(const BotSettings& settings, const game::Match& match, game::CommandQueue& commands,
             int first_slot, SharedNavGraph graph);

  /// Queues the joins and leaves that keep the match filled and its teams even. Until they are
  /// first `awake` on a level, bots stay out of the world, and so do not end its warm-up.
  void update(bool awake);

  /// A step for each bot, unless they are resting.
  void add_inputs(std::vector<game::UserCommand>& inputs);

  /// They must wait, as clients do, when the match changes its arena.
  std::vector<Slot> slots() const;
  /// After the match has changed its arena. `graph` may be null if `settings.fill` is 0.
  void change_level(SharedNavGraph graph, const BotSettings& settings);

 private:
  struct Member {
    Slot slot = 0;
    std::optional<Bot> bot;  ///< empty until it starts on this level
  };
  /// A team's bots, in the order that they joined. The index of each gives it its role.
  using Members = std::vector<Member>;

  std::array<std::size_t, 2> wanted_counts() const;
  void add(Team team);
  void start(Member& member, std::size_t index);

  BotSettings settings_;
  const game::Match& match_;
  game::CommandQueue& commands_;
  int first_slot_;
  Random seeds_;
  SharedNavGraph graph_;
  std::optional<nav::Router> router_;
  std::array<Members, 2> teams_;  ///< by Team
  bool awake_ = false;
};

}  // namespace tallyho::bots
