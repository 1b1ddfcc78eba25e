#include <benchmark/benchmark.h>

#include "protocol/crypto/cipher.hpp"
#include "server/level/load.hpp"
#include "server/net/replication/client_view.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::net {
namespace {

/// One client's snapshot at 125 Hz, among players who all run about the farm.
void snapshot(benchmark::State& state) {
  const World world(level::load_level("farm").geometry);
  Random random(1);
  std::vector<Entity> players(state.range(0));
  for (Entity& player : players) {
    const auto id = static_cast<EntityId>(&player - players.data());
    player = {id,
              {.team = id % 2 == 0 ? Team::red : Team::blue},
              {{random.between(-2000, 2000), random.between(-1400, 1400), 0}}};
  }
  const Interest interest(125, 1500);
  Replicas replicas;
  std::vector<ClientView> views(players.size());
  protocol::SnapshotWriter writer;
  std::size_t bytes = 0;
  while (state.KeepRunningBatch(state.range(0))) {
    for (Entity& player : players) player.pose.yaw = wrap_angle(player.pose.yaw + 1);
    replicas.update(players);
    for (const Entity& player : players) {
      ClientView& view = views[player.id];
      view.log().acknowledge({view.log().newest(), ~0U});
      writer.begin({.sequence = view.log().begin_next(), .own = {player.pose.position}}, 1152);
      view.write(replicas, {world, player.id, player.status.team, player.pose.position + up * 50},
                 interest, writer);
      bytes += writer.finish().size();
    }
  }
  state.counters["bytes"] = {static_cast<double>(bytes), benchmark::Counter::kAvgIterations};
}
BENCHMARK(snapshot)->Arg(64)->Arg(640);

void encrypt(benchmark::State& state) {
  crypto::Cipher cipher(crypto::Secret::random(), crypto::Secret::random());
  const Bytes message(state.range(0));
  Bytes packet(message.size() + crypto::seal_overhead);
  while (state.KeepRunning()) benchmark::DoNotOptimize(cipher.seal(1, message, packet));
}
BENCHMARK(encrypt)->Arg(300)->Arg(1152);

}  // namespace
}  // namespace tallyho::net
