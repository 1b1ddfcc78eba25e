// Games against the real server, under a clock that the test moves.
#pragma once

#include "tests/c_api/game.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/files.hpp"

namespace tallyho::c_api {

/// A game, and the network between it and the server.
struct LinkedGame {
  LinkedGame(Address server, client::LinkConditions conditions, std::uint64_t seed,
             const tallyho_options& options)
      : relay(server, conditions, seed), game(to_string(relay.address()), options) {}

  Slot slot() const { return static_cast<Slot>(game.player().id); }

  client::Relay relay;
  Game game;
  /// Sets the input of each frame, from what the last one showed.
  std::function<void()> each_frame = [] {};
};

/// On a wide floor with no animals, whose spawn point faces +Y.
class LocalMatch {
 public:
  /// `solids` and `entities` are added to the level, as .map text.
  explicit LocalMatch(test::RigOptions options = {}, const std::string& solids = "",
                      const std::string& entities = "");

  /// Runs until the game plays and has its scoreboard.
  LinkedGame& join(tallyho_options options = {}, client::LinkConditions conditions = {});
  /// Puts the player there with full health, and runs until all have seen it.
  void place(const LinkedGame& linked, Vec3 position);

  void run(Seconds time) {
    run_until([] { return false; }, time);
  }
  bool run_until(const std::function<bool()>& done, Seconds limit = 10);

  /// It must divide `steps_per_second`.
  int frame_rate = 240;
  test::TempFolder folder;
  test::Rig rig;
  std::deque<LinkedGame> games;

 private:
  static constexpr int steps_per_second = 960;

  void step();

  std::int64_t steps_ = 0;
};

}  // namespace tallyho::c_api
