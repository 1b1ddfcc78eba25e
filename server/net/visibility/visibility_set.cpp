#include "server/net/visibility/visibility_set.hpp"

#include <bitset>
#include <utility>

#include <sys/resource.h>
#include <unistd.h>

#include "shared/sim/math/random.hpp"

namespace tallyho::net {
namespace {

/// That start in each cell, before its view is grown.
constexpr int first_lines = 16;
/// Between two cells, before they are taken not to see each other.
constexpr int tries_per_pair = 3;

bool is_door(const Actuator& actuator) {
  return actuator.kind == ActuatorKind::door && actuator.cycle != Cycle::loops;
}

std::vector<Box> floors_of(const game::Arena& arena) {
  std::vector<Box> floors;
  for (const std::vector<Vec3>& corners : arena.nav_mesh.polygons()) {
    Box& floor = floors.emplace_back(Box{corners.front(), corners.front()});
    for (const Vec3 corner : corners) floor = floor.merged({corner, corner});
  }
  return floors;
}

/// Nothing when the segment misses the brush.
std::optional<RaySpan> span_in(const Brush& brush, Vec3 from, Vec3 to) {
  auto span = ray_span(from, to, brush.bounds);
  if (!span) return std::nullopt;
  for (const Plane& plane : brush.planes) {
    const float height = dot(plane.normal, from) - plane.distance;
    const float climb = dot(plane.normal, to - from);
    if (climb == 0 && height > 0) return std::nullopt;
    if (climb < 0) span->enter = std::max(span->enter, -height / climb);
    if (climb > 0) span->leave = std::min(span->leave, -height / climb);
  }
  return span->enter < span->leave ? span : std::nullopt;
}

/// Whether one can get from a cell to a part of `box` that is outside the level.
bool leads_out(const Box& cell, const Box& box, const Box& level) {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return (cell.min[axis] == level.min[axis] && box.min[axis] < level.min[axis]) ||
           (cell.max[axis] == level.max[axis] && box.max[axis] > level.max[axis]);
  });
}

std::vector<Box> triggers_of(ActuatorId door, const Geometry& geometry) {
  std::vector<Box> triggers;
  for (std::size_t id = 0; id < geometry.actuators.size(); ++id) {
    const Actuator& actuator = geometry.actuators[id];
    if (id != door && std::ranges::count(actuator.links, door, &ActuatorLink::target) == 0)
      continue;
    for (const Brush& trigger : actuator.triggers) triggers.push_back(trigger.bounds);
  }
  return triggers;
}

}  // namespace

/// The solids of the doors while they are shut.
struct ShutDoors {
  explicit ShutDoors(const game::Arena& arena) {
    const Geometry& geometry = arena.world.geometry();
    for (const Mover& mover : geometry.movers) {
      if (!is_door(geometry.actuators[mover.actuator])) continue;
      const Vec3 offset = mover.path.front().offset;
      for (Brush solid : mover.solids) {
        if ((solid.contents & stops_sight) == 0) continue;
        solid.bounds = solid.bounds.moved(offset);
        for (Plane& plane : solid.planes) plane.distance += dot(plane.normal, offset);
        solids.push_back(std::move(solid));
        actuators.push_back(mover.actuator);
      }
    }
  }

  std::vector<Brush> solids;
  std::vector<ActuatorId> actuators;  ///< by solid
};

void CellGroup::assign(std::span<const CellId> cells) {
  // Enough for any that is around a player.
  words_.reserve(12);
  words_.clear();
  for (const CellId cell : cells) {
    const std::size_t index = cell / cells_per_word;
    const auto found = std::ranges::find(words_, index, &Word::index);
    Word& word = found != words_.end() ? *found : words_.emplace_back(Word{0, index});
    word.bits |= CellWord{1} << cell % cells_per_word;
  }
}

/// Lines at random find which cells adjoin, and something of each view. Then each view is grown
/// from its edges, which maps out even a narrow one once any line has gone through it.
class VisibilitySet::Baker {
 public:
  Baker(VisibilitySet& set, const game::Arena& arena)
      : set_(set), world_(arena.world), shut_(arena), neighbours_(set.cells_.size()) {
    for (const ActuatorId actuator : shut_.actuators) {
      const auto found = std::ranges::find(set.doors_, actuator, &Door::actuator);
      door_of_solid_.push_back(found - set.doors_.begin());
      if (found != set.doors_.end()) continue;
      set.doors_.push_back(
          {actuator, triggers_of(actuator, world_.geometry()), CellBits(set.words_)});
    }
  }

  void cast_lines(const std::stop_token& stop) {
    const CellTree& cells = set_.cells_;
    for (int round = 0; round < first_lines; ++round) {
      for (std::size_t cell = 0; cell < cells.size() && !stop.stop_requested(); ++cell) {
        const Vec3 start = point_in(cells.bounds(static_cast<CellId>(cell)));
        const auto other = static_cast<CellId>(random_.below(cells.size()));
        cast(start,
             round % 2 == 0 ? point_in(Box{}.grown(1)) : point_in(cells.bounds(other)) - start);
      }
    }
  }

  /// Tries each cell that is next to one in view, until the view grows no more.
  void grow_views(const std::stop_token& stop) {
    for (std::size_t cell = 0; cell < set_.cells_.size() && !stop.stop_requested(); ++cell)
      grow_view(set_.cells_.bounds(static_cast<CellId>(cell)),
                set_.seen_from(static_cast<CellId>(cell)));
    for (std::size_t solid = 0; solid < shut_.solids.size() && !stop.stop_requested(); ++solid)
      grow_view(shut_.solids[solid].bounds, set_.doors_[door_of_solid_[solid]].in_view);
  }

  void list_neighbours() {
    for (const std::vector<CellId>& some : neighbours_) {
      set_.first_neighbour_.push_back(static_cast<std::uint32_t>(set_.neighbours_.size()));
      set_.neighbours_.insert(set_.neighbours_.end(), some.begin(), some.end());
    }
    set_.first_neighbour_.push_back(static_cast<std::uint32_t>(set_.neighbours_.size()));
  }

 private:
  Vec3 point_in(const Box& box) {
    return {random_.between(box.min.x, box.max.x), random_.between(box.min.y, box.max.y),
            random_.between(box.min.z, box.max.z)};
  }

  /// `view` is that from `source`, and grows with each line that is cast.
  void grow_view(const Box& source, std::span<const CellWord> view) {
    std::bitset<CellTree::max_cells> expanded;
    std::bitset<CellTree::max_cells> tried;
    std::vector<CellId> around;
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (std::size_t cell = 0; cell < set_.cells_.size(); ++cell) {
        if (!contains(view, static_cast<CellId>(cell)) || expanded[cell]) continue;
        expanded[cell] = true;
        // A copy, as a line may add to the list.
        around = neighbours_[cell];
        for (const CellId next : around) {
          if (contains(view, next) || tried[next]) continue;
          tried[next] = true;
          has_grown = try_lines(source, set_.cells_.bounds(next)) || has_grown;
        }
      }
    }
  }

  bool try_lines(const Box& source, const Box& target) {
    for (int i = 0; i < tries_per_pair; ++i) {
      const Vec3 from = point_in(source);
      const Vec3 to = point_in(target);
      const SolidId obstacle = world_.obstacle(from, to, last_obstacle_);
      if (obstacle == no_solid) {
        cast(from, to - from);
        return true;
      }
      last_obstacle_ = obstacle;
    }
    return false;
  }

  /// Nothing from within a solid.
  std::optional<Vec3> end_of_sight(Vec3 start, Vec3 direction) const {
    const Box& bounds = set_.cells_.bounds();
    const Vec3 beyond = start + direction * length(bounds.size());
    const auto inside = ray_span(start, beyond, bounds);
    if (!inside || inside->enter > 0) return std::nullopt;
    const Trace trace = world_.ray(start, lerp(start, beyond, inside->leave), stops_sight);
    return trace.started_solid ? std::nullopt : std::optional(trace.end);
  }

  void cast(Vec3 through, Vec3 way) {
    const auto to = end_of_sight(through, normalized(way));
    const auto from = to ? end_of_sight(through, -normalized(way)) : std::nullopt;
    if (!from || !to) return;
    set_.cells_.trace(*from, *to, crossings_);
    for (std::size_t i = 1; i < crossings_.size(); ++i)
      connect(crossings_[i - 1].cell, crossings_[i].cell);
    note_line(*from, *to);
  }

  void connect(CellId a, CellId b) {
    if (std::ranges::count(neighbours_[a], b) > 0) return;
    neighbours_[a].push_back(b);
    neighbours_[b].push_back(a);
  }

  /// Doors cut it into stretches.
  void note_line(Vec3 from, Vec3 to) {
    blocked_.clear();
    for (std::size_t solid = 0; solid < shut_.solids.size(); ++solid) {
      const auto span = span_in(shut_.solids[solid], from, to);
      if (!span) continue;
      blocked_.push_back(*span);
      gather({0, 1});
      group_.add_to(set_.doors_[door_of_solid_[solid]].in_view);
    }
    std::ranges::sort(blocked_, {}, &RaySpan::enter);
    blocked_.push_back({1, 1});
    float start = 0;
    for (const RaySpan& door : blocked_) {
      gather({start, door.enter});
      for (const CellId cell : gathered_)
        group_.add_to(std::span(set_.rows_).subspan(cell * set_.words_, set_.words_));
      start = std::max(start, door.leave);
    }
  }

  /// The cells along a part of the line in hand.
  void gather(RaySpan part) {
    constexpr float rounding = 1e-5F;
    gathered_.clear();
    for (const auto& [cell, span] : crossings_) {
      if (std::min(span.leave, part.leave) > std::max(span.enter, part.enter) + rounding)
        gathered_.push_back(cell);
    }
    group_.assign(gathered_);
  }

  VisibilitySet& set_;
  const World& world_;
  ShutDoors shut_;
  std::vector<std::size_t> door_of_solid_;
  std::vector<std::vector<CellId>> neighbours_;
  Random random_{1};
  SolidId last_obstacle_ = no_solid;  ///< what blocks one line often blocks the next

  // Of the line in hand.
  std::vector<CellTree::Crossing> crossings_;
  std::vector<RaySpan> blocked_;
  std::vector<CellId> gathered_;
  CellGroup group_;
};

VisibilitySet::VisibilitySet(const game::Arena& arena, const std::stop_token& stop)
    : cells_(arena.world, floors_of(arena), ShutDoors(arena).solids),
      words_((cells_.size() + cells_per_word - 1) / cells_per_word),
      rows_(cells_.size() * words_) {
  Baker baker(*this, arena);
  baker.cast_lines(stop);
  baker.grow_views(stop);
  baker.list_neighbours();
}

bool VisibilitySet::flood(Vec3 start, const Box& box, std::vector<CellId>& found) const {
  const CellId first = cells_.cell_at(start);
  if (first == no_cell || first_neighbour_[first] == first_neighbour_[first + 1]) return false;
  const bool may_leave = !cells_.bounds().encloses(box);
  std::bitset<CellTree::max_cells> tried;
  tried[first] = true;
  found.push_back(first);
  for (std::size_t next = found.size() - 1; next < found.size(); ++next) {
    const CellId cell = found[next];
    if (may_leave && leads_out(cells_.bounds(cell), box, cells_.bounds())) return false;
    for (std::uint32_t i = first_neighbour_[cell]; i < first_neighbour_[cell + 1]; ++i) {
      const CellId neighbour = neighbours_[i];
      if (tried[neighbour]) continue;
      tried[neighbour] = true;
      if (cells_.bounds(neighbour).overlaps(box)) found.push_back(neighbour);
    }
  }
  return true;
}

VisibilityBake::VisibilityBake(std::shared_ptr<const game::Arena> arena) {
  auto bake = [this, arena = std::move(arena)](const std::stop_token& stop) {
    constexpr int background_niceness = 10;
    setpriority(PRIO_PROCESS, gettid(), background_niceness);
    try {
      const VisibilitySet& set = set_.emplace(*arena, stop);
      if (!stop.stop_requested()) result_.store(&set, std::memory_order_release);
    } catch (const std::bad_alloc&) {
      // Then everything is sent.
    }
  };
  try {
    thread_ = std::jthread(std::move(bake));
  } catch (const std::system_error&) {
    // The same.
  }
}

void VisibilityBake::wait() {
  if (thread_.joinable()) thread_.join();
}

}  // namespace tallyho::net
