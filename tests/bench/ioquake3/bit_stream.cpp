#include "tests/bench/ioquake3/bit_stream.hpp"

#include <bit>

#include "shared/util/error.hpp"

namespace tallyho::ioquake3 {

void throw_malformed(std::string_view what) {
  throw EnvironmentError("the server sent " + std::string(what));
}

void BitWriter::bit(bool value) {
  if (bit_count_ % 8 == 0) bytes_.push_back(0);
  if (value) bytes_.back() = static_cast<char>(bytes_.back() | (1 << (bit_count_ % 8)));
  ++bit_count_;
}

void BitWriter::symbol(int value) {
  tree_.encode(value, [this](bool code_bit) { bit(code_bit); });
}

void BitWriter::field(std::uint32_t value, int width) {
  for (; width % 8 != 0; --width, value >>= 1) bit((value & 1) != 0);
  for (; width > 0; width -= 8, value >>= 8) symbol(static_cast<int>(value & 0xff));
}

std::string BitWriter::finish() {
  // The server takes a stream that ends exactly on its last bit for a truncated one.
  bit(false);
  return std::move(bytes_);
}

bool BitReader::bit() {
  if (position_ / 8 >= bytes_.size()) throw_malformed("a truncated message");
  const bool value = ((bytes_[position_ / 8] >> (position_ % 8)) & 1) != 0;
  ++position_;
  return value;
}

std::uint32_t BitReader::field(int width) {
  std::uint32_t value = 0;
  int shift = 0;
  for (; shift < width % 8; ++shift) value |= static_cast<std::uint32_t>(bit()) << shift;
  for (; shift < width; shift += 8) {
    value |= static_cast<std::uint32_t>(tree_.decode([this] { return bit(); })) << shift;
  }
  return value;
}

float BitReader::real() {
  if (bit()) return std::bit_cast<float>(field(32));
  // A small whole number has a short form, biased so that it needs no sign.
  return static_cast<float>(field(13)) - 4096;
}

std::string BitReader::text() {
  std::string letters;
  while (const std::uint32_t letter = field(8)) letters += static_cast<char>(letter);
  return letters;
}

std::string compress_adaptively(std::string_view text) {
  HuffmanTree tree;
  BitWriter out(tree);
  for (const unsigned char byte : text) {
    if (tree.contains(byte)) {
      out.symbol(byte);
    } else {
      out.symbol(HuffmanTree::escape);
      for (int shift = 7; shift >= 0; --shift) out.bit(((byte >> shift) & 1) != 0);
    }
    tree.update(byte);
  }
  const std::string length{static_cast<char>(text.size() >> 8), static_cast<char>(text.size())};
  return length + out.finish();
}

}  // namespace tallyho::ioquake3
