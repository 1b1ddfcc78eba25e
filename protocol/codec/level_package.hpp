// A level's collision data, as it is sent to clients.
#pragma once

#include <optional>

#include "shared/sim/collision/geometry.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::protocol {

/// Together these bound what a server can make a client allocate.
constexpr std::size_t max_package_bytes = std::size_t{32} << 20;
constexpr std::size_t max_unpacked_bytes = std::size_t{128} << 20;

/// The geometry as it is sent. Throws InputError when it is over the limits above.
Bytes pack_level(const Geometry& geometry);

/// The same bits back; nothing when the package is malformed or over a limit.
std::optional<Geometry> unpack_level(ByteView package);

/// The two halves of the above, without the compression.
Bytes encode_geometry(const Geometry& geometry);
std::optional<Geometry> decode_geometry(ByteView bytes);

}  // namespace tallyho::protocol
