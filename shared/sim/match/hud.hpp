// What scripts show on players' screens. The schema says what each field is.
#pragma once

#include <string>

#include "shared/sim/match/entity.hpp"

namespace tallyho {

using HudId = std::uint16_t;

constexpr std::size_t max_hud_items = 1024;
constexpr std::size_t max_hud_text_bytes = 100;

struct HudItem {
  HudId id = 0;
  HudKind kind = HudKind::text;
  std::string text;
  Team team = Team::spectator;
  float progress = -1;
  EntityId entity = no_entity;
  Box box;

  friend bool operator==(const HudItem&, const HudItem&) = default;
};

}  // namespace tallyho
