#include "server/game/modes/farm/layout.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "server/game/animals/motion.hpp"
#include "server/game/modes/farm/play_area.hpp"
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
/// In units of running. Coops that are further apart make for a slow game, so only bases are.
constexpr float max_coop_distance = 3500;
/// A coop stands this near to its team's flag.
constexpr float flag_reach = 160;
constexpr Box coop_box{{-48, -48, -placed_coop_depth}, {48, 48, 72}};
constexpr std::size_t added_spawns = 16;
constexpr std::size_t added_nests = 8;
/// On each team's side.
constexpr std::size_t max_nest_choices = 12;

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

void warn(level::Level& level, int line, std::string_view cause) {
  level.warnings.push_back(located(level.file, line, cause));
}

void drop_off_mesh(Arena& arena, std::vector<level::Marker>& markers, std::string_view entity) {
  if (markers.empty()) return;
  const nav::NavQuery query(arena.nav_mesh);
  std::erase_if(markers, [&](const level::Marker& marker) {
    if (find_footing(arena.world, query, marker.position)) return false;
    const auto [x, y, z] = marker.position;
    warn(arena.level, marker.line,
         fmt::format("{} at ({}, {}, {}) is off the navmesh, and is left out", entity, x, y, z));
    return true;
  });
}

const Coop* coop_of(const level::Level& level, Team team) {
  const auto found = std::ranges::find(level.coops, team, &Coop::team);
  return found == level.coops.end() ? nullptr : &*found;
}

/// A recording holds its level as it was read, so simulation 1 must still be laid out as it was.
class Placer {
 public:
  explicit Placer(Arena& arena)
      : level_(arena.level),
        world_(arena.world),
        mesh_(arena.nav_mesh),
        hull_(hull_of({}, arena.sim)),
        is_version_1_(arena.sim.version < 2),
        area_(arena),
        query_(area_.query()) {}

  void place() {
    draw_sites(spawn_places(), play_radius);
    if (level_.spawns.empty()) add_spawns();
    add_coops();
    if (level_.chickens.empty()) add_nests();
    if (level_.dens.empty()) add_dens();
  }

 private:
  std::optional<nav::NavPoint> footing(Vec3 position) const {
    return find_footing(world_, query_, position);
  }

  level::Marker marker_at(const nav::NavPoint& place) const { return {ground_at(world_, place)}; }

  /// Those in the play area that belong to `team`, or all of them when none does.
  NavPoints spawn_places(std::optional<Team> team = std::nullopt) const {
    NavPoints all;
    NavPoints own;
    for (const level::Spawn& spawn : level_.spawns) {
      const auto place = footing(spawn.position);
      if (!place || !area_.contains(*place)) continue;
      all.push_back(*place);
      if (team && spawn.team == team) own.push_back(*place);
    }
    return own.empty() ? all : own;
  }

  nav::NavPoint busiest_point_of_island() {
    const Vec3 busiest = nav::busiest_point(world_.geometry());
    NavPoints drawn(max_site_draws / 8);
    for (nav::NavPoint& place : drawn) place = query_.random_place(area_.main_island(), random_);
    return std::ranges::min(
        drawn, {}, [&](const nav::NavPoint& place) { return distance(place.position, busiest); });
  }

  /// Whether a player can stand there without being thrown, teleported or met by a mover.
  bool is_clear_of_triggers(const nav::NavPoint& place) const {
    const Box room = coop_box.moved(place.position);
    const auto touches = [&](const auto& trigger) { return overlaps(trigger.volume, room); };
    return std::ranges::none_of(world_.geometry().pads, touches) &&
           std::ranges::none_of(world_.geometry().teleporters, touches) &&
           std::ranges::none_of(world_.mover_ranges(),
                                [&](const Box& range) { return range.overlaps(room); }) &&
           footing(ground_at(world_, place));
  }

  /// Near the centres, and on their islands.
  void draw_sites(NavPoints centres, float radius) {
    if (centres.empty()) centres.push_back(busiest_point_of_island());
    centres.resize(std::min(centres.size(), site_count));
    std::vector<nav::Island> islands;
    std::vector<float> area_so_far;
    for (const nav::NavPoint& centre : centres) {
      const nav::Island island = mesh_.island_of(centre);
      if (std::ranges::count(islands, island) > 0) continue;
      area_so_far.push_back((islands.empty() ? 0 : area_so_far.back()) + mesh_.area_of(island));
      islands.push_back(island);
    }
    sites_.clear();
    for (int draw = 0; draw < max_site_draws && sites_.size() < site_count; ++draw) {
      const float share = islands.size() > 1 ? random_.between(0, area_so_far.back()) : 0;
      const auto index = std::ranges::lower_bound(area_so_far, share) - area_so_far.begin();
      const nav::NavPoint place = query_.random_place(islands[index], random_);
      if (distance_to_nearest(place.position, centres) <= radius && area_.contains(place) &&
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
    warn(level_, 0,
         fmt::format("there is no spawn point, so {} were placed on the navmesh", chosen.size()));
  }

  nav::NavPoint site_nearest_to(Vec3 point) const {
    return std::ranges::min(
        sites_, {}, [&](const nav::NavPoint& site) { return distance(site.position, point); });
  }

  /// In the play area, and there or as near to it as may be.
  nav::NavPoint place_near(Vec3 point) const {
    for (const auto& place : {footing(point), query_.locate(point, flag_reach, flag_reach)}) {
      if (place && area_.contains(*place)) return *place;
    }
    return site_nearest_to(point);
  }

  /// Where the level has the team's coop, or else its flag.
  std::optional<nav::NavPoint> given_base(Team team) const {
    if (const Coop* coop = coop_of(level_, team)) {
      const Vec3 centre = coop->bounds.centre();
      return is_version_1_ ? site_nearest_to(centre) : place_near(centre);
    }
    const auto flag = std::ranges::find(level_.flags, team, &level::Spawn::team);
    if (flag == level_.flags.end()) return std::nullopt;
    return place_near(flag->position);
  }

  bool has_own_spawns(Team team) const {
    return !is_version_1_ && std::ranges::count(level_.spawns, team, &level::Spawn::team) > 0;
  }

  /// By the team's own spawn points, even if nobody can get back to those.
  NavPoints base_places(Team team) const {
    if (!has_own_spawns(team)) return spawn_places(team);
    NavPoints places;
    for (const level::Spawn& spawn : level_.spawns) {
      if (spawn.team == team) places.push_back(place_near(spawn.position));
    }
    return places;
  }

  NavPoints coop_choices(Team team, const NavPoints& choices) const {
    if (const auto base = given_base(team)) return {*base};
    NavPoints spread;
    while (spread.size() < std::min(max_coop_choices, choices.size())) {
      spread.push_back(furthest_from(choices, spread));
    }
    return spread;
  }

  /// The further apart the better, by the shorter of the ways there and back.
  float merit_of_coops(const nav::NavPoint& red, const nav::NavPoint& blue) {
    const float there = area_.travel(red, blue);
    if (is_version_1_) return there;
    const float back = area_.travel(blue, red);
    // Two rooms with only a wall between them are no good pair, however long the way round.
    const float apart = std::min({there, back, 2 * distance(red.position, blue.position)});
    if (has_own_spawns(Team::red) && has_own_spawns(Team::blue)) return apart;
    const float excess = std::max(0.0F, std::max(there, back) - max_coop_distance);
    // Nor are one in a hall and one at a dead end.
    const float bias = std::abs(area_.remoteness(red) - area_.remoteness(blue));
    const float fair = std::max(apart - bias, std::min(apart, min_coop_distance));
    return std::max(0.0F, fair - 2 * excess);
  }

  /// Returns the merit of the pair.
  float choose_coops(const NavPoints& for_red, const NavPoints& for_blue) {
    float best = -1;
    const NavPoints blues = coop_choices(Team::blue, for_blue);
    for (const nav::NavPoint& red : coop_choices(Team::red, for_red)) {
      for (const nav::NavPoint& blue : blues) {
        const float merit = merit_of_coops(red, blue);
        if (merit <= best) continue;
        best = merit;
        coops_ = {red, blue};
      }
    }
    return best;
  }

  void add_coops() {
    if (choose_coops(base_places(Team::red), base_places(Team::blue)) < min_coop_distance)
      choose_coops(sites_, sites_);
    for (const Team team : {Team::red, Team::blue}) {
      if (coop_of(level_, team) != nullptr) continue;
      level_.coops.push_back({.team = team,
                              .bounds = coop_box.moved(ground_at(world_, coops_[index_of(team)])),
                              .placed = !is_version_1_});
    }
  }

  /// To fetch a chicken from the site, each way on average.
  float trip(const nav::NavPoint& site, Team team) {
    const nav::NavPoint& coop = coops_[index_of(team)];
    const float back = area_.travel(site, coop);
    return is_version_1_ ? back : (back + area_.travel(coop, site)) / 2;
  }

  /// How much further the site is from the blue coop than from the red one.
  float red_advantage(const nav::NavPoint& site) {
    return trip(site, Team::blue) - trip(site, Team::red);
  }

  /// The sites that are most nearly as far from one coop as from the other, and not far out of the
  /// way between them, split by the team that each favours.
  std::array<NavPoints, 2> fair_sites() {
    struct Ranked {
      float flaw = 0;
      float advantage = 0;
      nav::NavPoint site;
    };
    std::vector<Ranked> ranked;
    ranked.reserve(sites_.size());
    for (const nav::NavPoint& site : sites_) {
      const float red = trip(site, Team::red);
      const float blue = trip(site, Team::blue);
      ranked.push_back(
          {std::abs(blue - red) + (is_version_1_ ? 0 : (red + blue) / 2), blue - red, site});
    }
    std::ranges::stable_sort(ranked, {}, &Ranked::flaw);
    if (is_version_1_) ranked.resize((ranked.size() + 2) / 3);
    std::array<NavPoints, 2> sides;
    for (const auto& [flaw, advantage, site] : ranked) {
      NavPoints& side = sides[advantage > 0 ? 0 : 1];
      const bool is_fair = side.size() < max_nest_choices && std::abs(advantage) < flaw / 4;
      if (is_version_1_ || is_fair || side.empty()) side.push_back(site);
    }
    for (const int side : {0, 1}) {
      if (sides[side].empty()) sides[side] = sides[1 - side];
    }
    return sides;
  }

  void draw_midway_sites() {
    NavPoints centres;
    for (const int from : {0, 1}) {
      for (const nav::NavPoint& place : area_.places_midway(coops_[from], coops_[1 - from]))
        centres.push_back(place);
    }
    if (centres.empty()) return;
    draw_sites(centres, std::clamp(area_.travel(coops_[0], coops_[1]) / 4, 256.0F, play_radius));
  }

  /// Spread out, each on the side of the team that is behind so far.
  void add_nests() {
    if (!is_version_1_) draw_midway_sites();
    const std::array<NavPoints, 2> sides = fair_sites();
    NavPoints taken = coops_;
    float advantage = 0;
    while (level_.chickens.size() < added_nests) {
      taken.push_back(furthest_from(sides[advantage > 0 ? 1 : 0], taken));
      advantage += red_advantage(taken.back());
      level_.chickens.push_back(marker_at(taken.back()));
    }
  }

  /// Those from which a fox can walk to the most chickens.
  NavPoints den_sites() const {
    std::vector<int> nests(mesh_.island_count());
    for (const level::Marker& nest : level_.chickens) {
      if (const auto place = footing(nest.position)) ++nests[mesh_.island_of(*place)];
    }
    const auto nests_at = [&](const nav::NavPoint& site) { return nests[mesh_.island_of(site)]; };
    const int most = nests_at(std::ranges::max(sites_, {}, nests_at));
    NavPoints sites = sites_;
    std::erase_if(sites, [&](const nav::NavPoint& site) { return nests_at(site) < most; });
    return sites;
  }

  /// One away from the coops and chickens, so that a thief can be run down; and one for each fox
  /// that cannot get there.
  void add_dens() {
    NavPoints taken = coops_;
    for (const level::Marker& nest : level_.chickens) taken.push_back({nest.position});
    NavPoints dens{furthest_from(den_sites(), taken)};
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
  bool is_version_1_;
  PlayArea area_;
  const nav::NavQuery& query_;
  Random random_{1};  ///< a level is laid out the same way every time
  NavPoints sites_;   ///< in the play area, to choose from
  NavPoints coops_;   ///< by team
};

Vec3 base_of(const Arena& arena, Team team) {
  const level::Level& level = arena.level;
  const auto flag = std::ranges::find(level.flags, team, &level::Spawn::team);
  if (flag != level.flags.end()) return flag->position;
  const Box& box = coop_of(level, team)->bounds;
  const Vec3 floor{box.centre().x, box.centre().y, box.min.z};
  return arena.world.ray(floor + up * std::min(box.size().z, 32.0F), floor - up * 64).end;
}

}  // namespace

void lay_out(Arena& arena) {
  level::Level& level = arena.level;
  drop_off_mesh(arena, level.foxes, "info_fox");
  drop_off_mesh(arena, level.chickens, "info_chicken");
  drop_off_mesh(arena, level.dens, "info_fox_den");
  if (arena.nav_mesh.island_count() == 0) return warn(level, 0, "there is no walkable ground");
  const bool has_coops =
      coop_of(level, Team::red) != nullptr && coop_of(level, Team::blue) != nullptr;
  if (!has_coops || level.spawns.empty() || level.chickens.empty() || level.dens.empty())
    Placer(arena).place();
  if (level.foxes.empty()) level.foxes = level.dens;
  arena.bases = {base_of(arena, Team::red), base_of(arena, Team::blue)};
}

}  // namespace tallyho::game
