#include "server/game/placement.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "server/game/animals/motion.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/util/error.hpp"

namespace tallyho::game {
namespace {

using NavPoints = std::vector<nav::NavPoint>;

constexpr std::size_t site_count = 128;
constexpr int max_site_draws = 32768;
/// Sites lie this near to a spawn point, however far the ground stretches.
constexpr float play_radius = 1536;
/// Each pair costs a path search.
constexpr std::size_t max_coop_choices = 16;
constexpr float min_coop_distance = 512;
constexpr Box coop_box{{-48, -48, -8}, {48, 48, 72}};
constexpr std::size_t added_spawns = 16;
constexpr std::size_t added_nests = 8;

float distance_to_nearest(Vec3 point, const NavPoints& places) {
  float nearest = std::numeric_limits<float>::max();
  for (const nav::NavPoint& place : places)
    nearest = std::min(nearest, distance(point, place.position));
  return nearest;
}

/// The choice that is furthest from all that is `taken`.
nav::NavPoint furthest_from(const NavPoints& choices, const NavPoints& taken) {
  return std::ranges::max(choices, {}, [&](const nav::NavPoint& choice) {
    return distance_to_nearest(choice.position, taken);
  });
}

class Placer {
 public:
  Placer(level::Level& level, const World& world, const nav::NavMesh& mesh, const Box& hull)
      : level_(level), world_(world), mesh_(mesh), hull_(hull), query_(mesh) {}

  void place() {
    drop_off_mesh(level_.foxes, "info_fox");
    drop_off_mesh(level_.chickens, "info_chicken");
    drop_off_mesh(level_.dens, "info_fox_den");
    if (mesh_.island_count() == 0) return warn(0, "there is no walkable ground");
    choose_island();
    draw_sites();
    if (level_.spawns.empty()) add_spawns();
    add_coops();
    if (level_.chickens.empty()) add_nests();
    if (level_.dens.empty()) add_dens();
    if (level_.foxes.empty()) level_.foxes = level_.dens;
  }

 private:
  void warn(int line, std::string_view cause) {
    level_.warnings.push_back(located(level_.file, line, cause));
  }

  std::optional<nav::NavPoint> footing(Vec3 position) const {
    return find_footing(world_, query_, position);
  }

  level::Marker marker_at(const nav::NavPoint& place) const { return {ground_at(world_, place)}; }

  void drop_off_mesh(std::vector<level::Marker>& markers, std::string_view entity) {
    std::erase_if(markers, [&](const level::Marker& marker) {
      if (footing(marker.position)) return false;
      const auto [x, y, z] = marker.position;
      warn(marker.line,
           fmt::format("{} at ({}, {}, {}) is off the navmesh, and is left out", entity, x, y, z));
      return true;
    });
  }

  /// The island with the most room for the most spawn points; with none, the largest.
  void choose_island() {
    std::vector<float> merit(mesh_.island_count());
    for (const level::Spawn& spawn : level_.spawns) {
      if (const auto place = footing(spawn.position)) {
        merit[mesh_.island_of(*place)] += mesh_.area_of(mesh_.island_of(*place));
      }
    }
    island_ = static_cast<nav::Island>(std::ranges::max_element(merit) - merit.begin());
  }

  /// Those on the island that belong to `team`, or all of them when none does.
  NavPoints spawn_places(std::optional<Team> team = std::nullopt) const {
    NavPoints all;
    NavPoints own;
    for (const level::Spawn& spawn : level_.spawns) {
      const auto place = footing(spawn.position);
      if (!place || mesh_.island_of(*place) != island_) continue;
      all.push_back(*place);
      if (team && spawn.team == team) own.push_back(*place);
    }
    return own.empty() ? all : own;
  }

  nav::NavPoint busiest_point_of_island() {
    const Vec3 busiest = nav::busiest_point(world_.geometry());
    NavPoints drawn(max_site_draws / 8);
    for (nav::NavPoint& place : drawn) place = query_.random_place(island_, random_);
    return std::ranges::min(
        drawn, {}, [&](const nav::NavPoint& place) { return distance(place.position, busiest); });
  }

  /// Whether a player can stand there without being thrown or teleported.
  bool is_clear_of_triggers(const nav::NavPoint& place) const {
    const Box room = coop_box.moved(place.position);
    const auto touches = [&](const auto& trigger) { return overlaps(trigger.volume, room); };
    return std::ranges::none_of(world_.geometry().pads, touches) &&
           std::ranges::none_of(world_.geometry().teleporters, touches) &&
           footing(ground_at(world_, place));
  }

  void draw_sites() {
    NavPoints centres = spawn_places();
    if (centres.empty()) centres.push_back(busiest_point_of_island());
    centres.resize(std::min(centres.size(), site_count));
    for (int draw = 0; draw < max_site_draws && sites_.size() < site_count; ++draw) {
      const nav::NavPoint place = query_.random_place(island_, random_);
      if (distance_to_nearest(place.position, centres) <= play_radius &&
          is_clear_of_triggers(place)) {
        sites_.push_back(place);
      }
    }
    if (sites_.empty()) sites_ = centres;
  }

  void add_spawns() {
    constexpr Vec3 step{0, 0, 32};
    NavPoints choices = sites_;
    const auto settle = [&](const nav::NavPoint& site) {
      return world_.sweep(hull_, site.position + step / 2, site.position - step);
    };
    std::erase_if(choices, [&](const nav::NavPoint& site) {
      const Trace trace = settle(site);
      return trace.started_solid || !trace.hit();
    });
    if (choices.empty()) return;
    NavPoints chosen;
    while (chosen.size() < std::min(added_spawns, choices.size())) {
      chosen.push_back(furthest_from(choices, chosen));
      level_.spawns.push_back({{settle(chosen.back()).end}});
    }
    warn(0,
         fmt::format("there is no spawn point, so {} were placed on the navmesh", chosen.size()));
  }

  /// Exact for a path's first corners, and as the crow flies from there.
  float walk_length(const nav::NavPoint& from, const nav::NavPoint& to) {
    if (query_.find_path(from, to, path_) != nav::PathResult::complete) path_.corners.clear();
    path_.corners.push_back(to.position);
    float total = 0;
    Vec3 at = from.position;
    for (const Vec3 corner : path_.corners) total += distance(std::exchange(at, corner), corner);
    return total;
  }

  const Coop* coop_of(Team team) const {
    const auto found = std::ranges::find(level_.coops, team, &Coop::team);
    return found == level_.coops.end() ? nullptr : &*found;
  }

  /// Where a team's coop might go; where it is, if the level has one.
  NavPoints coop_choices(Team team, const NavPoints& choices) const {
    if (const Coop* coop = coop_of(team)) {
      const Vec3 centre = coop->bounds.centre();
      return {std::ranges::min(
          sites_, {}, [&](const nav::NavPoint& site) { return distance(site.position, centre); })};
    }
    NavPoints spread;
    while (spread.size() < std::min(max_coop_choices, choices.size())) {
      spread.push_back(furthest_from(choices, spread));
    }
    return spread;
  }

  /// Returns how far apart the pair is, by foot.
  float choose_furthest_coops(const NavPoints& for_red, const NavPoints& for_blue) {
    float furthest = -1;
    const NavPoints blues = coop_choices(Team::blue, for_blue);
    for (const nav::NavPoint& red : coop_choices(Team::red, for_red)) {
      for (const nav::NavPoint& blue : blues) {
        const float apart = walk_length(red, blue);
        if (apart <= furthest) continue;
        furthest = apart;
        coops_ = {red, blue};
      }
    }
    return furthest;
  }

  void add_coops() {
    if (choose_furthest_coops(spawn_places(Team::red), spawn_places(Team::blue)) <
        min_coop_distance) {
      choose_furthest_coops(sites_, sites_);
    }
    for (const Team team : {Team::red, Team::blue}) {
      if (coop_of(team) != nullptr) continue;
      level_.coops.push_back({team, coop_box.moved(ground_at(world_, coops_[index_of(team)]))});
    }
  }

  /// How much further the site is from the blue coop than from the red one.
  float red_advantage(const nav::NavPoint& site) {
    return walk_length(site, coops_[1]) - walk_length(site, coops_[0]);
  }

  /// The third of the sites that is most nearly as far from one coop as from the other, split by
  /// the team that each favours.
  std::array<NavPoints, 2> fair_sites() {
    std::vector<std::pair<float, nav::NavPoint>> ranked;
    ranked.reserve(sites_.size());
    for (const nav::NavPoint& site : sites_) ranked.emplace_back(red_advantage(site), site);
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return std::abs(entry.first); });
    ranked.resize((ranked.size() + 2) / 3);
    std::array<NavPoints, 2> sides;
    for (const auto& [advantage, site] : ranked) sides[advantage > 0 ? 0 : 1].push_back(site);
    for (const int side : {0, 1}) {
      if (sides[side].empty()) sides[side] = sides[1 - side];
    }
    return sides;
  }

  /// Spread out, each on the side of the team that is behind so far.
  void add_nests() {
    const std::array<NavPoints, 2> sides = fair_sites();
    NavPoints taken = coops_;
    float advantage = 0;
    while (level_.chickens.size() < added_nests) {
      taken.push_back(furthest_from(sides[advantage > 0 ? 1 : 0], taken));
      advantage += red_advantage(taken.back());
      level_.chickens.push_back(marker_at(taken.back()));
    }
  }

  /// One away from the coops and chickens, so that a thief can be run down; and one for each fox
  /// that cannot get there.
  void add_dens() {
    NavPoints taken = coops_;
    for (const level::Marker& nest : level_.chickens) taken.push_back({nest.position});
    NavPoints dens{furthest_from(sites_, taken)};
    for (const level::Marker& fox : level_.foxes) {
      const auto place = footing(fox.position);
      const auto is_reachable = [&](const nav::NavPoint& den) {
        return mesh_.connected(*place, den);
      };
      if (place && std::ranges::none_of(dens, is_reachable)) dens.push_back(*place);
    }
    for (const nav::NavPoint& den : dens) level_.dens.push_back(marker_at(den));
  }

  level::Level& level_;
  const World& world_;
  const nav::NavMesh& mesh_;
  Box hull_;  ///< of a standing player
  nav::NavQuery query_;
  nav::Path path_;
  Random random_{1};  ///< a level is laid out the same way every time
  nav::Island island_ = 0;
  NavPoints sites_;  ///< on the island, to choose from
  NavPoints coops_;  ///< by team
};

}  // namespace

nav::NavMesh bake_nav_mesh(level::Level& level, const World& world) {
  std::vector<Vec3> landmarks;
  for (const level::Spawn& spawn : level.spawns) landmarks.push_back(spawn.position);
  for (const auto* markers : {&level.foxes, &level.chickens, &level.dens}) {
    for (const level::Marker& marker : *markers) landmarks.push_back(marker.position);
  }
  nav::NavMesh mesh(world.geometry(),
                    {.hazards = hazards_of(world.geometry()), .landmarks = landmarks});
  if (mesh.is_cropped()) {
    level.warnings.push_back(located(level.file, 0,
                                     "the level is too large to bake whole, so the navmesh covers "
                                     "only the ground nearest to where play happens"));
  }
  return mesh;
}

void place_entities(level::Level& level, const World& world, const nav::NavMesh& nav_mesh,
                    const SimSettings& sim) {
  Placer(level, world, nav_mesh, hull_of({}, sim)).place();
}

}  // namespace tallyho::game
