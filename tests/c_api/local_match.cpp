#include "tests/c_api/local_match.hpp"

#include "tests/level/map_text.hpp"

namespace tallyho::c_api {
namespace {

test::RigOptions on_floor(test::RigOptions options, const test::TempFolder& folder,
                          const std::string& solids, const std::string& entities) {
  const std::string floor = level::box_text({{-4096, -4096, -16}, {4096, 4096, 0}});
  options.map = folder.write(
      "floor.map",
      level::entity_text("worldspawn", "", floor + solids) +
          level::entity_text("info_player_deathmatch", "'origin' '0 -900 25' 'angle' '90'") +
          entities);
  options.match.animals.foxes = 0;
  options.match.animals.chickens = 0;
  return options;
}

}  // namespace

LocalMatch::LocalMatch(test::RigOptions options, const std::string& solids,
                       const std::string& entities)
    : rig(on_floor(std::move(options), folder, solids, entities)) {}

LinkedGame& LocalMatch::join(tallyho_options options, client::LinkConditions conditions) {
  LinkedGame& linked = games.emplace_back(rig.address(), conditions, games.size() + 1, options);
  if (!run_until(
          [&] { return linked.game.state == TALLYHO_OK && !linked.game.standings().empty(); }))
    throw std::runtime_error("the game could not join");
  return linked;
}

void LocalMatch::place(const LinkedGame& linked, Vec3 position) {
  rig.match.place(linked.slot(), position + up * skin, {}, rig.match.settings().combat.max_health);
  run(1);
}

bool LocalMatch::run_until(const std::function<bool()>& done, Seconds limit) {
  const Seconds end = rig.now + limit;
  while (!done()) {
    if (rig.now >= end) return false;
    do {
      step();
    } while (steps_ % (steps_per_second / frame_rate) != 0);
  }
  return true;
}

void LocalMatch::step() {
  rig.now += 1.0 / steps_per_second;
  const int tick_rate = rig.match.settings().sim.tick_rate;
  if (++steps_ * tick_rate % steps_per_second < tick_rate && !rig.server_frozen) rig.run_tick();
  for (LinkedGame& linked : games) {
    linked.relay.pump(rig.now);
    if (steps_ % (steps_per_second / frame_rate) != 0) continue;
    linked.each_frame();
    linked.game.frame(rig.now);
    linked.relay.pump(rig.now);
  }
}

}  // namespace tallyho::c_api
