// Picks, for each client, the shots, jumps and landings that it is near enough to be told of.
#pragma once

#include "server/game/match_view.hpp"

namespace tallyho::net {

class Earshot {
 public:
  explicit Earshot(float distance) : distance_(distance) {}

  /// `event` must have the audience `within_earshot`.
  void add(const Event& event, const game::MatchView& match);
  void clear();

  /// In order, and without the listener's own. When there are more than `most`, they are the
  /// nearest. They are valid until the next call of any method.
  std::span<const Event* const> heard_at(Vec3 position, Slot listener, std::size_t most);

 private:
  /// Apart from its event, so that the search stays in cache.
  struct Sound {
    Vec3 source;  ///< where the actor was
    Vec3 impact;
    float range_squared = 0;
    EntityId actor = no_entity;
  };

  float distance_;
  Events events_;
  std::vector<Sound> sounds_;

  // Kept only for their memory.
  std::vector<std::pair<float, const Event*>> candidates_;
  std::vector<const Event*> heard_;
};

}  // namespace tallyho::net
