#include "server/record/format/blocks.hpp"

#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include <zstd.h>

#include "server/record/limits.hpp"

namespace tallyho::record {
namespace {

/// The complement of a block's size, then the size: a damaged one must not pass for a cut-off file.
constexpr std::size_t block_header_bytes = 8;

void append_number(Bytes& bytes, std::uint32_t number) {
  for (int i = 0; i < 4; ++i) bytes.push_back(static_cast<std::uint8_t>(number >> 8 * i));
}

std::uint32_t number_at(ByteView bytes, std::size_t at) {
  std::uint32_t number = 0;
  for (int i = 0; i < 4; ++i) number |= std::uint32_t{bytes[at + i]} << 8 * i;
  return number;
}

}  // namespace

Bytes file_header() {
  Bytes header(signature.begin(), signature.end());
  append_number(header, format_version);
  return header;
}

std::uint32_t take_file_header(ByteView& file) {
  const std::size_t size = signature.size() + sizeof format_version;
  require(file.size() >= size && as_text(file).starts_with(signature), "this is not a recording");
  const std::uint32_t version = number_at(file, signature.size());
  if (version == 0 || version > format_version) {
    throw InputError(fmt::format("it is of format version {}, and this release reads up to {}",
                                 version, format_version));
  }
  file = file.subspan(size);
  return version;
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
  append_number(block, ~static_cast<std::uint32_t>(size));
  append_number(block, static_cast<std::uint32_t>(size));
  block.insert(block.end(), frame.data(), frame.data() + size);
  return block;
}

bool unpack_block(ByteView& blocks, Bytes& records) {
  // After a power cut, some file systems leave zeros where the last writes should be.
  if (blocks.size() < block_header_bytes || std::ranges::all_of(blocks, std::logical_not())) {
    return false;
  }
  const std::uint32_t size = number_at(blocks, sizeof size);
  require(size == ~number_at(blocks, 0), "a block's size is damaged");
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
