#include "client-stub/tools/bots/behaviour.hpp"
#include "shared/bot_ai/bot_controller.hpp"

namespace tallyho::client {
namespace {

/// One level's navmesh.
struct LevelNavigation {
  explicit LevelNavigation(std::shared_ptr<const World> of)
      : world(std::move(of)), mesh(bot_ai::bake_for_bots(world->geometry())), query(mesh) {}

  std::shared_ptr<const World> world;
  nav::NavMesh mesh;
  nav::NavQuery query;
};

/// What the bots of one swarm share.
struct SharedNavigation {
  std::shared_ptr<LevelNavigation> latest;
  std::vector<Entity> entities;  ///< kept only for its memory
  int bots = 0;
};

class Player : public Behaviour {
 public:
  Player(std::shared_ptr<SharedNavigation> navigation, std::uint64_t seed, bool herder)
      : navigation_(std::move(navigation)), seeds_(seed), herder_(herder) {}

  Input next_input(const Client& client) override {
    if (!level_ || level_->world != client.collision_world()) enter_level(client.collision_world());
    const Track* own = client.world().tracks().find(client.slot());
    if (own == nullptr) return {};
    const bot_ai::Perception perception{.slot = client.slot(),
                                        .team = own->status().team,
                                        .health = own->status().health,
                                        .self = client.state(),
                                        .settings = client.settings(),
                                        .world = *client.collision_world(),
                                        .coops = client.level().coops,
                                        .entities = visible_entities(client.world())};
    return controller_->decide(perception, level_->query);
  }

 private:
  void enter_level(const std::shared_ptr<const World>& world) {
    std::shared_ptr<LevelNavigation>& latest = navigation_->latest;
    if (!latest || latest->world != world) latest = std::make_shared<LevelNavigation>(world);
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
