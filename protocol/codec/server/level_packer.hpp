// Makes the package that level_package.hpp reads. A client has no use for it, nor for a compressor.
#pragma once

#include "protocol/codec/level_package.hpp"

namespace tallyho::protocol {

/// Throws InputError when it is over the limits of a package.
Bytes pack_level(const Geometry& geometry, const Surfaces* surfaces = nullptr);

/// The same, without the compression.
Bytes encode_level(const Geometry& geometry, const Surfaces* surfaces = nullptr);

/// Whether a client of simulation 1 finds the right solids in the geometry's own package.
bool is_plain_to_simulation_1(const Geometry& geometry);

/// What to pack for such a client otherwise. It collides to the same bits.
Geometry geometry_for_simulation_1(const Geometry& geometry);

}  // namespace tallyho::protocol
