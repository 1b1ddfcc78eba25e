// The volumes that act on whoever is in them: pads, teleporters, hurt volumes, coops and vaults.
#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "server/level/build.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr double usual_push_speed = 1000;
/// Of Quake's trigger_push.
constexpr double push_scale = 10;
constexpr double max_push_speed = 100'000;
constexpr double max_flight_seconds = 60;
constexpr float fall_step_seconds = 1.0F / 16;
constexpr int max_fall_steps = 48;

constexpr double usual_relayed_damage = 5;
constexpr double usual_heal_rate = 20;

/// Any harm or healing is at least one point.
int dose_of(double damage) {
  const double size = std::min<double>(std::ceil(std::abs(damage)), lethal_damage);
  return static_cast<int>(std::copysign(size, damage));
}

class VolumeReader {
 public:
  VolumeReader(Source& source, const Placer& placer, Level& level)
      : source_(source), placer_(placer), level_(level) {
    for (const SourceEntity& entity : source.entities()) {
      const std::string_view name = entity.text("targetname");
      if (name.empty()) continue;
      if (entity.role == Role::landing) landings_[to_lower(name)].push_back(&entity);
      if (entity.shapes.empty() && !entity.text("origin").empty()) {
        points_.emplace(to_lower(name), &entity);
      }
    }
  }

  void read(const SourceEntity& entity) {
    switch (entity.role) {
      case Role::pad: return add_pad(entity);
      case Role::teleporter: return add_teleporter(entity, volumes_of(entity));
      case Role::point_teleporter: return add_point_teleporter(entity);
      case Role::hurt: return add_hurt_volume(entity);
      case Role::heal:
        return add_doses(entity, volumes_of(entity),
                         -source_.number(entity, "healrate", usual_heal_rate), 1000);
      case Role::coop: return add_coop(entity);
      case Role::vault: return add_vault(entity);
      default: return;
    }
  }

  void read(const RelayedEffect& relayed) {
    const auto& [effect, volumes, interval_ms] = relayed;
    switch (effect->role) {
      case Role::relayed_teleport: return add_teleporter(*effect, volumes);
      case Role::relayed_push: return add_pads(*effect, volumes, source_.origin(*effect), 1);
      case Role::relayed_kill: return add_doses(*effect, volumes, lethal_damage, interval_ms);
      case Role::relayed_hurt:
        return add_doses(*effect, volumes, source_.nonzero(*effect, "dmg", usual_relayed_damage),
                         interval_ms);
      default: return;
    }
  }

  /// Marks the teleporters from whose exit a player would be sent on and on.
  void mark_teleporter_loops() {
    std::vector<Teleporter>& all = level_.geometry.teleporters;
    std::vector<std::size_t> next;
    for (const Teleporter& from : all) {
      const Box arrival = placer_.hull().moved(from.destination);
      const auto touched = std::ranges::find_if(all, [&](const Teleporter& other) {
        return other.volume.bounds.overlaps(arrival) && overlaps(other.volume, arrival);
      });
      next.push_back(static_cast<std::size_t>(touched - all.begin()));
    }
    std::set<const SourceEntity*> warned;
    for (std::size_t first = 0; first < all.size(); ++first) {
      std::size_t at = next[first];
      for (std::size_t hops = 0; at != first && at < all.size() && hops < all.size(); ++hops)
        at = next[at];
      all[first].loops = at == first;
      if (all[first].loops && warned.insert(teleporter_sources_[first]).second) {
        source_.warn(*teleporter_sources_[first],
                     "has its exit in a teleporter that leads back, so a player must step clear "
                     "before it works again");
      }
    }
  }

 private:
  void add_pad(const SourceEntity& entity) {
    if (const std::optional<Box> bounds = box_of(entity))
      add_pads(entity, entity.brushes(), bounds->centre(), push_scale);
  }

  void add_pads(const SourceEntity& entity, const std::vector<Brush>& volumes, Vec3 from,
                double speed_scale) {
    std::optional<Pad> pad =
        entity.text("target").empty() ? straight_pad(entity, speed_scale) : aimed_pad(entity, from);
    if (!pad) return;
    for (const Brush& volume : volumes) {
      pad->volume = volume;
      source_.add_of_a_kind(entity, level_.geometry.pads, *pad);
    }
  }

  /// Quake's kind.
  Pad straight_pad(const SourceEntity& entity, double speed_scale) const {
    const double speed =
        std::clamp(source_.nonzero(entity, "speed", usual_push_speed) * speed_scale,
                   -max_push_speed, max_push_speed);
    return {.velocity = source_.direction(entity) * static_cast<float>(speed)};
  }

  /// Quake III's kind, whose arc peaks at the target.
  std::optional<Pad> aimed_pad(const SourceEntity& entity, Vec3 from) {
    const SourceEntity* target = target_of(entity);
    if (!target) return std::nullopt;
    const float gravity = placer_.gravity();
    const Vec3 peak = source_.origin(*target);
    const Vec3d way = to_double(peak - from);
    const double seconds =
        way.z >= 1 && gravity > 0 ? std::sqrt(2 * way.z / gravity) : max_flight_seconds;
    if (seconds >= max_flight_seconds) {
      source_.leave_out(entity, "has no arc that peaks at its target, which must be above it");
      return std::nullopt;
    }
    const Vec3 velocity = to_float({way.x / seconds, way.y / seconds, gravity * seconds});
    const double flight = seconds + fall_seconds(peak, horizontal(velocity));
    return Pad{.velocity = velocity, .flight_ms = static_cast<int>(std::ceil(flight * 1000))};
  }

  /// The target is only the top of the arc. Were the speed limit to return there, players would
  /// fall short of the ledge that the pad was made for.
  float fall_seconds(Vec3 peak, Vec3 velocity) const {
    const float gravity = placer_.gravity();
    const auto at = [&](float t) { return peak + velocity * t - up * (gravity * t * t / 2); };
    for (int step = 0; step < max_fall_steps; ++step) {
      const float t = static_cast<float>(step) * fall_step_seconds;
      const Trace trace = placer_.world().ray(at(t), at(t + fall_step_seconds));
      if (trace.hit()) return t + trace.fraction * fall_step_seconds;
    }
    return 0;
  }

  /// Quake II's kind: a plate with its origin where a player's would be.
  void add_point_teleporter(const SourceEntity& entity) {
    constexpr Box plate{{-8, -8, -16}, {8, 8, 24}};
    const Box bounds = plate.moved(source_.origin(entity));
    source_.require_in_world(bounds, entity.line);
    add_teleporter(entity, {Brush{bounds}});
  }

  void add_teleporter(const SourceEntity& entity, const std::vector<Brush>& volumes) {
    const SourceEntity* target = volumes.empty() ? nullptr : target_of(entity);
    if (!target) return;
    const bool marks_soles = target->class_name() == "info_teleport_destination";
    const std::optional<Vec3> soles =
        placer_.room_to_stand(*target, marks_soles ? 0 : origin_height);
    if (!soles) return source_.leave_out(entity, "has no room to stand at its target");
    for (const Brush& volume : volumes) {
      source_.add_of_a_kind(entity, level_.geometry.teleporters,
                            {volume, *soles, source_.yaw(*target)});
      teleporter_sources_.push_back(&entity);
    }
  }

  void add_hurt_volume(const SourceEntity& entity) {
    const Dialect& dialect = source_.dialect();
    if (entity.has_flag(dialect.hurt_starts_off_flag) && !entity.text("targetname").empty()) {
      return source_.leave_out(entity, "waits to be switched on");
    }
    add_doses(entity, volumes_of(entity),
              source_.nonzero(entity, "dmg", dialect.hurt_damage) * dialect.hurt_damage_scale,
              entity.has_flag(dialect.slow_hurt_flag) ? 1000 : dialect.hurt_interval_ms);
  }

  void add_doses(const SourceEntity& entity, const std::vector<Brush>& volumes, double damage,
                 int interval_ms) {
    for (const Brush& volume : volumes) {
      source_.add_of_a_kind(entity, level_.geometry.hurt_volumes,
                            {volume, dose_of(damage), interval_ms});
    }
  }

  void add_coop(const SourceEntity& entity) {
    const std::optional<Team> team = entity.team();
    if (!team) return source_.leave_out(entity, "needs the team red or blue");
    const auto bounds = box_of(entity);
    if (!bounds) return;
    source_.add_of_a_kind(entity, level_.coops, {*team, *bounds});
    level_.coop_lines.push_back(entity.line);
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
      return source_.leave_out(entity,
                               "has no func_vault_landing with the targetname " + quote(target));
    }
    source_.add_of_a_kind(entity, level_.geometry.vaults, vault);
  }

  const SourceEntity* target_of(const SourceEntity& entity) {
    const std::string_view name = entity.text("target");
    const auto found = points_.find(to_lower(name));
    if (found != points_.end()) return found->second;
    source_.leave_out(entity, "has no point with the targetname " + quote(name));
    return nullptr;
  }

  std::optional<Box> box_of(const SourceEntity& entity) {
    if (entity.shapes.empty()) source_.leave_out(entity, "has no brush");
    return entity.bounds();
  }

  std::vector<Brush> volumes_of(const SourceEntity& entity) {
    if (entity.shapes.empty()) source_.leave_out(entity, "has no brush");
    return entity.brushes();
  }

  Source& source_;
  const Placer& placer_;
  Level& level_;
  std::map<std::string, const SourceEntity*> points_;                 ///< the first of each name
  std::map<std::string, std::vector<const SourceEntity*>> landings_;  ///< in the file's order
  std::vector<const SourceEntity*> teleporter_sources_;               ///< one for each teleporter
};

}  // namespace

void add_volumes(Source& source, const Placer& placer, std::span<const RelayedEffect> effects,
                 Level& level) {
  VolumeReader reader(source, placer, level);
  for (const SourceEntity& entity : source.entities()) reader.read(entity);
  for (const RelayedEffect& effect : effects) reader.read(effect);
  reader.mark_teleporter_loops();
}

}  // namespace tallyho::level
