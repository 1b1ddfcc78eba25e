#include <algorithm>
#include <limits>

#include "server/level/gltf_colliders.hpp"
#include "server/level/gltf_meshes.hpp"
#include "server/level/gltf_names.hpp"
#include "server/level/limits.hpp"
#include "server/level/readers.hpp"
#include "server/level/shapes.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// Where a space's axes and origin lie in its parent's. Bullet's would round to floats.
struct Placement {
  Vec3d x{1, 0, 0};
  Vec3d y{0, 1, 0};
  Vec3d z{0, 0, 1};
  Vec3d origin;

  Vec3d turn(Vec3d v) const { return x * v.x + y * v.y + z * v.z; }
  Vec3d place(Vec3d point) const { return origin + turn(point); }
  Placement place(const Placement& p) const {
    return {turn(p.x), turn(p.y), turn(p.z), place(p.origin)};
  }
  bool mirrors() const { return dot(cross(x, y), z) < 0; }
};

Vec3d triple_at(const std::vector<double>& numbers, std::size_t at, Vec3d absent = {}) {
  return numbers.empty() ? absent : Vec3d{numbers[at], numbers[at + 1], numbers[at + 2]};
}

/// The rotation is a quaternion: `axis`, and then `w`.
Placement placement_of(Vec3d translation, Vec3d axis, double w, Vec3d scale) {
  // Dividing by the quaternion's norm keeps right angles exact, however few digits were written.
  const double norm = length_squared(axis) + w * w;
  const auto rotated = [&](Vec3d v) {
    return v + cross(axis, cross(axis, v) + v * w) * (2 / norm);
  };
  return {rotated({scale.x, 0, 0}), rotated({0, scale.y, 0}), rotated({0, 0, scale.z}),
          translation};
}

Placement placement_of(const tinygltf::Node& node, const Source& source) {
  const auto fits = [](const std::vector<double>& v, std::size_t n) {
    return v.empty() || v.size() == n;
  };
  if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) ||
      !fits(node.scale, 3)) {
    source.fail(0, fmt::format("the node {} has a malformed transform", quote(node.name)));
  }
  if (const auto& m = node.matrix; !m.empty()) {
    return {triple_at(m, 0), triple_at(m, 4), triple_at(m, 8), triple_at(m, 12)};
  }
  return placement_of(triple_at(node.translation, 0), triple_at(node.rotation, 0),
                      node.rotation.empty() ? 1 : node.rotation[3],
                      triple_at(node.scale, 0, {1, 1, 1}));
}

/// Where the copies of a node's mesh lie in the node's space. Most nodes have one, at the origin.
std::vector<Placement> instances_of(const tinygltf::Node& node, GltfMeshes& meshes,
                                    const Source& source) {
  const tinygltf::Value& attributes =
      member(extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
  std::optional<std::size_t> count;
  const auto numbers = [&](const char* name, int type) {
    const std::optional<int> accessor = index_in(member(attributes, name));
    if (!accessor) return std::vector<double>{};
    std::vector<double> all = meshes.numbers_of(*accessor, type);
    const std::size_t own = all.size() / tinygltf::GetNumComponentsInType(type);
    if (own != count.value_or(own) || own > max_triangles) {
      source.fail(0, fmt::format("the node {} has instances of unequal number, or more than {}",
                                 quote(node.name), max_triangles));
    }
    count = own;
    return all;
  };
  const std::vector<double> translations = numbers("TRANSLATION", TINYGLTF_TYPE_VEC3);
  const std::vector<double> rotations = numbers("ROTATION", TINYGLTF_TYPE_VEC4);
  const std::vector<double> scales = numbers("SCALE", TINYGLTF_TYPE_VEC3);
  std::vector<Placement> instances;
  for (std::size_t i = 0; i < count.value_or(1); ++i) {
    instances.push_back(placement_of(triple_at(translations, 3 * i), triple_at(rotations, 4 * i),
                                     rotations.empty() ? 1 : rotations[4 * i + 3],
                                     triple_at(scales, 3 * i, {1, 1, 1})));
  }
  return instances;
}

/// Whether triangles, three corners to each, are the whole surface of their convex hull.
bool is_convex_solid(std::span<const Vec3d> corners) {
  if (corners.size() > 3 * max_faces_per_brush) return false;
  const std::vector<HalfSpace> sides = hull_around(corners);
  std::vector<bool> is_covered(sides.size());
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const auto side = std::ranges::find_if(sides, [&](const HalfSpace& one) {
      return std::ranges::all_of(corners.subspan(i, 3), [&](Vec3d corner) {
        return std::abs(height_above(one, corner)) < rounding_slack;
      });
    });
    if (side == sides.end()) return false;
    is_covered[side - sides.begin()] = true;
  }
  return std::ranges::count(is_covered, false) == 0;
}

/// A value of `extras`, as a .map would write it.
std::string text_of(const tinygltf::Value& value) {
  if (value.IsString()) return value.Get<std::string>();
  if (value.IsNumber()) return fmt::format("{}", value.GetNumberAsDouble());
  std::string text;
  for (int i = 0; i < static_cast<int>(value.ArrayLen()); ++i) text += text_of(value.Get(i)) + " ";
  return text;
}

void enclose(std::optional<Box>& box, std::span<const Vec3d> points) {
  for (const Vec3d point : points) {
    const Box spot{to_float(point), to_float(point)};
    box = box.value_or(spot).merged(spot);
  }
}

class SceneReader {
 public:
  SceneReader(const tinygltf::Model& model, Source& source)
      : model_(model), source_(source), meshes_(model, source), seen_(model.nodes.size()) {}

  void read_scene(double scale) {
    source_.set_game(Game::gltf);
    SourceEntity& world = source_.add_entity(0);
    source_.set_key(world, "classname", "worldspawn");
    const auto& scene = item_at(model_.scenes, std::max(model_.defaultScene, 0), "scene", source_);
    queue(scene.nodes,
          {.placement = {{scale, 0, 0}, {0, 0, scale}, {0, -scale, 0}}, .owner = &world});
    while (!pending_.empty()) {
      const PendingNode pending = pending_.back();
      pending_.pop_back();
      read_node(pending);
    }
    for (const auto& [entity, placement] : volumes_) {
      if (entity->shapes.empty() && entity->triangles.empty()) add_cube(*entity, placement);
    }
  }

 private:
  /// A node, with what it inherits from its parent.
  struct PendingNode {
    int node = 0;
    Placement placement;
    SourceEntity* owner = nullptr;  ///< of its mesh; null if that is left out
    bool is_drawn = true;
    bool is_ladder = false;
  };

  void queue(const std::vector<int>& nodes, PendingNode pending) {
    // Last first, so that they come off the stack in the file's order.
    for (std::size_t left = nodes.size(); left > 0; --left) {
      pending.node = nodes[left - 1];
      pending_.push_back(pending);
    }
  }

  void read_node(PendingNode pending) {
    const tinygltf::Node& node = item_at(model_.nodes, pending.node, "node", source_);
    if (seen_[pending.node]) {
      source_.fail(0, fmt::format("node {} has two parents, or is its own ancestor", pending.node));
    }
    seen_[pending.node] = true;

    const NameMarks marks = marks_in(node.name);
    pending.placement = pending.placement.place(placement_of(node, source_));
    if (marks.left_out) pending.owner = nullptr;
    if (pending.owner && (!marks.class_name.empty() || has_class(node.extras))) {
      pending.owner = &add_entity(node, marks, pending.placement);
    }
    const tinygltf::Value& visible =
        member(extension(node.extensions, "KHR_node_visibility"), "visible");
    if (visible.IsBool() && !visible.Get<bool>()) pending.is_drawn = false;
    pending.is_ladder |= marks.is_ladder;
    if (node.mesh >= 0) read_meshes(node, marks.collision, pending);
    if (pending.owner) read_collider(node, pending);
    queue(node.children, pending);
  }

  static bool has_class(const tinygltf::Value& extras) {
    return std::ranges::any_of(extras.Keys(), [](const std::string& key) {
      return equal_ignoring_case(key, "classname");
    });
  }

  SourceEntity& add_entity(const tinygltf::Node& node, const NameMarks& marks,
                           const Placement& at) {
    source_.require_in_world(at.origin, 0);
    const Vec3d ahead = is_finite(at.x) ? normalized(at.x) : Vec3d{};
    SourceEntity& entity = source_.add_entity(0);
    entity.node_name = node.name;
    source_.set_key(entity, "classname", marks.class_name);
    source_.set_key(entity, "team", marks.team);
    source_.set_key(entity, "targetname", node.name);
    source_.set_key(entity, "angles", fmt::format("0 {} 0", to_degrees(yaw_of(to_float(ahead)))));
    for (const std::string& key : node.extras.Keys()) {
      source_.set_key(entity, key, text_of(node.extras.Get(key)));
    }
    source_.set_key(entity, "origin",
                    fmt::format("{} {} {}", at.origin.x, at.origin.y, at.origin.z));
    if (form_of(entity.class_name()) == Form::volume) volumes_.emplace_back(&entity, at);
    return entity;
  }

  void read_meshes(const tinygltf::Node& node, Collision collision, PendingNode pending) {
    const std::size_t count = meshes_.triangle_count_of(node.mesh);
    if (collision == Collision::triangles)
      collision = marks_in(model_.meshes[node.mesh].name).collision;
    const Placement parent = pending.placement;
    for (const Placement& instance : instances_of(node, meshes_, source_)) {
      int& total = source_.counts().triangles;
      total =
          static_cast<int>(std::min<std::size_t>(total + count, std::numeric_limits<int>::max()));
      pending.placement = parent.place(instance);
      if (pending.owner && collision != Collision::none) add_mesh(node.mesh, collision, pending);
    }
  }

  void add_mesh(int mesh, Collision collision, const PendingNode& pending) {
    // The mesh of a point, such as a fox's model, is only there to be seen in the editor.
    SourceEntity& owner = *pending.owner;
    const Form form = form_of(owner.class_name());
    if (form == Form::point || meshes_.triangle_count_of(mesh) == 0) return;

    const std::vector<Vec3d> corners = corners_of(mesh, pending.placement);
    if (form == Form::body) enclose(source_.exact_bounds(), corners);
    if (form == Form::body && pending.is_ladder) add_ladder(owner, corners);
    const std::vector<Triangle>& triangles = meshes_.triangles_of(mesh);
    const auto surface = [&](const Triangle& triangle) {
      return pending.is_drawn ? std::optional(surface_of(triangle, mesh)) : std::nullopt;
    };
    // A mover that is solid right through is cheaper, and nothing can end up inside it.
    const bool is_convex = form == Form::volume || collision == Collision::convex ||
                           (is_mover(role_of(owner.class_name())) && is_convex_solid(corners));
    if (is_convex && add_hull(owner, corners, surface(triangles.front()))) return;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      source_.add_triangle(owner, {corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]},
                           surface(triangles[i]), {}, 0);
    }
  }

  /// A collider is solid but not drawn. A trigger's shape counts only as an entity's volume.
  void read_collider(const tinygltf::Node& node, PendingNode pending) {
    const Form form = form_of(pending.owner->class_name());
    const std::optional<Collider> collider = collider_of(model_, node, source_);
    if (!collider || form == Form::point || (collider->is_trigger && form != Form::volume)) return;
    pending.is_drawn = false;
    if (collider->mesh) {
      return add_mesh(*collider->mesh,
                      collider->is_convex ? Collision::convex : Collision::triangles, pending);
    }
    std::vector<Vec3d> corners;
    for (const Vec3d point : collider->points) corners.push_back(placed(point, pending.placement));
    if (!add_hull(*pending.owner, corners, std::nullopt) || form != Form::body) return;
    if (pending.is_ladder) add_ladder(*pending.owner, corners);
    // Ground is often a very deep box, whose depth would only put off the death of those who fall.
    const double top = std::ranges::max(corners, {}, &Vec3d::z).z;
    for (Vec3d& corner : corners) corner.z = top;
    enclose(source_.exact_bounds(), corners);
  }

  /// A little larger than the hull, so that even a flat mesh has one.
  void add_ladder(SourceEntity& owner, std::span<const Vec3d> corners) {
    constexpr Material ladder{.contents = 0, .is_ladder = true};
    std::vector<Vec3d> around;
    for (const Vec3d corner : corners) {
      for (const Vec3d aside : {Vec3d{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}})
        around.push_back(corner + aside);
    }
    if (add_hull(owner, around, std::nullopt, ladder)) return;
    std::optional<Box> box;
    enclose(box, around);
    owner.shapes.push_back({volume_within_world(box.value_or(Box{})), ladder});
  }

  /// By the name of its material or, for want of one, of its mesh.
  SurfaceId surface_of(const Triangle& triangle, int mesh) {
    const auto material = static_cast<std::size_t>(triangle.material);
    const bool is_named =
        material < model_.materials.size() && !model_.materials[material].name.empty();
    return source_.surface_named(is_named ? model_.materials[material].name
                                          : model_.meshes[mesh].name);
  }

  /// In the world, three to a triangle.
  std::vector<Vec3d> corners_of(int mesh, const Placement& placement) {
    triangles_placed_ += meshes_.triangle_count_of(mesh);
    if (triangles_placed_ > max_triangles) {
      source_.fail(0, fmt::format("more than the limit of {} triangles; end the names of nodes "
                                  "that need no collision with -noimp",
                                  max_triangles));
    }
    std::vector<Vec3d> corners;
    for (auto [triangle, material] : meshes_.triangles_of(mesh)) {
      if (placement.mirrors()) std::swap(triangle[1], triangle[2]);
      for (const Vec3d corner : triangle) corners.push_back(placed(corner, placement));
    }
    return corners;
  }

  /// An empty node stands for the cube that Blender draws for it.
  void add_cube(SourceEntity& entity, const Placement& placement) {
    std::array<Vec3d, 8> corners;
    for (int i = 0; i < 8; ++i) {
      corners[i] = placed({i & 1 ? 1.0 : -1, i & 2 ? 1.0 : -1, i & 4 ? 1.0 : -1}, placement);
    }
    add_hull(entity, corners, std::nullopt);
  }

  /// False when the corners are flat, or when a solid's hull has too many sides for a brush.
  bool add_hull(SourceEntity& entity, std::span<const Vec3d> corners,
                std::optional<SurfaceId> surface, Material material = {}) {
    std::vector<SourceSide> sides;
    for (const HalfSpace& plane : hull_around(corners)) sides.push_back({plane, surface});
    if (sides.size() < 4) return false;
    if (sides.size() > max_faces_per_brush && form_of(entity.class_name()) == Form::body)
      return false;
    source_.add_brush(entity, sides, material, 0);
    return true;
  }

  Vec3d placed(Vec3d point, const Placement& placement) const {
    const Vec3d in_world = placement.place(point);
    source_.require_in_world(in_world, 0);
    return in_world;
  }

  const tinygltf::Model& model_;
  Source& source_;
  GltfMeshes meshes_;
  std::vector<bool> seen_;
  std::vector<PendingNode> pending_;
  std::vector<std::pair<SourceEntity*, Placement>> volumes_;
  std::size_t triangles_placed_ = 0;
};

}  // namespace

void read_gltf(std::string_view bytes, double units_per_metre, Source& source) {
  SceneReader(parse_gltf(bytes, source), source).read_scene(units_per_metre);
}

}  // namespace tallyho::level
