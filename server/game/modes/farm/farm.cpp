#include "server/game/modes/farm/farm.hpp"

#include <algorithm>

#include "server/game/modes/farm/layout.hpp"
#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// The box of a coop that the server placed may reach through a wall, a floor or a ceiling.
bool is_on_floor_of(const Coop& coop, const MatchState& match, const PlayerState& state) {
  constexpr float max_rise = 32;
  constexpr Vec3 knee{0, 0, 24};
  const WorldView world = match.world();
  const Box& box = coop.bounds;
  const Vec3 floor{box.centre().x, box.centre().y, box.min.z + placed_coop_depth};
  const Vec3 below = state.position - up * box.size().z;
  const Vec3 ground = world.sweep(hull_of(state, match.settings.sim), state.position, below).end;
  return std::abs(ground.z - floor.z) <= max_rise &&
         world.in_sight(floor + knee, ground + knee, stops_movement);
}

bool is_in_own_coop(const MatchState& match, const Player& player) {
  const Box box = match.box_of(player.state);
  return std::ranges::any_of(match.arena->level.coops, [&](const Coop& coop) {
    return coop.team == player.team() && coop.bounds.overlaps(box) &&
           (!coop.placed || is_on_floor_of(coop, match, player.state));
  });
}

class Farm final : public Mode {
 public:
  explicit Farm(MatchState& match) : match_(match) {}

  ModeOptions options() const override { return {.animals = true}; }

  void tick() override {
    if (match_.phase != Phase::play) return;
    for (Player& player : match_.players.all()) {
      if (match_.animals.held_by(player.slot()) != no_entity && is_in_own_coop(match_, player) &&
          match_.animals.deliver(player.slot(), player.team(), match_.events)) {
        match_.credit(player, {.deliveries = 1});
        award_score(match_, player, match_.settings.animals.delivery_score);
      }
    }
  }

 private:
  MatchState& match_;
};

}  // namespace

std::unique_ptr<Mode> make_farm(MatchState& match) { return std::make_unique<Farm>(match); }

std::span<const Coop> coops_in_play(const MatchView& match) {
  if (match.ruleset().mode) return {};
  return match.arena()->level.coops;
}

}  // namespace tallyho::game
