// Opens a glTF file within our limits.
#pragma once

#include <string_view>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "server/level/source.hpp"

namespace tallyho::level {

/// The nodes, meshes, buffers and materials' names of a .gltf or .glb. Its indices and sizes are
/// not yet checked.
tinygltf::Model parse_gltf(std::string_view bytes, const Source& source);

// Extensions are not checked by tinygltf. What is absent, or of another type, reads as null.

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name);
std::optional<int> index_in(const tinygltf::Value& value);

/// Throws InputError when the file refers to something that it does not have.
template <typename Item>
const Item& item_at(const std::vector<Item>& items, std::int64_t index, std::string_view what,
                    const Source& source) {
  if (index < 0 || index >= std::ssize(items)) {
    source.fail(0, fmt::format("it refers to {} {}, but has {}", what, index, items.size()));
  }
  return items[index];
}

}  // namespace tallyho::level
