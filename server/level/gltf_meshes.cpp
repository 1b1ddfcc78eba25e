#include "server/level/gltf_meshes.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "server/level/limits.hpp"

namespace tallyho::level {
namespace {

template <typename Stored>
double stored_number(const unsigned char* bytes, bool normalized) {
  Stored value{};
  std::memcpy(&value, bytes, sizeof value);
  if (!normalized) return value;
  return std::max(static_cast<double>(value) / std::numeric_limits<Stored>::max(), -1.0);
}

double component_at(const unsigned char* bytes, const tinygltf::Accessor& layout) {
  switch (layout.componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return stored_number<std::int8_t>(bytes, layout.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return stored_number<std::uint8_t>(bytes, layout.normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return stored_number<std::int16_t>(bytes, layout.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return stored_number<std::uint16_t>(bytes, layout.normalized);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return stored_number<float>(bytes, false);
    default: return stored_number<std::uint32_t>(bytes, false);
  }
}

/// The places, in a primitive's list of vertices, of a triangle's corners.
std::array<std::size_t, 3> corners_of(std::size_t triangle, int mode) {
  const std::size_t i = triangle;
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {i, i + 1 + i % 2, i + 2 - i % 2};
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, i + 1, i + 2};
  return {3 * i, 3 * i + 1, 3 * i + 2};
}

}  // namespace

const std::vector<Triangle>& GltfMeshes::triangles_of(int mesh) {
  const auto [entry, is_new] = decoded_.try_emplace(mesh);
  if (!is_new) return entry->second;
  for (const auto& primitive : item_at(model_.meshes, mesh, "mesh", source_).primitives) {
    add_triangles(primitive, entry->second);
  }
  return entry->second;
}

std::size_t GltfMeshes::triangle_count_of(int mesh) {
  const auto [entry, is_new] = counted_.try_emplace(mesh);
  if (!is_new) return entry->second;
  for (const auto& primitive : item_at(model_.meshes, mesh, "mesh", source_).primitives) {
    entry->second += triangle_count_of(primitive);
  }
  return entry->second;
}

const tinygltf::Accessor& GltfMeshes::accessor(int index) const {
  const tinygltf::Accessor& found = item_at(model_.accessors, index, "accessor", source_);
  if (found.count > max_file_bytes) {
    source_.fail(0, fmt::format("accessor {} claims {} elements", index, found.count));
  }
  return found;
}

std::size_t GltfMeshes::triangle_count_of(const tinygltf::Primitive& primitive) const {
  const auto position = primitive.attributes.find("POSITION");
  if (position == primitive.attributes.end()) return 0;
  const std::size_t count =
      accessor(primitive.indices >= 0 ? primitive.indices : position->second).count;
  if (primitive.mode == TINYGLTF_MODE_TRIANGLES) return count / 3;
  const bool is_chain = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ||
                        primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
  return is_chain && count >= 3 ? count - 2 : 0;
}

void GltfMeshes::add_triangles(const tinygltf::Primitive& primitive,
                               std::vector<Triangle>& triangles) {
  const std::size_t count = triangle_count_of(primitive);
  if (count == 0) return;
  const auto xyz = numbers_of(primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3);
  const std::size_t vertices = xyz.size() / 3;
  std::vector<double> indices(vertices);
  std::iota(indices.begin(), indices.end(), 0);
  if (primitive.indices >= 0) indices = numbers_of(primitive.indices, TINYGLTF_TYPE_SCALAR);

  const auto vertex = [&](std::size_t place) {
    const double index = indices[place];
    if (!(index >= 0 && index < static_cast<double>(vertices))) {
      source_.fail(0, fmt::format("it refers to vertex {:g}, but has {}", index, vertices));
    }
    const std::size_t at = 3 * static_cast<std::size_t>(index);
    return Vec3d{xyz[at], xyz[at + 1], xyz[at + 2]};
  };
  for (std::size_t i = 0; i < count; ++i) {
    const auto [a, b, c] = corners_of(i, primitive.mode);
    triangles.push_back({{vertex(a), vertex(b), vertex(c)}, primitive.material});
  }
}

std::vector<double> GltfMeshes::numbers_of(int accessor_index, int type) {
  const tinygltf::Accessor& whole = accessor(accessor_index);
  const auto fail = [&](std::string_view problem) {
    source_.fail(0, fmt::format("accessor {} {}", accessor_index, problem));
  };
  if (whole.type != type) fail("is of the wrong type");
  element_count_ += whole.count;
  if (element_count_ > max_mesh_elements) {
    fail(fmt::format("is past the limit of {} vertices and indices", max_mesh_elements));
  }
  const int width = tinygltf::GetNumComponentsInType(type);
  std::vector<double> numbers =
      whole.bufferView < 0 ? std::vector<double>(whole.count * width) : numbers_in(whole, width);
  if (!whole.sparse.isSparse) return numbers;

  tinygltf::Accessor part;
  part.count = whole.sparse.count;
  if (part.count > whole.count) fail("replaces more elements than it has");
  part.bufferView = whole.sparse.indices.bufferView;
  part.byteOffset = whole.sparse.indices.byteOffset;
  part.componentType = whole.sparse.indices.componentType;
  const std::vector<double> places = numbers_in(part, 1);
  part.bufferView = whole.sparse.values.bufferView;
  part.byteOffset = whole.sparse.values.byteOffset;
  part.componentType = whole.componentType;
  part.normalized = whole.normalized;
  const std::vector<double> values = numbers_in(part, width);
  for (std::size_t i = 0; i < part.count; ++i) {
    if (!(places[i] >= 0 && places[i] < static_cast<double>(whole.count))) {
      fail("replaces an element that it does not have");
    }
    std::copy_n(&values[i * width], width, &numbers[static_cast<std::size_t>(places[i]) * width]);
  }
  return numbers;
}

std::vector<double> GltfMeshes::numbers_in(const tinygltf::Accessor& layout, int width) const {
  const auto& view = item_at(model_.bufferViews, layout.bufferView, "buffer view", source_);
  const auto& bytes = item_at(model_.buffers, view.buffer, "buffer", source_).data;
  const auto fail = [&](std::string_view problem) {
    source_.fail(0, fmt::format("buffer view {} {}", layout.bufferView, problem));
  };
  if (view.byteOffset > bytes.size() || view.byteLength > bytes.size() - view.byteOffset) {
    fail("runs past the end of its buffer");
  }
  const int size = tinygltf::GetComponentSizeInBytes(layout.componentType);
  if (size < 1 || size > 4) fail("is read as an unknown type of number");
  const auto packed = static_cast<std::size_t>(size) * width;
  const std::size_t stride = view.byteStride > 0 ? view.byteStride : packed;
  const std::size_t needed = layout.count == 0 ? 0 : (layout.count - 1) * stride + packed;
  if (layout.byteOffset > view.byteLength || needed > view.byteLength - layout.byteOffset) {
    fail("is too short for its accessor");
  }

  std::vector<double> numbers;
  for (std::size_t element = 0; element < layout.count; ++element) {
    const std::size_t start = view.byteOffset + layout.byteOffset + element * stride;
    for (std::size_t at = start; at < start + packed; at += size) {
      numbers.push_back(component_at(&bytes[at], layout));
    }
  }
  return numbers;
}

}  // namespace tallyho::level
