#include "server/game/modes/farm/reachability.hpp"

#include <fmt/format.h>

#include "server/game/animals/motion.hpp"
#include "server/game/modes/farm/play_area.hpp"
#include "shared/nav/steering.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/util/error.hpp"

namespace tallyho::game {
namespace {

/// A player may start over a drop, in a teleporter's way, or on a ledge too narrow for the navmesh.
bool leads_into_play(Vec3 spawn, const Arena& arena, const PlayArea& area,
                     const nav::NavQuery& query) {
  const Box hull = hull_of({}, arena.sim);
  const Vec3 ground = arena.world.sweep(hull, spawn, spawn - up * 2 * world_extent).end;
  for (const Teleporter& teleporter : arena.world.geometry().teleporters) {
    if (!reaches(teleporter.volume, hull, spawn, ground)) continue;
    const auto exit = query.locate(teleporter.destination, 128, 256);
    return exit && area.is_reached_from(*exit);
  }
  const auto is_way_in = [&](float reach) {
    const auto place = query.locate(ground, reach, reach);
    return place && area.is_reached_from(*place) &&
           (distance(ground, place->position) < hull.max.x ||
            nav::crossing_height(WorldView(arena.world), {}, ground + up, place->position + up));
  };
  return is_way_in(32) || is_way_in(256);
}

/// Whether a player in the play area can touch the box.
bool is_in_play(const Box& box, const Arena& arena, const PlayArea& area,
                const nav::NavQuery& query) {
  constexpr float jump_reach = 96;
  const Vec3 size = box.size();
  for (const float x : {0.5F, 0.0F, 1.0F}) {
    for (const float y : {0.5F, 0.0F, 1.0F}) {
      const Vec3 spot = box.min + Vec3{size.x * x, size.y * y, std::min(size.z / 2, 32.0F)};
      const auto place = query.locate(spot, 48, std::max(size.z, jump_reach));
      if (place && area.contains(*place) &&
          arena.world.in_sight(spot, place->position + up * 24, stops_movement)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::vector<Unreachable> find_unreachable(const Arena& arena) {
  std::vector<Unreachable> found;
  if (arena.nav_mesh.island_count() == 0) return found;
  const level::Level& level = arena.level;
  const PlayArea area(arena);
  const nav::NavQuery query(arena.nav_mesh, nav::Water::allowed);
  const auto add = [&](std::string_view kind, Vec3 at, int line, std::string_view what,
                       std::string_view fault) {
    const auto cause =
        fmt::format("{} at ({:.0f}, {:.0f}, {:.0f}) {}", what, at.x, at.y, at.z, fault);
    found.push_back({kind, at, line, located(level.file, line, cause)});
  };
  constexpr std::string_view no_way = "cannot be reached, or has no way back";
  for (const level::Spawn& spawn : level.spawns) {
    if (!leads_into_play(spawn.position, arena, area, query))
      add("spawn", spawn.position, spawn.line, "the spawn point",
          "has no way to the rest of the level");
  }
  for (std::size_t i = 0; i < level.coops.size(); ++i) {
    const Coop& coop = level.coops[i];
    const int line = i < level.coop_lines.size() ? level.coop_lines[i] : 0;
    if (!is_in_play(coop.bounds, arena, area, query))
      add("coop", coop.bounds.centre(), line, fmt::format("the {} coop", name_of(coop.team)),
          no_way);
  }
  for (const level::Marker& nest : level.chickens) {
    const auto place = find_footing(arena.world, area.query(), nest.position);
    if (!place || !area.contains(*place))
      add("chicken", nest.position, nest.line, "the chicken", no_way);
  }
  return found;
}

}  // namespace tallyho::game
