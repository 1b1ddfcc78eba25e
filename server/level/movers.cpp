// Groups movers under their actuators, and works out what activates each.
#include <algorithm>

#include "server/level/build.hpp"
#include "server/level/motions.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// A mover, or a trigger, which has no path.
struct Part {
  SourceEntity* entity = nullptr;
  Box bounds;
  Motion motion;
};

/// The parts that share an actuator, of which the first sets the times.
struct Group {
  std::vector<Part> parts;
  Actuator actuator;
  std::vector<Activation> activates;
  bool is_activated = false;  ///< by another
  bool is_needed = true;

  SourceEntity& leader() const { return *parts.front().entity; }

  bool any(const auto& test) const {
    return std::ranges::any_of(parts, [&](const Part& part) { return test(*part.entity); });
  }

  Box bounds() const {
    Box box = parts.front().bounds;
    for (const Part& part : parts) box = box.merged(part.bounds);
    return box;
  }
};

bool is_trigger(Role role) { return role == Role::trigger || role == Role::trigger_once; }

bool acts_on_player(Role role) {
  return role == Role::relayed_hurt || role == Role::relayed_kill || role == Role::relayed_push ||
         role == Role::relayed_teleport;
}

int thinnest_axis(const Box& box) {
  const Vec3 size = box.size();
  return size.x <= size.y && size.x <= size.z ? 0 : (size.y <= size.z ? 1 : 2);
}

/// Quake's reaches out on every side, and Quake III's further, but only through the doorway.
Brush approach_to(Box door, const Dialect& dialect) {
  Vec3 reach{60, 60, 8};
  if (dialect.is_quake_3_family()) {
    reach = {1, 1, 1};
    reach[thinnest_axis(door)] = 120;
  }
  return volume_within_world({door.min - reach, door.max + reach});
}

/// Over the middle of a lift, from where its top rests to just above where it rises to.
Brush shaft_of(const Part& lift, const Dialect& dialect) {
  constexpr int low_trigger_flag = 1;
  constexpr float headroom = 8;
  const float inset = dialect.is_quake_3_family() ? 33 : 25;
  Box shaft = lift.bounds;
  for (const int axis : {0, 1}) {
    const float middle = lift.bounds.centre()[axis];
    shaft.min[axis] = std::min(shaft.min[axis] + inset, middle - 1);
    shaft.max[axis] = std::max(shaft.max[axis] - inset, middle + 1);
  }
  const float top = lift.bounds.max.z;
  const float rest = top + lift.motion.path.front().offset.z;
  const bool is_low = !dialect.is_quake_3_family() && lift.entity->has_flag(low_trigger_flag);
  shaft.min.z = is_low ? rest : std::min(rest, top);
  shaft.max.z = (is_low ? rest : std::max(rest, top)) + headroom;
  return volume_within_world(shaft);
}

class MoverReader {
 public:
  MoverReader(Source& source, Level& level)
      : source_(source), dialect_(source.dialect()), level_(level), chains_(source) {}

  std::vector<RelayedEffect> read_all() {
    for (SourceEntity& entity : source_.entities()) {
      if (is_mover(entity.role)) add_mover(entity);
      if (is_trigger(entity.role)) add_trigger(entity);
    }
    for (Group& group : groups_) set_up(group);
    // Also those that nothing activates, for their warnings.
    for (const SourceEntity& entity : source_.entities()) {
      if (!passes_activation_on(entity.role)) continue;
      warn_if_aimless(entity);
      if (!group_of_.contains(&entity)) chains_.follow(entity, leads_);
    }
    for (Group& group : groups_) follow_chains(group);
    for (Group& group : groups_) provide_for_unactivated(group);
    emit();
    return std::move(effects_);
  }

 private:
  void add_mover(SourceEntity& entity) {
    std::optional<Box> bounds;
    for (const Shape& shape : entity.shapes) {
      if (shape.material.contents != 0)
        bounds = bounds.value_or(shape.brush.bounds).merged(shape.brush.bounds);
    }
    if (!bounds) return source_.leave_out(entity, "has no solid brush");
    source_.require_at_most(entity, ++mover_count_, max_movers, "movers");
    Part part{&entity, *bounds, motion_of(source_, chains_, entity, *bounds)};
    for (const Keyframe& keyframe : part.motion.path) {
      source_.require_in_world(to_double(keyframe.offset), entity.line);
      source_.require_in_world(bounds->moved(keyframe.offset), entity.line);
    }
    if (part.motion.path.size() == 1) return make_solid(part);
    if (entity.role == Role::button || dialect_.is_quake_3_family())
      leads_[&entity] = part.motion.actuator.travel_ms;
    join_group(std::move(part));
  }

  /// A door may touch two groups, which then become one.
  void join_group(Part part) {
    const auto moves_with = [&](const Group& group) {
      return std::ranges::any_of(group.parts,
                                 [&](const Part& own) { return are_linked(own, part); });
    };
    const auto first = std::ranges::find_if(groups_, moves_with);
    if (first == groups_.end()) return groups_.push_back({{std::move(part)}});
    for (auto other = first + 1; other != groups_.end(); ++other) {
      if (!moves_with(*other)) continue;
      first->parts.insert(first->parts.end(), other->parts.begin(), other->parts.end());
      other->parts.clear();
    }
    first->parts.push_back(std::move(part));
    std::erase_if(groups_, [](const Group& group) { return group.parts.empty(); });
  }

  bool are_linked(const Part& a, const Part& b) const {
    constexpr int unlinked_flag = 4;
    if (a.entity->role != Role::door || b.entity->role != Role::door) return false;
    const std::string_view team = a.entity->text("team");
    if (!team.empty() && team == b.entity->text("team")) return true;
    return dialect_.links_touching_doors && a.bounds.grown(2).overlaps(b.bounds) &&
           !a.entity->has_flag(unlinked_flag) && !b.entity->has_flag(unlinked_flag);
  }

  /// One that no player can touch is only a relay. One that is to be shot has no solid to hit.
  void add_trigger(SourceEntity& entity) {
    const std::optional<Box> bounds = entity.bounds();
    if (!bounds && entity.text("targetname").empty())
      return source_.leave_out(entity, "has no brush");
    if (!bounds || entity.has_flag(dialect_.untouchable_trigger_flag)) return;
    if (source_.number(entity, "health", 0) > 0)
      return source_.leave_out(entity, "must be shot, which only a button or a door can be");
    const double wait = source_.nonzero(entity, "wait", dialect_.trigger_wait);
    const bool is_once = entity.role == Role::trigger_once || wait < 0;
    Actuator actuator{.kind = ActuatorKind::trigger,
                      .cycle = is_once ? Cycle::stays : Cycle::returns,
                      .wait_ms = source_.milliseconds(entity, wait),
                      .triggers = entity.brushes()};
    source_.require_at_most(entity, ++trigger_count_, max_of_a_kind, "triggers");
    groups_.push_back({{Part{&entity, *bounds, {std::move(actuator)}}}});
  }

  void set_up(Group& group) {
    Actuator& actuator = group.actuator;
    actuator = group.parts.front().motion.actuator;
    for (const Part& part : group.parts) {
      group_of_[part.entity] = &group;
      actuator.travel_ms = std::max(actuator.travel_ms, part.motion.actuator.travel_ms);
      actuator.damage = std::max(actuator.damage, part.motion.actuator.damage);
      actuator.shootable |= part.motion.actuator.shootable;
    }
    if (actuator.shootable) return;
    if (actuator.kind == ActuatorKind::button) {
      constexpr float reach = 2;
      actuator.triggers = {volume_within_world(group.bounds().grown(reach))};
    }
    if (actuator.kind == ActuatorKind::door && !has_name(group)) {
      actuator.triggers = {approach_to(group.bounds(), dialect_)};
      if (group.any([&](const auto& door) { return door.has_flag(dialect_.door_key_flags); }))
        source_.warn(group.leader(), "needs a key, which nobody has, and so opens for anyone");
    }
  }

  /// A glTF's node always has a name, which counts only if something aims at it.
  bool has_name(const Group& group) const {
    return group.any([&](const SourceEntity& entity) {
      const std::string_view name = entity.text("targetname");
      if (name.empty() || name != entity.node_name) return !name.empty();
      return chains_.is_aimed_at(name);
    });
  }

  void warn_if_aimless(const SourceEntity& entity) {
    const std::string_view target = entity.text("target");
    // Some are only there to show a message, to count a secret or to remove something.
    const bool has_other_use = !entity.text("message").empty() ||
                               !entity.text("killtarget").empty() ||
                               entity.class_name() == "trigger_secret";
    const bool needs_one = entity.role == Role::button || entity.role == Role::relay ||
                           entity.role == Role::delay || is_trigger(entity.role);
    if (target.empty() && needs_one && !has_other_use) source_.warn(entity, "has no target");
    if (!target.empty() && chains_.named(target).empty())
      source_.warn(entity, "has no target: nothing has the targetname " + quote(target));
  }

  void follow_chains(Group& group) {
    const bool is_live = !group.actuator.triggers.empty() || group.actuator.shootable;
    const std::size_t earlier_effects = effects_.size();
    for (const Part& part : group.parts) {
      for (const Activation& activation : chains_.follow(*part.entity, leads_)) {
        if (acts_on_player(activation.entity->role)) relay(group, *activation.entity);
        const auto other = group_of_.find(activation.entity);
        if (other == group_of_.end() || other->second == &group) continue;
        // The chain has already been followed through a trigger.
        if (other->second->actuator.kind == ActuatorKind::trigger) continue;
        other->second->is_activated |= is_live;
        group.activates.push_back(activation);
      }
    }
    group.is_needed = group.actuator.kind != ActuatorKind::trigger || !group.activates.empty();
    if (!group.is_needed && effects_.size() == earlier_effects)
      ++level_.ignored[std::string(group.leader().class_name())];
  }

  void relay(const Group& group, const SourceEntity& effect) {
    const Actuator& actuator = group.actuator;
    if (actuator.triggers.empty() || actuator.kind == ActuatorKind::door) return;
    relayed_brushes_ += actuator.triggers.size();
    source_.require_at_most(effect, relayed_brushes_, max_trigger_brushes, "brushes in triggers");
    effects_.push_back({&effect, actuator.triggers, actuator.wait_ms});
  }

  /// In its own game a script, a monster or an item may start it, and none of those is here.
  void provide_for_unactivated(Group& group) {
    Actuator& actuator = group.actuator;
    const bool waits = group.is_activated;
    if (actuator.kind == ActuatorKind::lift && !(waits && dialect_.is_quake_3_family()))
      actuator.triggers = {shaft_of(group.parts.front(), dialect_)};
    if (actuator.kind == ActuatorKind::train) {
      const bool starts_on = dialect_.game == Game::quake_2 && group.leader().has_flag(1);
      actuator.starts_active = !waits || starts_on || dialect_.game == Game::quake_3;
    }
    if (actuator.kind != ActuatorKind::door || waits || actuator.shootable ||
        !actuator.triggers.empty()) {
      return;
    }
    const std::string unactivated = "has a targetname that no player can activate, and so ";
    const std::vector<Keyframe>& path = group.parts.front().motion.path;
    const bool is_open =
        group.leader().role == Role::door && group.leader().has_flag(door_starts_open_flag);
    const bool is_trapdoor =
        thinnest_axis(group.bounds()) == 2 && path.front().offset.z == path.back().offset.z;
    if (is_open || is_trapdoor) {
      source_.warn(group.leader(), unactivated + (is_open ? "stays open" : "stays as a floor"));
      for (const Part& part : group.parts) make_solid(part);
      group.is_needed = false;
    } else {
      source_.warn(group.leader(), unactivated + "opens as one nears");
      actuator.triggers = {approach_to(group.bounds(), dialect_)};
    }
  }

  /// Where it starts.
  static void make_solid(const Part& part) {
    for (Shape& shape : part.entity->shapes)
      shape.brush = moved(shape.brush, part.motion.path.front().offset);
    part.entity->role = Role::solid;
  }

  void emit() {
    std::map<const Group*, ActuatorId> ids;
    for (const Group& group : groups_) {
      if (!group.is_needed) continue;
      source_.require_at_most(group.leader(), ids.size() + 1, max_actuators,
                              "movers and triggers that activate them");
      ids.emplace(&group, static_cast<ActuatorId>(ids.size()));
    }
    std::size_t trigger_brushes = 0;
    for (Group& group : groups_) {
      if (!group.is_needed) continue;
      group.actuator.links = links_of(group, ids);
      trigger_brushes += group.actuator.triggers.size();
      source_.require_at_most(group.leader(), trigger_brushes, max_trigger_brushes,
                              "brushes in triggers");
      level_.geometry.actuators.push_back(group.actuator);
      for (const Part& part : group.parts) {
        if (!part.motion.path.empty()) emit_mover(part, ids.at(&group));
      }
    }
  }

  /// One for each actuator, however many of its movers are named.
  std::vector<ActuatorLink> links_of(const Group& group,
                                     const std::map<const Group*, ActuatorId>& ids) const {
    std::map<ActuatorId, int> delays;
    for (const auto& [entity, delay_ms] : group.activates) {
      const auto id = ids.find(group_of_.at(entity));
      if (id == ids.end()) continue;
      int& least_ms = delays.try_emplace(id->second, delay_ms).first->second;
      least_ms = std::min(least_ms, delay_ms);
    }
    source_.require_at_most(group.leader(), delays.size(), max_links, "movers that one activates");
    std::vector<ActuatorLink> links;
    links.reserve(delays.size());
    for (const auto& [target, delay_ms] : delays) links.push_back({target, delay_ms});
    return links;
  }

  void emit_mover(const Part& part, ActuatorId actuator) {
    Mover mover{.actuator = actuator, .path = part.motion.path};
    std::vector<DrawnFace>& faces = level_.surfaces.movers.emplace_back();
    for (const Shape& shape : part.entity->shapes) {
      if (shape.material.contents != 0) add_solid(shape, mover.solids, faces);
    }
    moving_brushes_ += mover.solids.size();
    source_.require_at_most(*part.entity, moving_brushes_, max_moving_brushes,
                            "brushes and triangles in movers");
    level_.geometry.movers.push_back(std::move(mover));
  }

  Source& source_;
  const Dialect& dialect_;
  Level& level_;
  Chains chains_;
  Chains::Leads leads_;
  std::vector<Group> groups_;
  std::map<const SourceEntity*, Group*> group_of_;  ///< once all groups are formed
  std::vector<RelayedEffect> effects_;
  std::size_t mover_count_ = 0;
  std::size_t trigger_count_ = 0;
  std::size_t moving_brushes_ = 0;
  std::size_t relayed_brushes_ = 0;
};

}  // namespace

std::vector<RelayedEffect> add_movers(Source& source, Level& level) {
  return MoverReader(source, level).read_all();
}

}  // namespace tallyho::level
