#include "server/record/blocks.hpp"

#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include <zstd.h>

#include "server/record/decoder.hpp"
#include "server/record/encoder.hpp"

namespace tallyho::record {
namespace {

/// The complement of a block's size, then the size: a damaged one must not pass for a cut-off file.
constexpr std::size_t block_header_bytes = 8;

}  // namespace

Bytes file_header() {
  Bytes header(signature.begin(), signature.end());
  encode(header, format_version);
  return header;
}

ByteView skip_file_header(ByteView file) {
  const std::size_t size = signature.size() + sizeof format_version;
  require(file.size() >= size && as_text(file).starts_with(signature), "this is not a recording");
  const auto version = Decoder(file.subspan(signature.size())).read<std::uint32_t>();
  if (version == 0 || version > format_version) {
    throw InputError(fmt::format("it is of format version {}, and this release reads up to {}",
                                 version, format_version));
  }
  return file.subspan(size);
}

Bytes pack_block(ByteView records) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  Bytes frame(ZSTD_compressBound(records.size()));
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), records.data(), records.size());
  if (ZSTD_isError(size) != 0) throw EnvironmentError(ZSTD_getErrorName(size));
  Bytes block;
  encode(block, ~static_cast<std::uint32_t>(size), ByteView(frame).first(size));
  return block;
}

bool unpack_block(ByteView& blocks, Bytes& records) {
  // After a power cut, some file systems leave zeros where the last writes should be.
  if (blocks.size() < block_header_bytes || std::ranges::all_of(blocks, std::logical_not())) {
    return false;
  }
  Decoder header(blocks);
  const auto complement = header.read<std::uint32_t>();
  const auto size = header.read<std::uint32_t>();
  require(size == ~complement, "a block's size is damaged");
  if (size > blocks.size() - block_header_bytes) return false;

  const ByteView frame = blocks.subspan(block_header_bytes, size);
  // Zstandard's values for "unknown" and "error" are over the limit too.
  const auto unpacked = ZSTD_getFrameContentSize(frame.data(), frame.size());
  require(unpacked <= max_block_bytes, "a block is damaged, or too large");
  records.resize(unpacked);
  require(ZSTD_decompress(records.data(), unpacked, frame.data(), frame.size()) == unpacked,
          "a block is damaged");
  blocks = blocks.subspan(block_header_bytes + size);
  return true;
}

}  // namespace tallyho::record
