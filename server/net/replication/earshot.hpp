// Picks, for each client, the shots, jumps and landings that it is near enough to be told of.
#pragma once

#include "server/net/visibility/fog_of_war.hpp"

namespace tallyho::net {

class Earshot {
 public:
  explicit Earshot(float distance) : distance_(distance) {}

  void set_distance(float distance) { distance_ = distance; }

  /// `event` must have the audience `within_earshot`.
  void add(const Event& event, const game::MatchView& match);
  void clear();

  struct Listener {
    Slot slot = 0;
    Vec3 position;
    const ClientFog& fog;
  };

  /// In order, and without the listener's own. When there are more than `most`, they are the
  /// nearest. Of one who is withheld from the listener, it has only a rough word of each shot. They
  /// are valid until the next call of any method.
  std::span<const Event* const> heard_by(const Listener& listener, const Replicas& replicas,
                                         std::size_t most);

 private:
  /// Apart from its event, so that the search stays in cache.
  struct Sound {
    Vec3 source;  ///< where the actor was
    Vec3 impact;
    float range_squared = 0;
    EntityId actor = no_entity;
  };

  /// An event, and what stands for it when its actor or its target is withheld.
  struct Versions {
    Event exact;
    std::optional<Event> without_actor;
    Event without_target;
  };

  float distance_;
  std::vector<Versions> events_;
  std::vector<Sound> sounds_;

  // Kept only for their memory.
  std::vector<std::pair<float, const Event*>> candidates_;
  std::vector<const Event*> heard_;
};

}  // namespace tallyho::net
