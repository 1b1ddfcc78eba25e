// What a level may hold. Together with `world_extent`, these bound the time and memory that any
// file can cost.
#pragma once

#include <cstddef>

namespace tallyho::level {

/// A glTF's buffers, taken together, have the same limit.
constexpr std::size_t max_file_bytes = std::size_t{64} << 20;

/// A .pk3, which is read in place. The level in it may unpack to `max_file_bytes`.
constexpr std::size_t max_archive_bytes = std::size_t{1} << 30;
constexpr std::size_t max_archive_entries = 65536;

constexpr std::size_t max_entities = 65536;
constexpr std::size_t max_keys = 500'000;
constexpr std::size_t max_value_bytes = 16384;

/// Brushes, with the triangles that have to become brushes.
constexpr std::size_t max_shapes = 250'000;
/// With those of patches, and of colliders, which may repeat each that is drawn.
constexpr std::size_t max_triangles = 500'000;
constexpr std::size_t max_faces_per_brush = 512;

/// Building a brush takes time as the square of its faces. This limits the sum of those squares.
constexpr std::size_t max_brush_effort = 50'000'000;

/// Control points along one side.
constexpr int max_patch_side = 129;

/// A glTF's JSON, and the vertices and indices of the meshes that it uses.
constexpr int max_json_depth = 64;
constexpr std::size_t max_json_values = 2'000'000;
constexpr std::size_t max_mesh_elements = 4'000'000;

/// Spawn points, pads, teleporters, hurt volumes, ladders, coops, vaults, dens or animals: of each
/// kind.
constexpr std::size_t max_of_a_kind = 4096;
constexpr std::size_t max_landings_per_vault = 16;

/// The entities that are kept for items and scripts, and the text of all their keys and values.
constexpr std::size_t max_kept_entities = 8192;
constexpr std::size_t max_kept_bytes = std::size_t{1} << 20;
constexpr std::size_t max_kept_value_bytes = 256;

constexpr std::size_t max_liquid_brushes = 65536;

/// Of all movers together, and of all that activates them. geometry.hpp has the other limits.
constexpr std::size_t max_moving_brushes = 65536;
constexpr std::size_t max_trigger_brushes = 16384;

/// The entities in a row that pass an activation on, and the steps along all chains together.
constexpr std::size_t max_chain_length = 64;
constexpr std::size_t max_chain_steps = 1'000'000;

/// Entities that are tried and then left out, which costs as much as placing them.
constexpr std::size_t max_unworkable = 1024;

/// Past this, warnings are only counted.
constexpr std::size_t max_warnings = 100;

}  // namespace tallyho::level
