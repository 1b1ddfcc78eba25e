#include <benchmark/benchmark.h>

#include "protocol/crypto/cipher.hpp"
#include "server/game/match.hpp"
#include "server/level/load.hpp"
#include "server/net/replication/trajectory_view.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::net {
namespace {

constexpr int snapshot_rate = 64;

struct BenchClient {
  game::UserCommand command;
  SnapshotLog log;
  ClientFog fog;
  TrajectoryView view;
};

/// One client's fog and entity list, with its share of the keyframes, among players who all run
/// about the farm.
void snapshot(benchmark::State& state) {
  const auto arena = game::prepare_arena(level::load_level("farm"), {});
  game::Match match({}, arena, 1);
  std::vector<BenchClient> clients(state.range(0));
  Slot slot = 0;
  for (BenchClient& client : clients) match.join(client.command.slot = slot++, {"bot"});
  const auto bake = std::make_shared<VisibilityBake>(arena);
  bake->wait();
  FogOfWar fog(true, 8);
  fog.set_visibility(bake);
  Replicas replicas;
  Keyframes keyframes;
  Random random(1);
  std::vector<game::UserCommand> commands;
  std::size_t bits = 0;
  while (state.KeepRunningBatch(state.range(0))) {
    state.PauseTiming();
    commands.clear();
    for (BenchClient& client : clients) {
      if (random.chance(0.02F))
        client.command.input = {.forward = full_axis, .yaw = wrap_angle(random.below(65536))};
      commands.push_back(client.command);
    }
    match.clear_events();
    match.step(commands);
    state.ResumeTiming();

    replicas.update(match);
    keyframes.update(replicas, match.tick(),
                     {snapshot_rate, match.settings().sim.movement.gravity});
    fog.update(match, replicas);
    for (BenchClient& client : clients) {
      const game::Player& player = *match.player(client.command.slot);
      const Viewer viewer{player.slot(), player.team(), player,
                          eye_of(player.state, match.settings().sim)};
      fog.update(viewer, 0.1F, client.fog);
      client.log.acknowledge({client.log.newest(), ~0U});
      client.log.begin_next();
      protocol::BitWriter out;
      protocol::EntityListWriter entities(out);
      client.view.write({replicas, keyframes, client.log, viewer, client.fog, 1500, snapshot_rate},
                        8000, entities);
      bits += out.size();
    }
  }
  state.counters["bytes"] = {static_cast<double>(bits) / 8, benchmark::Counter::kAvgIterations};
}
BENCHMARK(snapshot)->Arg(64)->Arg(640);

void bake_visibility(benchmark::State& state) {
  const auto arena = game::prepare_arena(level::load_level("farm"), {});
  while (state.KeepRunning()) benchmark::DoNotOptimize(VisibilitySet(*arena).words());
}
BENCHMARK(bake_visibility)->Unit(benchmark::kMillisecond);

void encrypt(benchmark::State& state) {
  crypto::Cipher cipher(crypto::Secret::random(), crypto::Secret::random());
  const Bytes message(state.range(0));
  Bytes packet(message.size() + crypto::seal_overhead);
  while (state.KeepRunning()) benchmark::DoNotOptimize(cipher.seal(1, message, packet));
}
BENCHMARK(encrypt)->Arg(64)->Arg(1152);

}  // namespace
}  // namespace tallyho::net
