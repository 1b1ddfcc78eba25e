#include "server/net/visibility/fog_of_war.hpp"

#include <cassert>
#include <utility>

#include "shared/sim/movement/step.hpp"

namespace tallyho::net {
namespace {

/// An enemy who is this near can be heard, and so is sent.
constexpr float hearing_distance = 384;
constexpr float rough_grid = 256;

/// An entity is sent this much sooner than it could be seen, as a snapshot may be lost.
constexpr float target_lookahead_seconds = 0.04F;
/// For a weapon, or whatever else is drawn outside the hull.
constexpr float hull_margin = 8;

// A region is padded all round, and along its owner's way.
constexpr float region_padding = 12;
constexpr float region_lead_seconds = 0.16F;
/// It is then renewed, in case a smaller one would do.
constexpr int region_lifetime_ms = 500;

/// Of pairs that are not withheld, for each client and snapshot. In a crowd, they take longer
/// turns.
constexpr std::size_t most_routine_tests = 128;
constexpr unsigned longest_crowd_period = 8;
constexpr unsigned longest_fade_period = 32;

/// A client's spot checks are this many snapshots apart.
constexpr unsigned spot_check_period = 16;

using Word = EntitySet::Word;

Box swept(const Box& box, Vec3 way) { return box.merged(box.moved(way)); }

/// The things that are an enemy's alone, and show where they are or lately were.
bool gives_away_owner(EntityKind kind) {
  using enum EntityKind;
  return kind == player || kind == pack || kind == grenade || kind == projectile;
}

/// The index of the player who carries it, if one does.
std::optional<std::uint16_t> carrier_of(const Replica& replica, const Replicas& replicas) {
  const Status& status = replica.status;
  if (!replica.exists || status.kind == EntityKind::player || status.link >= max_slots)
    return std::nullopt;
  const auto carrier = replicas.index_of(status.link);
  return carrier && replicas.all()[*carrier].exists ? carrier : std::nullopt;
}

/// Where a player's own inputs could take a point of them in that time, from the origin.
Box reach_of(const PlayerState& state, const SimSettings& sim, float seconds) {
  const MovementSettings& movement = sim.movement;
  float across = std::max({run_speed(state, sim), movement.fly_speed, movement.wall_jump_away});
  float upward = std::max({movement.jump_velocity, movement.wall_jump_up, movement.fly_speed});
  for (const Ability ability : sim.abilities.added_ids()) {
    const AbilityEffect& effect = sim.abilities[ability].effect;
    across = std::max({across, effect.push, run_speed(state, sim) * effect.speed_factor});
    upward = std::max(upward, effect.lift);
  }
  if (state.life == Life::spectating) across = upward = movement.spectator_speed;
  // A step, or standing up or ducking, takes next to no time.
  const Vec3 reach{across * seconds, across * seconds, upward * seconds + movement.step_height};
  return {-reach, reach};
}

void renew(Region& region, const Box& needed, Vec3 velocity, const game::MatchView& match) {
  region.box = swept(needed.grown(region_padding), velocity * region_lead_seconds);
  region.expires = match.tick() + match.settings().sim.ticks(region_lifetime_ms);
}

bool holds(const Region& region, const Box& needed, const game::MatchView& match) {
  return region.box.encloses(needed) && match.tick() < region.expires;
}

void add_cells(CellBits& to, std::span<const CellWord> cells) {
  std::transform(cells.begin(), cells.end(), to.begin(), to.begin(), std::bit_or());
}

}  // namespace

Vec3 rough_position(Vec3 position) {
  for (int axis = 0; axis < 3; ++axis)
    position[axis] = (std::floor(position[axis] / rough_grid) + 0.5F) * rough_grid;
  return position;
}

FogOfWar::FogOfWar(bool hides_enemies, unsigned fade_period)
    : hides_enemies_(hides_enemies), fade_period_(std::min(fade_period, longest_fade_period)) {
  flooded_.reserve(CellTree::max_cells);
}

void FogOfWar::set_visibility(SharedVisibility visibility) {
  bake_ = std::move(visibility);
  set_ = nullptr;
  open_doors_.clear();
  ++revision_;
}

void FogOfWar::update(const game::MatchView& match, const Replicas& replicas) {
  match_ = &match;
  replicas_ = &replicas;
  ++updates_;
  if (set_ == nullptr && bake_ && bake_->result() != nullptr) {
    set_ = bake_->result();
    regions_.clear();
    open_doors_.assign(set_->doors().size(), false);
    ++revision_;
  }
  update_doors();

  const std::size_t count = replicas.all().size();
  targets_.resize(count);
  regions_.resize(count);
  region_cells_.resize(count);
  const auto crowd_period = static_cast<unsigned>(std::bit_ceil(count / most_routine_tests));
  turns_ = EntitySet::turns(updates_,
                            std::max(fade_period_, std::min(crowd_period, longest_crowd_period)));
  groups_.resize((count + EntitySet::word_bits - 1) / EntitySet::word_bits);
  for (Group& group : groups_) group.moved = group.warped = 0;
  for (const std::uint16_t index : replicas.urgent())
    EntitySet::set_bit(groups_[index / EntitySet::word_bits].warped, index, true);
  carried_.clear();
  for (std::size_t index = 0; index < count; ++index)
    update_target(static_cast<std::uint16_t>(index));
}

void FogOfWar::update_doors() {
  for (std::size_t door = 0; door < open_doors_.size(); ++door) {
    const bool is_open =
        !match_->movers().is_at_rest(set_->doors()[door].actuator, match_->level_tick());
    if (open_doors_[door] != is_open) ++revision_;
    open_doors_[door] = is_open;
  }
}

void FogOfWar::update_target(std::uint16_t index) {
  const Replica& replica = replicas_->all()[index];
  const auto carrier = carrier_of(replica, *replicas_);
  if (carrier) carried_.emplace_back(index, *carrier);
  Group& group = groups_[index / EntitySet::word_bits];
  const bool is_testable = replica.exists && !carrier;
  if (is_testable && !EntitySet::has_bit(group.testable, index))
    EntitySet::set_bit(group.warped, index, true);
  EntitySet::set_bit(group.testable, index, is_testable);
  EntitySet::set_bit(group.players, index,
                     replica.exists && replica.status.kind == EntityKind::player);
  EntitySet::set_bit(group.objects, index, replica.id >= first_object_id);
  for (const Team team : {Team::red, Team::blue}) {
    EntitySet::set_bit(
        group.secret_from[index_of(team)], index,
        hides_enemies_ && gives_away_owner(replica.status.kind) && replica.status.team != team);
  }
  if (!is_testable || set_ == nullptr) return;

  Target& target = targets_[index];
  target.position = protocol::position_of(replica.pose);
  const MovementSettings& movement = match_->settings().sim.movement;
  const float radius = movement.hull_width / 2;
  const Box hull =
      Box{{-radius, -radius, 0}, {radius, radius, movement.hull_height}}.grown(hull_margin);
  const Box needed =
      swept(hull.moved(target.position), replica.velocity * target_lookahead_seconds);
  Region& region = regions_[index];
  if (holds(region, needed, *match_)) return;
  renew(region, needed, replica.velocity, *match_);
  flooded_.clear();
  // Its position may be on the very floor.
  target.cell =
      set_->flood(target.position + up, region.box, flooded_) ? flooded_.front() : no_cell;
  region_cells_[index].assign(flooded_);
  EntitySet::set_bit(group.moved, index, true);
}

/// Returns whether it may see other cells than before.
bool FogOfWar::update_viewer(const Viewer& viewer, float seconds, ClientFog& fog) {
  const bool is_spectating = viewer.team == Team::spectator;
  const bool has_changed = fog.revision_ != revision_ || fog.was_spectating_ != is_spectating;
  fog.revision_ = revision_;
  fog.was_spectating_ = is_spectating;
  Region& region = fog.region_;
  if (set_ == nullptr || is_spectating) {
    fog.sees_all_ = true;
    return has_changed;
  }

  const SimSettings& sim = match_->settings().sim;
  const PlayerState& state = viewer.viewpoint.state;
  const auto own = state.ground_mover != no_mover ? replicas_->index_of(viewer.slot) : std::nullopt;
  const Vec3 velocity = own ? replicas_->all()[*own].velocity : state.velocity;
  const Box reach = reach_of(state, sim, seconds);
  const Box needed = reach.merged(Box{}.moved(velocity * seconds)).moved(viewer.eye);
  if (!has_changed && holds(region, needed, *match_)) return false;

  renew(region, needed, velocity, *match_);
  const Box hull = hull_of(state, sim).moved(state.position - viewer.eye);
  const Box body{region.box.min + hull.min, region.box.max + hull.max};
  Box eyes = region.box;
  for (const Pad& pad : match_->arena()->world.geometry().pads) {
    if (pad.volume.bounds.overlaps(body))
      eyes = eyes.merged(region.box.moved(pad.velocity * (seconds + region_lead_seconds)));
  }
  flooded_.clear();
  fog.sees_all_ = !set_->flood(viewer.eye, eyes, flooded_) ||
                  !flood_from_teleporters(body, reach.grown(region_padding));
  for (const CellId cell : flooded_) prefetch(set_->seen_from(cell));
  fog.visible_.assign(set_->words(), 0);
  for (const CellId cell : flooded_) add_cells(fog.visible_, set_->seen_from(cell));
  see_through_doors(body, fog);
  return true;
}

/// A client predicts its own teleport, and so looks out from the exit before the server knows.
bool FogOfWar::flood_from_teleporters(const Box& body, const Box& around_exit) {
  const float eye_height = match_->settings().sim.movement.eye_height;
  return std::ranges::all_of(match_->arena()->world.geometry().teleporters,
                             [&](const Teleporter& way) {
                               const Vec3 eye = way.destination + up * eye_height;
                               return !way.volume.bounds.overlaps(body) ||
                                      set_->flood(eye, around_exit.moved(eye), flooded_);
                             });
}

void FogOfWar::see_through_doors(const Box& body, ClientFog& fog) const {
  for (std::size_t index = 0; index < open_doors_.size(); ++index) {
    const VisibilitySet::Door& door = set_->doors()[index];
    const auto sees_door = [&](CellId cell) { return contains(door.in_view, cell); };
    const auto is_in_reach = [&](const Box& trigger) { return trigger.overlaps(body); };
    if ((open_doors_[index] || std::ranges::any_of(door.triggers, is_in_reach)) &&
        std::ranges::any_of(flooded_, sees_door)) {
      add_cells(fog.visible_, door.in_view);
    }
  }
}

void FogOfWar::update(const Viewer& viewer, float lookahead, ClientFog& fog) {
  assert(match_ != nullptr);
  fog.groups_.resize(groups_.size());
  const bool sees_anew = update_viewer(viewer, lookahead, fog);
  const bool has_warped =
      std::exchange(fog.warps_, viewer.viewpoint.warps) != viewer.viewpoint.warps;
  for (std::size_t at = 0; at < groups_.size(); ++at)
    update_word(at, has_warped ? ~Word{0} : turns_, sees_anew, viewer, fog);
  for (const auto& [index, carrier] : carried_) {
    if (!viewer.takes_objects && replicas_->all()[index].id >= first_object_id) continue;
    for (const auto set : {&ClientFog::Group::shown, &ClientFog::Group::in_view})
      EntitySet::set_bit(fog.group_of(index).*set, index, fog.has(set, carrier));
  }
  if ((updates_ + viewer.slot) % spot_check_period == 0) spot_check(viewer, fog);
}

void FogOfWar::update_word(std::size_t at, Word turns, bool sees_anew, const Viewer& viewer,
                           ClientFog& fog) const {
  const Group& group = groups_[at];
  ClientFog::Group& own = fog.groups_[at];
  const Word testable = group.testable & ~(viewer.takes_objects ? 0 : group.objects);
  // Having been in view must not show where one has warped to.
  const Word unbroken = testable & ~group.warped;
  const Word was_shown = own.shown & unbroken;
  const Word spotted = own.spotted &= unbroken;
  const Word changed = sees_anew ? ~Word{0} : group.moved | group.warped | spotted;
  const Word tested = testable & ((was_shown & turns) | (~was_shown & changed));

  Word noticed = fog.sees_all_ ? tested : tested & spotted;
  EntitySet::for_each(tested & ~noticed, at, [&](std::uint16_t index) {
    noticed |= Word{could_notice(index, viewer.eye, fog)} << index % EntitySet::word_bits;
  });
  const Word noticed_before = own.noticed & unbroken;
  const Word in_view = (own.in_view & unbroken & ~tested) | noticed | noticed_before;
  own.noticed = (noticed_before & ~tested) | noticed;
  own.in_view = in_view;
  const Word secret = viewer.team == Team::spectator ? 0 : group.secret_from[index_of(viewer.team)];
  own.shown = in_view | (testable & ~secret);
  own.last_shown = own.shown | (own.last_shown & ~testable);
}

inline bool FogOfWar::could_notice(std::uint16_t index, Vec3 eye, const ClientFog& fog) const {
  const Target& target = targets_[index];
  return target.cell == no_cell || contains(fog.visible_, target.cell) ||
         length_squared(target.position - eye) < hearing_distance * hearing_distance ||
         region_cells_[index].meets(fog.visible_);
}

/// Casts a ray at each player in turn whom the cells hide, for a gap that the bake has missed.
void FogOfWar::spot_check(const Viewer& viewer, ClientFog& fog) const {
  for (std::size_t tried = 0; tried < targets_.size(); ++tried) {
    if (++fog.last_checked_ >= targets_.size()) fog.last_checked_ = 0;
    const std::uint16_t index = fog.last_checked_;
    if (!EntitySet::has_bit(groups_[index / EntitySet::word_bits].players, index) ||
        (fog.has(&ClientFog::Group::shown, index) && !fog.has(&ClientFog::Group::spotted, index))) {
      continue;
    }
    const PlayerState& target = match_->player(replicas_->all()[index].id)->state;
    return EntitySet::set_bit(
        fog.group_of(index).spotted, index,
        match_->world().in_sight(viewer.eye, eye_of(target, match_->settings().sim)));
  }
}

}  // namespace tallyho::net
