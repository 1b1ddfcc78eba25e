// Makes polygons of the faces of brushes, and leaves out what other brushes hide.
#pragma once

#include <optional>

#include "shared/sim/collision/brush_tree.hpp"
#include "shared/sim/collision/surfaces.hpp"

namespace tallyho::client {

/// In tests of a point against a plane: a few seconds' worth. Past half of it, nothing more is
/// hidden, which leaves enough for the largest level that a server can load.
constexpr Effort max_mesh_effort = 600'000'000;

/// As ranges::equal_range, which clang 14 cannot compile with libstdc++ 12.
template <typename Item>
std::span<const Item> items_with(const std::vector<Item>& sorted, auto field, std::size_t value) {
  return {std::ranges::lower_bound(sorted, value, {}, field),
          std::ranges::upper_bound(sorted, value, {}, field)};
}

/// For the brushes of one tree, which keep their places among each other. The triangles of a mesh
/// hide nothing.
class FaceCutter {
 public:
  /// With no `faces`, every one is drawn alike. It adds to `effort`, and all must outlive it.
  FaceCutter(const BrushTree& tree, const std::vector<DrawnFace>* faces, Effort& effort)
      : tree_(tree), faces_(faces), effort_(effort) {}

  /// The whole face, or none if it has no area or the effort is spent.
  std::vector<Polygon> polygons_of(DrawnFace face);

  /// What to draw of a face that is opaque, as build_level_mesh describes it.
  std::vector<Polygon> visible_parts(DrawnFace face);

  /// Cuts away all that lies within or against a brush, as a translucent face needs. The pieces are
  /// of one face in `plane`, which is of the brush `own`, or of another tree if that is no_solid.
  void cut_away_covered(std::vector<Polygon>& pieces, const HalfSpace& plane, SolidId own);

 private:
  /// A solid that can hide a part of the face in hand.
  struct Occluder {
    const Brush* brush = nullptr;
    /// It has another surface in the face's own plane, which would flicker against it.
    bool overdraws = false;
  };

  void find_occluders(DrawnFace face, const HalfSpace& plane, std::span<const Vec3d> corners);
  std::optional<Occluder> as_occluder(SolidId solid, DrawnFace face, const HalfSpace& plane,
                                      std::span<const Vec3d> corners);
  std::optional<SurfaceId> surface_of(SolidId solid, std::size_t side);
  bool is_hidden(const Polygon& piece);
  void subtract(std::vector<Polygon>& pieces, const Brush& brush);
  bool split_off(Polygon piece, const Brush& brush, std::vector<Polygon>& outside);
  bool may_hide() const { return effort_ <= max_mesh_effort / 2; }

  const BrushTree& tree_;
  const std::vector<DrawnFace>* faces_;
  Effort& effort_;
  std::vector<Occluder> occluders_;  ///< of the face in hand

  // Kept only for their memory.
  std::vector<SolidId> neighbours_;
  Polygon scratch_;
};

}  // namespace tallyho::client
