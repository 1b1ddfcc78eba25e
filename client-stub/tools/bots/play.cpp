#include "client-stub/tools/bots/behaviour.hpp"
#include "shared/bot_ai/bot_controller.hpp"

namespace tallyho::client {
namespace {

/// Clients are not told the spawn points, so the coops stand for where play happens, or else the
/// spot where this one has spawned.
std::vector<Vec3> landmarks_of(const Client& client) {
  std::vector<Vec3> landmarks;
  for (const Coop& coop : client.level().coops) landmarks.push_back(coop.bounds.centre());
  if (landmarks.empty()) landmarks.push_back(client.state().position);
  return landmarks;
}

/// One level's navmesh and links.
struct LevelNavigation {
  explicit LevelNavigation(const Client& client)
      : world(client.collision_world()),
        landmarks(landmarks_of(client)),
        mesh(nav::bake_level(*world, landmarks)),
        graph(*world, mesh, client.settings(), landmarks),
        router(graph) {}

  std::shared_ptr<const World> world;
  std::vector<Vec3> landmarks;
  nav::NavMesh mesh;
  nav::NavGraph graph;
  nav::Router router;
};

/// What the bots of one swarm share.
struct SharedNavigation {
  std::shared_ptr<LevelNavigation> latest;
  // Kept only for their memory.
  std::vector<Entity> entities;
  std::vector<PlacedMover> movers;
  int bots = 0;
};

class Player : public Behaviour {
 public:
  Player(std::shared_ptr<SharedNavigation> navigation, std::uint64_t seed, bool herder)
      : navigation_(std::move(navigation)), seeds_(seed), herder_(herder) {}

  Input next_input(const Client& client) override {
    if (!level_ || level_->world != client.collision_world()) enter_level(client);
    const Track* own = client.world().tracks().find(client.slot());
    if (own == nullptr) return {};
    const Predictor& predictor = client.world().predictor();
    predictor.movers().place_all(predictor.tick_of(predictor.newest()), navigation_->movers);
    const bot_ai::Perception perception{.slot = client.slot(),
                                        .team = own->status().team,
                                        .health = own->status().health,
                                        .self = client.state(),
                                        .settings = client.settings(),
                                        .world = WorldView(*level_->world, navigation_->movers),
                                        .coops = client.level().coops,
                                        .entities = visible_entities(client.world()),
                                        .objective = client.world().goal()};
    return controller_->decide(perception, level_->router);
  }

 private:
  void enter_level(const Client& client) {
    std::shared_ptr<LevelNavigation>& latest = navigation_->latest;
    if (!latest || latest->world != client.collision_world())
      latest = std::make_shared<LevelNavigation>(client);
    level_ = latest;
    controller_.emplace(seeds_.next(), herder_);
  }

  std::span<const Entity> visible_entities(const ClientWorld& world) {
    std::vector<Entity>& seen = navigation_->entities;
    seen.clear();
    const double time = world.view_time();
    if (controller_->looks_round()) {
      for (const Track& track : world.tracks().all()) seen.push_back(track.at(time));
      return seen;
    }
    for (const EntityId id : controller_->watched()) {
      if (id == no_entity) continue;
      if (const Track* track = world.tracks().find(id)) seen.push_back(track->at(time));
    }
    return seen;
  }

  std::shared_ptr<SharedNavigation> navigation_;
  Random seeds_;
  bool herder_;
  std::shared_ptr<LevelNavigation> level_;
  std::optional<bot_ai::BotController> controller_;
};

}  // namespace

BehaviourMaker players() {
  return [navigation = std::make_shared<SharedNavigation>()](std::uint64_t seed) {
    // New players go to the two teams in turn, so this is one in four of each team.
    const bool herder = navigation->bots++ / 2 % 4 == 0;
    return std::make_unique<Player>(navigation, seed, herder);
  };
}

}  // namespace tallyho::client
