#include "client-stub/library/level_mesh.hpp"

#include <algorithm>

#include "client-stub/library/face_cutter.hpp"

namespace tallyho::client {
namespace {

constexpr std::size_t max_triangles = 2'000'000;

/// Those of a mover, or of the fixed solids. Null when the level names none.
const std::vector<DrawnFace>* faces_in(const std::optional<Surfaces>& surfaces, MoverId mover) {
  if (!surfaces) return nullptr;
  return mover == no_mover ? &surfaces->faces : &surfaces->movers[mover];
}

std::uint16_t numbered_sides(const Brush& brush) {
  return static_cast<std::uint16_t>(std::min<std::size_t>(side_count(brush), 65535));
}

Vec3d facing_of(const TriangleCorners& corners) {
  const Vec3d first = to_double(corners[0]);
  return normalized(cross(to_double(corners[1]) - first, to_double(corners[2]) - first));
}

/// Each of its steps returns false once it is over a limit.
class MeshBuilder {
 public:
  MeshBuilder(const World& world, const std::optional<Surfaces>& surfaces)
      : world_(world), geometry_(world.geometry()), surfaces_(surfaces) {}

  std::optional<LevelMesh> build() {
    LevelMesh mesh;
    if (!add_brushes(world_.tree(), no_mover, mesh.triangles) || !add_mesh(mesh.triangles) ||
        !add_movers(mesh.movers) || !add_liquids(mesh.liquids)) {
      return std::nullopt;
    }
    std::ranges::stable_sort(mesh.triangles, {}, &MeshTriangle::surface);
    for (const std::string& name : surfaces_ ? surfaces_->names : std::vector<std::string>(1)) {
      const auto own = items_with(mesh.triangles, &MeshTriangle::surface, mesh.surfaces.size());
      mesh.surfaces.push_back(
          {name, static_cast<std::size_t>(own.data() - mesh.triangles.data()), own.size()});
    }
    return mesh;
  }

 private:
  bool add_brushes(const BrushTree& tree, MoverId mover, Triangles& out) {
    const SolidList& solids = tree.solids();
    const std::vector<DrawnFace>* faces = faces_in(surfaces_, mover);
    FaceCutter cutter(tree, faces, effort_);
    const auto add_face = [&](DrawnFace face) {
      return add(cutter.visible_parts(face), side_of(solids.brush(face.solid), face.side),
                 face.surface, out);
    };
    if (faces != nullptr) return std::ranges::all_of(*faces, add_face);
    for (SolidId solid = 0; solids.is_brush(solid); ++solid) {
      for (std::uint16_t side = 0; side < numbered_sides(solids.brush(solid)); ++side) {
        if (!add_face({solid, side})) return false;
      }
    }
    return true;
  }

  bool add_mesh(Triangles& out) {
    const auto& [vertices, triangles] = geometry_.mesh;
    out.reserve(out.size() + triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      const SurfaceId surface = surfaces_ ? surfaces_->triangles[i] : SurfaceId{0};
      if (surface == no_surface) continue;
      const std::array corners{vertices[triangles[i][0]], vertices[triangles[i][1]],
                               vertices[triangles[i][2]]};
      out.push_back({corners, to_float(facing_of(corners)), surface});
      ++count_;
    }
    return count_ <= max_triangles;
  }

  bool add_movers(std::vector<Triangles>& movers) {
    for (const Mover& mover : geometry_.movers) {
      const auto id = static_cast<MoverId>(movers.size());
      Triangles& out = movers.emplace_back();
      if (!add_brushes(BrushTree(SolidList(mover.solids)), id, out)) return false;
      std::ranges::stable_sort(out, {}, &MeshTriangle::surface);
    }
    return true;
  }

  bool add_liquids(std::vector<Triangles>& liquids) {
    std::vector<Brush> volumes(geometry_.liquids.size());
    std::ranges::transform(geometry_.liquids, volumes.begin(), &Liquid::volume);
    const BrushTree tree{SolidList(volumes)};
    FaceCutter among_liquids(tree, nullptr, effort_);
    FaceCutter among_solids(world_.tree(), faces_in(surfaces_, no_mover), effort_);
    for (SolidId id = 0; id < volumes.size(); ++id) {
      Triangles& out = liquids.emplace_back();
      for (std::uint16_t side = 0; side < numbered_sides(volumes[id]); ++side) {
        const HalfSpace plane = side_of(volumes[id], side);
        std::vector<Polygon> pieces = among_liquids.polygons_of({id, side});
        among_liquids.cut_away_covered(pieces, plane, id);
        among_solids.cut_away_covered(pieces, plane, no_solid);
        if (!add(pieces, plane, no_surface, out)) return false;
      }
    }
    return true;
  }

  bool add(std::span<const Polygon> pieces, const HalfSpace& plane, SurfaceId surface,
           Triangles& out) {
    const Vec3 normal = to_float(plane.normal);
    for (const Polygon& piece : pieces) {
      for (std::size_t i = 2; i < piece.size(); ++i) {
        const std::array corners{to_float(piece[0]), to_float(piece[i - 1]), to_float(piece[i])};
        // Rounding can flatten a sliver, or turn it over.
        if (dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal) <= 0) continue;
        out.push_back({corners, normal, surface});
        ++count_;
      }
    }
    return effort_ <= max_mesh_effort && count_ <= max_triangles;
  }

  const World& world_;
  const Geometry& geometry_;
  const std::optional<Surfaces>& surfaces_;
  Effort effort_ = 0;
  std::size_t count_ = 0;  ///< of all triangles
};

/// Of the solid that a sweep has met, at the side with that normal.
SurfaceId surface_met(const World& world, const Surfaces& surfaces, SolidId solid,
                      const Trace& trace) {
  const Geometry& geometry = world.geometry();
  const bool is_fixed = trace.mover == no_mover;
  const std::vector<Brush>& brushes =
      is_fixed ? geometry.solids : geometry.movers[trace.mover].solids;
  if (solid >= brushes.size()) {
    const double facing = dot(facing_of(world.solids().corners(solid)), to_double(trace.normal));
    return std::abs(facing) > 1 - 1e-6 ? surfaces.triangles[solid - brushes.size()] : no_surface;
  }
  const auto& faces = is_fixed ? surfaces.faces : surfaces.movers[trace.mover];
  for (const DrawnFace& face : items_with(faces, &DrawnFace::solid, solid)) {
    if (length_squared(side_of(brushes[solid], face.side).normal - to_double(trace.normal)) < 1e-10)
      return face.surface;
  }
  return no_surface;
}

}  // namespace

std::optional<LevelMesh> build_level_mesh(const World& world,
                                          const std::optional<Surfaces>& surfaces) {
  return MeshBuilder(world, surfaces).build();
}

SurfaceTrace sweep_surfaces(const WorldView& view, const std::optional<Surfaces>& surfaces,
                            const Box& hull, Vec3 from, Vec3 to, Contents mask) {
  const World& world = view.world();
  Sweep sweep(hull, from, to, mask);
  world.offer_solids(sweep);
  const Trace trace = view.sweep_movers(sweep.trace(), hull, from, to, mask);
  if (!trace.hit() || trace.started_solid) return {trace};
  if (!surfaces) return {trace, 0};
  if (trace.mover != no_mover) {
    sweep = Sweep(hull, from, to, mask);
    world.offer_solids(*std::ranges::find(view.movers(), trace.mover, &PlacedMover::id), sweep);
  }
  return {trace, surface_met(world, *surfaces, sweep.first_met(), trace)};
}

}  // namespace tallyho::client
