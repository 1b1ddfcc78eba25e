#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "server/level/build.hpp"
#include "server/level/limits.hpp"
#include "shared/sim/collision/world.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// How far above the soles Quake's editors put a player's origin.
constexpr float origin_height = 24;

/// Other games and careless authors put it elsewhere. Within this much, the floor is found.
constexpr float floor_reach = 48;
constexpr int lift_steps = 12;

constexpr double usual_push_speed = 1000;
constexpr double push_scale = 10;
constexpr double max_push_speed = 100'000;
constexpr double max_flight_seconds = 60;
constexpr float fall_step_seconds = 1.0F / 16;
constexpr int max_fall_steps = 48;

constexpr int starts_off_flag = 1;

std::optional<Team> playing_team(std::string_view name) {
  const std::optional<Team> team = from_name<Team>(name);
  return team == Team::spectator ? std::nullopt : team;
}

class EntityPlacer {
 public:
  EntityPlacer(Source& source, const MovementSettings& movement, Level& level)
      : source_(source),
        gravity_(movement.gravity),
        hull_(hull_of({}, {.movement = movement})),
        level_(level),
        world_(level.geometry) {
    for (const SourceEntity& entity : source.entities()) {
      const std::string_view name = entity.text("targetname");
      if (name.empty()) continue;
      const bool is_landing = entity.class_name() == "func_vault_landing";
      if (is_landing) landings_[to_lower(name)].push_back(&entity);
      if (entity.shapes.empty() && !entity.text("origin").empty()) {
        points_.emplace(to_lower(name), &entity);
      }
    }
  }

  void place_all() {
    for (const SourceEntity& entity : source_.entities()) place(entity);
    // A single player's start may be shut off from the part of the level that a match uses.
    if (!level_.spawns.empty()) return;
    for (const SourceEntity& entity : source_.entities()) {
      const std::string_view name = entity.class_name();
      if (name == "info_player_start" || name == "info_player_coop") add_spawn(entity);
    }
  }

 private:
  void place(const SourceEntity& entity) {
    const std::string_view name = entity.class_name();
    if (name == "info_player_deathmatch") return add_spawn(entity);
    if (name == "info_player_start" && !entity.text("team").empty()) return add_spawn(entity);
    if (const std::optional<Team> team = team_of_spawn_class(name)) return add_spawn(entity, team);
    if (name == "info_fox") return add_marker(entity, level_.foxes);
    if (name == "info_chicken") return add_marker(entity, level_.chickens);
    if (name == "info_fox_den") return add_marker(entity, level_.dens);
    if (name == "misc_teleporter") return add_point_teleporter(entity);
    if (name == "trigger_push") return add_pad(entity);
    if (name == "trigger_teleport") return add_teleporter(entity, volumes_of(entity));
    if (name == "trigger_hurt") return add_hurt_volume(entity);
    if (name == "trigger_coop") return add_coop(entity);
    if (name == "trigger_vault") return add_vault(entity);
  }

  static std::optional<Team> team_of_spawn_class(std::string_view name) {
    if (name == "team_ctf_redspawn" || name == "team_ctf_redplayer") return Team::red;
    if (name == "team_ctf_bluespawn" || name == "team_ctf_blueplayer") return Team::blue;
    if (name == "info_player_team1") return Team::red;
    if (name == "info_player_team2") return Team::blue;
    return std::nullopt;
  }

  void add_spawn(const SourceEntity& entity, std::optional<Team> team = std::nullopt) {
    const std::optional<Vec3> soles = room_to_stand(entity, origin_height);
    if (!soles) return leave_out(entity, "has no room to stand");
    if (const std::string_view name = entity.text("team"); !team && !name.empty()) {
      team = playing_team(name);
      if (!team) source_.warn(entity, "serves both teams, since its team is not red or blue");
    }
    add(entity, level_.spawns, Spawn{{*soles, yaw(entity), entity.line}, team});
  }

  void add_marker(const SourceEntity& entity, std::vector<Marker>& markers) {
    const Vec3 at = origin(entity);
    const Trace drop = world_.ray(at + up, at - up * floor_reach);
    const Vec3 soles = drop.hit() && !drop.started_solid ? drop.end : at;
    add(entity, markers, Marker{soles, yaw(entity), entity.line});
  }

  void add_pad(const SourceEntity& entity) {
    const std::optional<Box> bounds = box_of(entity);
    if (!bounds) return;
    std::optional<Pad> pad =
        entity.text("target").empty() ? straight_pad(entity) : aimed_pad(entity, bounds->centre());
    if (!pad) return;
    for (const Shape& shape : entity.shapes) {
      pad->volume = shape.brush;
      add(entity, level_.geometry.pads, *pad);
    }
  }

  /// Quake's kind. The angles -1 and -2 stand for up and down.
  Pad straight_pad(const SourceEntity& entity) const {
    double speed = source_.number(entity, "speed", 0);
    if (speed == 0) speed = usual_push_speed;
    speed = std::clamp(speed * push_scale, -max_push_speed, max_push_speed);

    const Vec3d turn = angles(entity);
    Vec3 direction = direction_of(from_degrees(turn.y), from_degrees(turn.x));
    if (turn == Vec3d{0, -1, 0}) direction = up;
    if (turn == Vec3d{0, -2, 0}) direction = -up;
    return {.velocity = direction * static_cast<float>(speed)};
  }

  /// Quake III's kind, whose arc peaks at the target.
  std::optional<Pad> aimed_pad(const SourceEntity& entity, Vec3 from) {
    const SourceEntity* target = target_of(entity);
    if (!target) return std::nullopt;
    const Vec3d way = to_double(origin(*target) - from);
    const double seconds =
        way.z >= 1 && gravity_ > 0 ? std::sqrt(2 * way.z / gravity_) : max_flight_seconds;
    if (seconds >= max_flight_seconds) {
      leave_out(entity, "has no arc that peaks at its target, which must be above it");
      return std::nullopt;
    }
    const Vec3 velocity = to_float({way.x / seconds, way.y / seconds, gravity_ * seconds});
    const double flight = seconds + fall_seconds(origin(*target), horizontal(velocity));
    return Pad{.velocity = velocity, .flight_ms = static_cast<int>(std::ceil(flight * 1000))};
  }

  /// The target is only the top of the arc. Were the speed limit to return there, players would
  /// fall short of the ledge that the pad was made for.
  float fall_seconds(Vec3 peak, Vec3 velocity) const {
    const auto at = [&](float t) { return peak + velocity * t - up * (gravity_ * t * t / 2); };
    for (int step = 0; step < max_fall_steps; ++step) {
      const float t = static_cast<float>(step) * fall_step_seconds;
      const Trace trace = world_.ray(at(t), at(t + fall_step_seconds));
      if (trace.hit()) return t + trace.fraction * fall_step_seconds;
    }
    return 0;
  }

  /// Quake II's kind: a plate with its origin where a player's would be.
  void add_point_teleporter(const SourceEntity& entity) {
    constexpr Box plate{{-8, -8, -16}, {8, 8, 24}};
    const Box bounds = plate.moved(origin(entity));
    for (const Vec3 corner : {bounds.min, bounds.max}) {
      source_.require_in_world(to_double(corner), entity.line);
    }
    add_teleporter(entity, {Brush{bounds}});
  }

  void add_teleporter(const SourceEntity& entity, const std::vector<Brush>& volumes) {
    const SourceEntity* target = volumes.empty() ? nullptr : target_of(entity);
    if (!target) return;
    const bool marks_soles = target->class_name() == "info_teleport_destination";
    const std::optional<Vec3> soles = room_to_stand(*target, marks_soles ? 0 : origin_height);
    if (!soles) return leave_out(entity, "has no room to stand at its target");
    for (const Brush& volume : volumes) {
      add(entity, level_.geometry.teleporters, Teleporter{volume, *soles, yaw(*target)});
    }
  }

  void add_hurt_volume(const SourceEntity& entity) {
    if (entity.has_flag(starts_off_flag) && !entity.text("targetname").empty()) {
      return leave_out(entity, "waits to be switched on");
    }
    for (const Brush& volume : volumes_of(entity))
      add(entity, level_.geometry.hurt_volumes, HurtVolume{volume});
  }

  void add_coop(const SourceEntity& entity) {
    const std::optional<Team> team = playing_team(entity.text("team"));
    if (!team) return leave_out(entity, "needs the team red or blue");
    if (const auto bounds = box_of(entity)) add(entity, level_.coops, Coop{*team, *bounds});
  }

  void add_vault(const SourceEntity& entity) {
    const std::optional<Box> trigger = box_of(entity);
    if (!trigger) return;
    Vault vault{*trigger};
    const std::string_view target = entity.text("target");
    const std::vector<const SourceEntity*>& landings = landings_[to_lower(target)];
    if (landings.size() > max_landings_per_vault) {
      source_.fail(entity,
                   fmt::format("has more than the limit of {} landings", max_landings_per_vault));
    }
    for (const SourceEntity* landing : landings) {
      const double weight = source_.number(*landing, "weight", LandingZone{}.weight);
      if (weight < 0 || weight > 1) source_.fail(*landing, "needs a weight from 0 to 1");
      if (const auto zone = box_of(*landing)) {
        vault.zones.push_back({*zone, static_cast<float>(weight)});
      }
    }
    if (vault.zones.empty()) {
      return leave_out(entity, "has no func_vault_landing with the targetname " + quote(target));
    }
    add(entity, level_.geometry.vaults, vault);
  }

  /// The soles of a player at the entity: lifted clear if sunk, and set down if the floor is near.
  std::optional<Vec3> room_to_stand(const SourceEntity& entity, float height) const {
    const Vec3 marked = origin(entity) - up * height;
    source_.require_in_world(to_double(marked), entity.line);
    for (int step = 0; step <= lift_steps; ++step) {
      const Vec3 lifted = marked + up * (floor_reach * static_cast<float>(step) / lift_steps);
      if (world_.is_solid(hull_, lifted)) continue;
      const Trace drop = world_.sweep(hull_, lifted, marked - up * floor_reach);
      return drop.hit() ? drop.end : lifted;
    }
    return std::nullopt;
  }

  const SourceEntity* target_of(const SourceEntity& entity) {
    const std::string_view name = entity.text("target");
    const auto found = points_.find(to_lower(name));
    if (found != points_.end()) return found->second;
    leave_out(entity, "has no point with the targetname " + quote(name));
    return nullptr;
  }

  std::optional<Box> box_of(const SourceEntity& entity) {
    if (entity.shapes.empty()) leave_out(entity, "has no brush");
    return entity.bounds();
  }

  std::vector<Brush> volumes_of(const SourceEntity& entity) {
    if (entity.shapes.empty()) leave_out(entity, "has no brush");
    std::vector<Brush> volumes;
    for (const Shape& shape : entity.shapes) volumes.push_back(shape.brush);
    return volumes;
  }

  Vec3 origin(const SourceEntity& entity) const {
    return to_float(source_.vector(entity, "origin"));
  }

  /// Pitch, yaw and roll, in degrees.
  Vec3d angles(const SourceEntity& entity) const {
    Vec3d turn = source_.vector(entity, "angles");
    turn.y = std::fmod(source_.number(entity, "angle", turn.y), 360);
    return turn;
  }

  Angle yaw(const SourceEntity& entity) const { return from_degrees(angles(entity).y); }

  void leave_out(const SourceEntity& entity, std::string_view reason) {
    if (++left_out_ > max_unworkable) {
      source_.fail(entity, fmt::format("is past the limit of {} that cannot work", max_unworkable));
    }
    source_.warn(entity, fmt::format("{}, and is left out", reason));
  }

  template <typename Thing>
  void add(const SourceEntity& entity, std::vector<Thing>& things, const Thing& thing) const {
    if (things.size() >= max_of_a_kind) {
      source_.fail(entity, fmt::format("is past the limit of {} of its kind", max_of_a_kind));
    }
    things.push_back(thing);
  }

  Source& source_;
  float gravity_;
  Box hull_;
  Level& level_;
  const World world_;
  std::size_t left_out_ = 0;
  std::map<std::string, const SourceEntity*> points_;                 ///< the first of each name
  std::map<std::string, std::vector<const SourceEntity*>> landings_;  ///< in the file's order
};

}  // namespace

void add_entities(Source& source, const MovementSettings& movement, Level& level) {
  EntityPlacer(source, movement, level).place_all();
}

}  // namespace tallyho::level
