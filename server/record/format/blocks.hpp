// The outer layer of a recording: a signature and a version, then compressed blocks of records.
#pragma once

#include "shared/util/bytes.hpp"

namespace tallyho::record {

constexpr std::string_view signature = "TALLYREC";
constexpr std::uint32_t format_version = 2;

/// What comes before the first block.
Bytes file_header();

/// Takes the header off a file, which leaves its blocks, and returns its format version. Throws
/// InputError when it is no recording, or from a later release.
std::uint32_t take_file_header(ByteView& file);

Bytes pack_block(ByteView records);

/// Moves the first block of `blocks` to `records`. False when no whole block is left, as in a file
/// that was cut off. Throws InputError when it is damaged.
bool unpack_block(ByteView& blocks, Bytes& records);

}  // namespace tallyho::record
