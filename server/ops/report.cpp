#include "server/ops/report.hpp"

#include <cmath>

#include "shared/sim/movement/step.hpp"

namespace tallyho::ops {
namespace {

void fill_player(PlayerReport& report, const game::Player& player, const net::SessionInfo& session,
                 const SimSettings& sim) {
  report.standing = player.standing;
  report.address = session.address;
  report.account = session.account;
  report.muted = session.muted;
  report.round_trip_ms = session.round_trip.mean_ms;
  report.loss = session.loss;
  report.speed = std::hypot(player.state.velocity.x, player.state.velocity.y);
  report.speed_cap = speed_cap(player.state, sim);
}

}  // namespace

void fill_report(Report& report, const game::MatchView& match, const net::NetServer& net) {
  report.map = match.arena()->level.name;
  report.mode = match.ruleset().mode_name();
  report.arena = match.arena();
  report.epoch = net.epoch();
  report.tick = match.tick();
  report.phase = match.phase();
  report.phase_end = match.phase_end();
  report.red_score = match.team_score(Team::red);
  report.blue_score = match.team_score(Team::blue);
  report.players.resize(match.players().size());
  auto line = report.players.begin();
  for (const game::Player& player : match.players()) {
    fill_player(*line++, player, net.session(player.slot()).value_or(net::SessionInfo{}),
                match.settings().sim);
  }
}

void fill_scene(Scene& scene, const game::MatchView& match) {
  scene.entities.assign(match.entities().begin(), match.entities().end());
  const auto movers = match.world().movers();
  scene.movers.assign(movers.begin(), movers.end());
  scene.hud.clear();
  for (const game::HudEntry& entry : match.hud()) {
    if (entry.player == no_entity && !entry.team) scene.hud.push_back(entry.item);
  }
  scene.paths.clear();
  scene.corners.clear();
  for (int i = 0; i < match.animals().fox_count(); ++i) {
    const game::FoxView fox = match.animals().fox(i);
    scene.paths.push_back({fox.id, fox.path.size()});
    scene.corners.insert(scene.corners.end(), fox.path.begin(), fox.path.end());
  }
}

}  // namespace tallyho::ops
