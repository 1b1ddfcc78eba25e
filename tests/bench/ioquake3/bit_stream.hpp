// Reads and writes the bit streams inside ioquake3's packets. Bits fill each byte from its low end.
// A field travels as its low (width % 8) bits, raw, and then its whole bytes, Huffman-coded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tests/bench/ioquake3/huffman.hpp"

namespace tallyho::ioquake3 {

/// Throws EnvironmentError, which blames the server for sending `what`.
[[noreturn]] void throw_malformed(std::string_view what);

class BitWriter {
 public:
  explicit BitWriter(const HuffmanTree& tree) : tree_(tree) {}

  void bit(bool value);
  void symbol(int value);
  void field(std::uint32_t value, int width);

  /// The bytes written. The writer must not be used afterwards.
  std::string finish();

 private:
  const HuffmanTree& tree_;
  std::string bytes_;
  std::size_t bit_count_ = 0;
};

/// Reading past the end throws EnvironmentError. The bytes must outlive the reader.
class BitReader {
 public:
  BitReader(const HuffmanTree& tree, std::string_view bytes) : tree_(tree), bytes_(bytes) {}

  bool bit();
  std::uint32_t field(int width);
  float real();
  std::string text();

 private:
  const HuffmanTree& tree_;
  std::string_view bytes_;
  std::size_t position_ = 0;
};

/// The body of a connect request: the length of `text`, then `text` under a tree that starts empty.
std::string compress_adaptively(std::string_view text);

}  // namespace tallyho::ioquake3
