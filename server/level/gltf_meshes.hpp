// The triangles of a glTF's meshes.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "server/level/gltf_file.hpp"

namespace tallyho::level {

struct Triangle {
  std::array<Vec3d, 3> corners;
  int material = -1;  ///< as the file has it, and so not yet checked
};

/// Decodes the meshes of a glTF, each at most once. Throws InputError when one is inconsistent.
class GltfMeshes {
 public:
  GltfMeshes(const tinygltf::Model& model, const Source& source) : model_(model), source_(source) {}

  /// In the mesh's own space. Points and lines give none.
  const std::vector<Triangle>& triangles_of(int mesh);

  /// Decodes nothing, so a mesh that is left out may be of any size.
  std::size_t triangle_count_of(int mesh);

  /// The elements of an accessor, which must be of that type, one after another.
  std::vector<double> numbers_of(int accessor_index, int type);

 private:
  const tinygltf::Accessor& accessor(int index) const;
  std::size_t triangle_count_of(const tinygltf::Primitive& primitive) const;
  void add_triangles(const tinygltf::Primitive& primitive, std::vector<Triangle>& triangles);
  std::vector<double> numbers_in(const tinygltf::Accessor& layout, int width) const;

  const tinygltf::Model& model_;
  const Source& source_;
  std::map<int, std::vector<Triangle>> decoded_;
  std::map<int, std::size_t> counted_;
  std::size_t element_count_ = 0;
};

}  // namespace tallyho::level
