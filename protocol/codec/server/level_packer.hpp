// Makes the package that level_package.hpp reads. A client has no use for it, nor for a compressor.
#pragma once

#include "protocol/codec/level_package.hpp"

namespace tallyho::protocol {

/// Throws InputError when it is over the limits of a package.
Bytes pack_level(const Geometry& geometry, const Surfaces* surfaces = nullptr);

/// The same, without the compression.
Bytes encode_level(const Geometry& geometry, const Surfaces* surfaces = nullptr);

}  // namespace tallyho::protocol
