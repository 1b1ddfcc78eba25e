#include "client-stub/tools/bots/behaviour.hpp"
#include "shared/bot_ai/bot_controller.hpp"

namespace tallyho::client {
namespace {

/// One level's navmesh.
struct Chart {
  explicit Chart(std::shared_ptr<const World> of)
      : world(std::move(of)), mesh(bake_for_bots(world->geometry())), query(mesh) {}

  std::shared_ptr<const World> world;
  nav::NavMesh mesh;
  nav::NavQuery query;
};

/// What the bots of one swarm share.
struct Commons {
  std::shared_ptr<Chart> latest_chart;
  std::vector<Entity> entities;  ///< kept only for its memory
  int bots = 0;
};

class Player : public Behaviour {
 public:
  Player(std::shared_ptr<Commons> commons, std::uint64_t seed, bool herder)
      : commons_(std::move(commons)), seeds_(seed), herder_(herder) {}

  Input next_input(const Client& client) override {
    if (!chart_ || chart_->world != client.world()) enter_level(client.world());
    const Track* own = client.play().tracks().find(client.slot());
    if (own == nullptr) return {};
    const Senses senses{.slot = client.slot(),
                        .team = own->status().team,
                        .health = own->status().health,
                        .self = client.state(),
                        .settings = client.settings(),
                        .world = *client.world(),
                        .coops = client.level().coops,
                        .entities = look(client.play())};
    return mind_->decide(senses, chart_->query);
  }

 private:
  void enter_level(const std::shared_ptr<const World>& world) {
    std::shared_ptr<Chart>& latest = commons_->latest_chart;
    if (!latest || latest->world != world) latest = std::make_shared<Chart>(world);
    chart_ = latest;
    mind_.emplace(seeds_.next(), herder_);
  }

  std::span<const Entity> look(const Play& play) {
    std::vector<Entity>& seen = commons_->entities;
    seen.clear();
    const double time = play.view_time();
    if (mind_->looks_round()) {
      for (const Track& track : play.tracks().all()) seen.push_back(track.at(time));
      return seen;
    }
    for (const EntityId id : mind_->watched()) {
      if (id == no_entity) continue;
      if (const Track* track = play.tracks().find(id)) seen.push_back(track->at(time));
    }
    return seen;
  }

  std::shared_ptr<Commons> commons_;
  Random seeds_;
  bool herder_;
  std::shared_ptr<Chart> chart_;
  std::optional<Mind> mind_;
};

}  // namespace

BehaviourMaker players() {
  return [commons = std::make_shared<Commons>()](std::uint64_t seed) {
    // Newcomers go to the two teams in turn, so this is one in four of each team.
    const bool herder = commons->bots++ / 2 % 4 == 0;
    return std::make_unique<Player>(commons, seed, herder);
  };
}

}  // namespace tallyho::client
