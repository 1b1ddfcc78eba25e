// Streams of bits and Exp-Golomb codes, as schema/packed.fbs defines them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>

#include "shared/util/bytes.hpp"

namespace tallyho::protocol {

static_assert(std::endian::native == std::endian::little);

/// A number has at most this many bits, so that its code fits one word.
constexpr int max_number_bits = 26;

class BitWriter {
 public:
  /// More than a datagram holds, by more than any one item of a message takes.
  static constexpr std::size_t capacity = 2048;

  void clear() {
    size_ = 0;
    last_byte_ = 0;
  }

  /// The low `count` bits of `value`.
  void bits(std::uint32_t value, int count) {
    put(value & ((std::uint64_t{1} << count) - 1), count);
  }

  /// Returns `value`, for the fields that depend on it.
  bool flag(bool value) {
    put(value ? 1 : 0, 1);
    return value;
  }

  void number(std::uint32_t value, int order) {
    assert(value >> max_number_bits == 0);
    const std::uint64_t biased = std::uint64_t{value} + (1U << order);
    const int place = 63 - std::countl_zero(biased);
    const std::uint64_t rest = biased ^ (std::uint64_t{1} << place);
    put((rest << 1 | 1) << (place - order), 2 * place - order + 1);
  }

  void signed_number(std::int32_t value, int order) {
    number(static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31), order);
  }

  std::size_t size() const { return size_; }
  ByteView bytes() const { return {bytes_.data(), (size_ + 7) / 8}; }

 private:
  /// A whole word is stored each time, which takes no branch.
  void put(std::uint64_t value, int count) {
    assert(count <= 56 && size_ / 8 + sizeof value <= capacity);
    const std::size_t used = size_ % 8;
    const std::uint64_t word = last_byte_ | value << used;
    const std::size_t at = size_ / 8;
    last_byte_ = word >> ((used + count) & ~std::size_t{7});
    size_ += count;
    std::memcpy(&bytes_[at], &word, sizeof word);
  }

  std::size_t size_ = 0;         ///< in bits
  std::uint64_t last_byte_ = 0;  ///< as far as it is filled
  std::array<std::uint8_t, capacity> bytes_;
};

/// Past the end, or at a code that is too long, it gives zeros and fails the whole stream.
class BitReader {
 public:
  explicit BitReader(ByteView bytes) : bytes_(bytes) {}

  std::uint32_t bits(int count) {
    const std::uint64_t value = peek() & ((std::uint64_t{1} << count) - 1);
    position_ += count;
    return static_cast<std::uint32_t>(value);
  }

  bool flag() { return bits(1) != 0; }

  std::uint32_t number(int order) {
    const std::uint64_t word = peek();
    const int zeros = std::countr_zero(word);
    const int place = zeros + order;
    if (place > max_number_bits) {
      fail();
      return 0;
    }
    position_ += zeros + 1 + place;
    const std::uint64_t top = std::uint64_t{1} << place;
    return static_cast<std::uint32_t>((top | (word >> (zeros + 1) & (top - 1))) - (1U << order));
  }

  std::int32_t signed_number(int order) {
    const std::uint32_t folded = number(order);
    return static_cast<std::int32_t>(folded >> 1 ^ (0 - (folded & 1)));
  }

  void fail() { position_ = bytes_.size() * 8 + 1; }
  bool passed() const { return position_ <= bytes_.size() * 8; }

 private:
  /// At least the next 57 bits.
  std::uint64_t peek() const {
    std::uint64_t word = 0;
    const std::size_t at = position_ / 8;
    if (at + sizeof word <= bytes_.size()) {
      std::memcpy(&word, &bytes_[at], sizeof word);
    } else if (at < bytes_.size()) {
      std::memcpy(&word, &bytes_[at], bytes_.size() - at);
    }
    return word >> position_ % 8;
  }

  ByteView bytes_;
  std::size_t position_ = 0;
};

}  // namespace tallyho::protocol
