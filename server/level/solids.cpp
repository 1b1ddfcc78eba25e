// The parts of a level that never move.
#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "server/level/build.hpp"

namespace tallyho::level {
namespace {

/// Triangles that meet share their vertices. These are numbered as they are first used, which keeps
/// neighbours' numbers close, and so the download small.
class MeshWelder {
 public:
  MeshWelder(TriangleMesh& mesh, std::vector<SurfaceId>& surfaces)
      : mesh_(mesh), surfaces_(surfaces) {}

  void add(const SourceTriangle& triangle) {
    const auto [a, b, c] = triangle.corners;
    mesh_.triangles.push_back({number_of(a), number_of(b), number_of(c)});
    surfaces_.push_back(triangle.surface);
  }

  /// A collider often repeats the mesh that is drawn. Only the undrawn copy is dropped.
  void drop_undrawn_repeats() {
    if (std::ranges::count(surfaces_, no_surface) == 0) return;
    const auto sorted = [](Triple corners) {
      std::ranges::sort(corners);
      return corners;
    };
    std::vector<Triple> drawn;
    for (std::size_t i = 0; i < surfaces_.size(); ++i) {
      if (surfaces_[i] != no_surface) drawn.push_back(sorted(mesh_.triangles[i]));
    }
    std::ranges::sort(drawn);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < surfaces_.size(); ++i) {
      if (surfaces_[i] == no_surface &&
          std::ranges::binary_search(drawn, sorted(mesh_.triangles[i])))
        continue;
      mesh_.triangles[kept] = mesh_.triangles[i];
      surfaces_[kept++] = surfaces_[i];
    }
    mesh_.triangles.resize(kept);
    surfaces_.resize(kept);
  }

 private:
  using Triple = std::array<std::uint32_t, 3>;

  struct TripleHash {
    std::size_t operator()(const Triple& bits) const {
      const auto bytes = std::bit_cast<std::array<char, sizeof bits>>(bits);
      return std::hash<std::string_view>{}({bytes.data(), bytes.size()});
    }
  };

  std::uint32_t number_of(Vec3 corner) {
    corner = corner + Vec3{};  // so that -0 has the bits of 0
    const auto [entry, is_new] = numbers_.try_emplace(
        std::bit_cast<Triple>(corner), static_cast<std::uint32_t>(mesh_.vertices.size()));
    if (is_new) mesh_.vertices.push_back(corner);
    return entry->second;
  }

  TriangleMesh& mesh_;
  std::vector<SurfaceId>& surfaces_;
  std::unordered_map<Triple, std::uint32_t, TripleHash> numbers_;
};

/// Half-Life tells a func_water's liquid by its `skin`, and Quake II by its brushes.
Medium liquid_of(const SourceEntity& entity, const Shape& shape) {
  if (entity.text("skin") == "-5") return Medium::lava;
  if (entity.text("skin") == "-4") return Medium::slime;
  return std::max(shape.material.medium, Medium::water);
}

Material material_in(const SourceEntity& entity, const Shape& shape) {
  if (entity.role == Role::liquid) return {0, liquid_of(entity, shape)};
  if (entity.role == Role::ladder) return {.contents = 0, .is_ladder = true};
  return shape.material;
}

void add_shapes(const Source& source, const SourceEntity& entity, Level& level) {
  Geometry& geometry = level.geometry;
  for (const Shape& shape : entity.shapes) {
    const Material material = material_in(entity, shape);
    if (material.is_ladder) source.add_of_a_kind(entity, geometry.ladders, shape.brush);
    if (material.medium != Medium::air) {
      geometry.liquids.push_back({shape.brush, material.medium});
      source.require_at_most(entity, geometry.liquids.size(), max_liquid_brushes, "liquids");
    }
    if (material.contents != 0) add_solid(shape, geometry.solids, level.surfaces.faces);
  }
}

/// Around what stops a player, with the movers where they start.
Box bounds_of_solids(const Geometry& geometry) {
  std::optional<Box> bounds;
  const auto enclose = [&](const Box& box) { bounds = bounds.value_or(box).merged(box); };
  for (const Brush& solid : geometry.solids) {
    if (solid.contents & stops_movement) enclose(solid.bounds);
  }
  for (const Vec3 vertex : geometry.mesh.vertices) enclose({vertex, vertex});
  for (const Mover& mover : geometry.movers)
    enclose(bounds_of(mover.solids).moved(mover.path.front().offset));
  return bounds.value_or(Box{});
}

/// Only those that a solid has, and so none of a trigger's or a liquid's.
void name_surfaces(const Source& source, Surfaces& surfaces) {
  std::vector<SurfaceId> renumbered(source.surface_names().size(), no_surface);
  const auto renumber = [&](SurfaceId& surface) {
    if (surface == no_surface) return;
    SurfaceId& id = renumbered[surface];
    if (id == no_surface) {
      id = static_cast<SurfaceId>(surfaces.names.size());
      surfaces.names.push_back(source.surface_names()[surface]);
    }
    surface = id;
  };
  for (DrawnFace& face : surfaces.faces) renumber(face.surface);
  for (SurfaceId& surface : surfaces.triangles) renumber(surface);
  for (std::vector<DrawnFace>& faces : surfaces.movers) {
    for (DrawnFace& face : faces) renumber(face.surface);
  }
}

}  // namespace

void add_solids(Source& source, Level& level) {
  MeshWelder welder(level.geometry.mesh, level.surfaces.triangles);
  for (SourceEntity& entity : source.entities()) {
    if (entity.role != Role::solid && entity.role != Role::liquid && entity.role != Role::ladder)
      continue;
    if (entity.role != Role::solid && entity.shapes.empty())
      source.leave_out(entity, "has no brush");
    add_shapes(source, entity, level);
    for (const SourceTriangle& triangle : std::exchange(entity.triangles, {})) welder.add(triangle);
  }
  welder.drop_undrawn_repeats();
  name_surfaces(source, level.surfaces);
  level.bounds = source.exact_bounds().value_or(bounds_of_solids(level.geometry));
}

}  // namespace tallyho::level
