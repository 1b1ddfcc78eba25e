// The spots that a level marks: spawn points, flags, dens and animals.
#include <algorithm>
#include <set>

#include "server/level/build.hpp"
#include "shared/util/error.hpp"

namespace tallyho::level {
namespace {

/// How far a flag drops to its floor, and a new player is followed as they fall.
constexpr float longest_drop = 4096;

/// Enemy Territory switches its other spawn points on as objectives are taken.
constexpr int starts_active_flag = 2;

std::optional<Team> team_of_class(const SourceEntity& entity) {
  return find_class(entity.class_name())->team;
}

class SpawnPlacer {
 public:
  SpawnPlacer(Source& source, const Placer& placer, Level& level)
      : source_(source), placer_(placer), level_(level), hazards_(hazards_of(level.geometry)) {
    for (const SourceEntity& entity : source.entities()) {
      if (entity.role != Role::spawn || !entity.has_flag(starts_active_flag)) continue;
      if (const std::optional<Team> team = team_of_class(entity)) teams_with_active_.insert(*team);
    }
  }

  void place_all() {
    for (const SourceEntity& entity : source_.entities()) {
      if (is_for_matches(entity) && is_active(entity)) place(entity);
    }
    // A single player's start may be shut off from the part of the level that a match uses.
    if (level_.spawns.empty()) {
      for (const SourceEntity& entity : source_.entities()) {
        if (entity.role == Role::spare_spawn && !is_for_matches(entity)) place(entity);
      }
    }
    const bool has_safe_one = !level_.spawns.empty();
    for (const auto& [entity, spawn] : harmful_) {
      if (has_safe_one) {
        source_.leave_out(*entity, "is in or over a hurt volume, slime or lava");
      } else {
        source_.warn(*entity, "is in or over a hurt volume, slime or lava, and none is safe");
        level_.spawns.push_back(spawn);
      }
    }
  }

 private:
  static bool is_for_matches(const SourceEntity& entity) {
    return entity.role == Role::spawn ||
           (entity.class_name() == "info_player_start" && !entity.text("team").empty());
  }

  bool is_active(const SourceEntity& entity) const {
    const std::optional<Team> team = team_of_class(entity);
    return !team || !teams_with_active_.contains(*team) || entity.has_flag(starts_active_flag);
  }

  void place(const SourceEntity& entity) {
    const std::optional<Vec3> soles = placer_.room_to_stand(entity, origin_height);
    if (!soles) return source_.leave_out(entity, "has no room to stand");
    std::optional<Team> team = team_of_class(entity);
    if (!team && !entity.text("team").empty()) {
      team = entity.team();
      if (!team) source_.warn(entity, "serves both teams, since its team is not red or blue");
    }
    const Spawn spawn{{*soles, source_.yaw(entity), entity.line}, team};
    if (is_harmful(*soles)) {
      source_.add_of_a_kind(entity, harmful_, {&entity, spawn});
    } else {
      source_.add_of_a_kind(entity, level_.spawns, spawn);
    }
  }

  bool is_harmful(Vec3 soles) const {
    if (hazards_.empty()) return false;
    const Box& hull = placer_.hull();
    const Vec3 landing = placer_.world().sweep(hull, soles, soles - up * longest_drop).end;
    const Box fall = hull.moved(soles).merged(hull.moved(landing));
    return std::ranges::any_of(hazards_, [&](const Brush& hazard) {
      return hazard.bounds.overlaps(fall) && overlaps(hazard, fall);
    });
  }

  Source& source_;
  const Placer& placer_;
  Level& level_;
  std::vector<Brush> hazards_;
  std::set<Team> teams_with_active_;
  std::vector<std::pair<const SourceEntity*, Spawn>> harmful_;
};

/// Nothing for one whose place makes no sense. That is no error in an entity that may go unused.
std::optional<LevelEntity> copy_of(const Source& source, const SourceEntity& entity) {
  LevelEntity copy{.class_name = plain_line(entity.class_name(), max_shown_class_bytes),
                   .bounds = entity.bounds()};
  try {
    copy.position = copy.bounds ? copy.bounds->centre() : source.origin(entity);
    copy.yaw = source.yaw(entity);
    source.require_in_world(to_double(copy.position), entity.line);
  } catch (const InputError&) {
    return std::nullopt;
  }
  for (const auto& [key, value] : entity.keys) {
    if (key == "classname" || key == "origin") continue;
    copy.keys.emplace_back(plain_line(key, max_kept_value_bytes),
                           plain_line(value, max_kept_value_bytes));
  }
  return copy;
}

}  // namespace

void keep_entities(Source& source, Level& level) {
  constexpr std::size_t bytes_of_a_key = 16;
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (const SourceEntity& entity : source.entities()) {
    const std::string_view name = entity.class_name();
    if (name.empty() || name.starts_with("light") || name == "worldspawn" || name == "func_group" ||
        name == "func_detail") {
      continue;
    }
    std::optional<LevelEntity> copy = copy_of(source, entity);
    if (copy) {
      for (const auto& [key, value] : copy->keys)
        bytes += bytes_of_a_key + key.size() + value.size();
    }
    if (++count > max_kept_entities || bytes > max_kept_bytes) {
      source.warn(entity, "and those after it are too many to be items, or for scripts to find");
      return;
    }
    if (copy) level.entities.push_back(std::move(*copy));
  }
}

void add_markers(Source& source, const Placer& placer, Level& level) {
  SpawnPlacer(source, placer, level).place_all();
  for (const SourceEntity& entity : source.entities()) {
    const auto marker = [&](float reach) {
      return Marker{placer.floor_under(entity, reach), source.yaw(entity), entity.line};
    };
    switch (entity.role) {
      case Role::fox: source.add_of_a_kind(entity, level.foxes, marker(floor_reach)); break;
      case Role::chicken: source.add_of_a_kind(entity, level.chickens, marker(floor_reach)); break;
      case Role::den: source.add_of_a_kind(entity, level.dens, marker(floor_reach)); break;
      case Role::flag:
        source.add_of_a_kind(entity, level.flags, {marker(longest_drop), team_of_class(entity)});
        break;
      default: break;
    }
  }
}

}  // namespace tallyho::level
