// The narrow phase.
#pragma once

#include "shared/sim/collision/world.hpp"

// The exact part of every query: one box against the planes of one solid, in double precision.
// World and BrushCache only choose which solids to offer.
namespace tallyho {

/// Whether `hull`, placed at `position`, reaches into the brush.
bool penetrates(const Brush& brush, const Box& hull, Vec3 position);

/// The same, of a solid that has been moved by `offset`.
bool penetrates(const SolidList& solids, SolidId id, const Box& hull, Vec3 position, Effort& effort,
                Vec3 offset = {});

/// A box on its way along a segment, and the first of the solids offered that it meets. The result
/// does not depend on the order of the offers.
class Sweep {
 public:
  /// A solid counts as met once the box comes this close to it. Half a skin leaves a box that has
  /// stopped at a surface free to slide along it, rounding and all.
  static constexpr double usual_margin = skin / 2;

  Sweep(const Box& hull, Vec3 from, Vec3 to, Contents mask = stops_movement,
        double margin = usual_margin);

  /// Takes the solids that are offered from now on to have been moved by `offset`. Only once.
  void move_solids(Vec3 offset);

  // These two are as the solids lie before they are moved. No solid outside the first can be met.
  const Box& bounds() const { return bounds_; }
  Box start_box() const { return start_box_; }

  Vec3 motion() const { return to_ - from_; }

  /// What it has cost so far. Whoever looks for solids to offer adds to it.
  Effort& effort() { return effort_; }

  /// All must be of one list, because their ids break ties.
  void offer(const SolidList& solids, SolidId id);

  bool met_any() const { return first_.solid != no_solid; }
  SolidId first_met() const { return first_.solid; }

  /// No solid that begins beyond this fraction of the way can change the result.
  double horizon() const { return first_.near_at; }

  Trace trace() const;

 private:
  struct Contact {
    double near_at = 1;    ///< the fraction at which the box comes within the margin
    double touch_at = -1;  ///< at which it would reach the face; -1 when it began inside
    double stop_at = 0;    ///< at which it is a skin short of the face
    Vec3 normal;
    SolidId solid = no_solid;
  };
  class Passage;

  Box start_box_;
  Vec3 from_;
  Vec3 to_;
  Box bounds_;
  Vec3d start_;  ///< of the box's centre
  Vec3d finish_;
  Vec3d half_size_;
  double margin_;
  Contents mask_;
  Contact first_;
  Effort effort_ = 0;
};

}  // namespace tallyho
