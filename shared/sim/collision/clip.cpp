#include "shared/sim/collision/clip.hpp"

#include <algorithm>
#include <tuple>

namespace tallyho {
namespace {

constexpr float largest_below_one = 1 - 0x1p-24F;

Vec3d centre_at(const Box& hull, Vec3 position) {
  return to_double(position) + (to_double(hull.min) + to_double(hull.max)) * 0.5;
}

Vec3d half_size_of(const Box& hull) { return (to_double(hull.max) - to_double(hull.min)) * 0.5; }

/// Where the plane lies for the centre of a box that touches it.
double distance_for_box(const Plane& plane, Vec3d half_size) {
  const Vec3d normal = to_double(plane.normal);
  return plane.distance +
         dot({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)}, half_size);
}

bool holds_box(const ConvexSolid& solid, Vec3d centre, Vec3d half_size) {
  for (const int axis : {2, 0, 1}) {
    if (centre[axis] >= solid.bounds.max[axis] + half_size[axis]) return false;
    if (centre[axis] <= solid.bounds.min[axis] - half_size[axis]) return false;
  }
  return std::ranges::all_of(solid.planes, [&](const Plane& plane) {
    return dot(to_double(plane.normal), centre) < distance_for_box(plane, half_size);
  });
}

}  // namespace

bool penetrates(const Brush& brush, const Box& hull, Vec3 position) {
  return holds_box({brush.bounds, brush.planes}, centre_at(hull, position), half_size_of(hull));
}

bool penetrates(const SolidList& solids, SolidId id, const Box& hull, Vec3 position, Effort& effort,
                Vec3 offset) {
  const ConvexSolid solid = solids.solid(id);
  effort += effort_of(solid);
  return holds_box(solid, centre_at(hull, position) - to_double(offset), half_size_of(hull));
}

/// The stretch of a sweep that lies within one brush, cut down face by face.
class Sweep::Passage {
 public:
  Passage(double margin, bool is_ray) : margin_(margin), is_ray_(is_ray) {}

  /// Takes the box's distances outside a face at both ends. False when the face keeps it out.
  [[gnu::always_inline]] bool cut(Vec3 normal, double before, double after) {
    if (before < 0) {
      if (after > margin_) leave_at_ = std::min(leave_at_, (margin_ - before) / (after - before));
      return true;
    }
    if (after >= std::min(before, margin_)) return runs_in_seam(normal, before, after);

    // The face that is reached last, with no margin, is the one that is hit. So a box that skims a
    // surface meets the top of the next brush, never the side that is buried in the seam.
    const double approach = before - after;
    contact_.near_at = std::max(contact_.near_at, (before - margin_) / approach);
    if (before / approach > contact_.touch_at) {
      contact_.touch_at = before / approach;
      contact_.stop_at = std::max(0.0, (before - skin) / approach);
      contact_.normal = normal;
    }
    return true;
  }

  bool is_empty() const {
    return contact_.near_at >= leave_at_ || (along_face_ && contact_.touch_at < 0);
  }

  const Contact& contact() const { return contact_; }

 private:
  /// A ray that lies in the very plane between two brushes must not slip through. It is taken to
  /// be a hair above, and so to run inside the brush whose face looks down (or south, or west).
  bool runs_in_seam(Vec3 normal, double before, double after) {
    if (!is_ray_ || before != 0 || after != 0) return false;
    along_face_ = true;
    return std::tuple(normal.z, normal.y, normal.x) < std::tuple(0.0F, 0.0F, 0.0F);
  }

  double margin_;
  bool is_ray_;
  bool along_face_ = false;
  double leave_at_ = 1;
  Contact contact_{.near_at = 0};
};

Sweep::Sweep(const Box& hull, Vec3 from, Vec3 to, Contents mask, double margin)
    : from_(from), to_(to), margin_(margin), mask_(mask) {
  // A copy, or it would be read again after each member that is written.
  const Box own = hull;
  const Box start_box = own.moved(from);
  start_box_ = start_box;
  bounds_ = start_box.merged(own.moved(to)).grown(2 * skin);
  start_ = centre_at(own, from);
  finish_ = centre_at(own, to);
  half_size_ = half_size_of(own);
}

void Sweep::move_solids(Vec3 offset) {
  start_box_ = start_box_.moved(-offset);
  bounds_ = bounds_.moved(-offset);
  start_ -= to_double(offset);
  finish_ -= to_double(offset);
}

void Sweep::offer(const SolidList& solids, SolidId id) {
  const ConvexSolid solid = solids.solid(id);
  effort_ += effort_of(solid);
  if ((solids.contents(id) & mask_) == 0) return;
  Passage passage(margin_, half_size_ == Vec3d{});
  const auto cut_slab = [&](int axis, Vec3 normal) {
    const double high = solid.bounds.max[axis] + half_size_[axis];
    const double low = solid.bounds.min[axis] - half_size_[axis];
    return passage.cut(normal, start_[axis] - high, finish_[axis] - high) &&
           passage.cut(Vec3{} - normal, low - start_[axis], low - finish_[axis]);
  };
  const auto cut_plane = [&](const Plane& plane) {
    const Vec3d normal = to_double(plane.normal);
    const double distance = distance_for_box(plane, half_size_);
    return passage.cut(plane.normal, dot(normal, start_) - distance,
                       dot(normal, finish_) - distance);
  };
  if (!cut_slab(2, up) || !cut_slab(0, {1, 0, 0}) || !cut_slab(1, {0, 1, 0})) return;
  if (!std::ranges::all_of(solid.planes, cut_plane) || passage.is_empty()) return;

  Contact contact = passage.contact();
  contact.solid = id;
  // Of two that are alike, having met none comes first.
  const auto rank = [](const Contact& c) { return std::tuple(c.near_at, c.touch_at, c.solid + 1); };
  if (rank(contact) < rank(first_)) first_ = contact;
}

Trace Sweep::trace() const {
  if (!met_any()) return {.end = to_};
  if (first_.touch_at < 0) return {.fraction = 0, .end = from_, .started_solid = true};
  return {.fraction = std::min(static_cast<float>(first_.stop_at), largest_below_one),
          .end = to_float(lerp(to_double(from_), to_double(to_), first_.stop_at)),
          .normal = first_.normal};
}

}  // namespace tallyho
