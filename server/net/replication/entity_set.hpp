// A set of entities, by their indices in Replicas::all. What is done for each pair of client and
// entity starts from these, so that 64 pairs can be passed over at once.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <vector>

namespace tallyho::net {

class EntitySet {
 public:
  using Word = std::uint64_t;
  static constexpr std::size_t word_bits = 64;

  /// It never shrinks.
  void make_room(std::size_t entities) { words_.resize((entities + word_bits - 1) / word_bits); }
  void clear() { std::ranges::fill(words_, 0); }

  /// False for one that it has no room for.
  bool contains(std::size_t index) const {
    return index / word_bits < words_.size() && has_bit(words_[index / word_bits], index);
  }
  void set(std::size_t index, bool is_in = true) {
    set_bit(words_[index / word_bits], index, is_in);
  }

  // The same, given the word that an index is in.
  static bool has_bit(Word word, std::size_t index) { return (word >> index % word_bits & 1) != 0; }
  static void set_bit(Word& word, std::size_t index, bool is_in) {
    word = (word & ~(Word{1} << index % word_bits)) | Word{is_in} << index % word_bits;
  }

  std::size_t word_count() const { return words_.size(); }
  Word word(std::size_t at) const { return words_[at]; }
  Word& word(std::size_t at) { return words_[at]; }

  /// The word `at` of the set of the first `count` entities, which reach into it.
  static Word first(std::size_t count, std::size_t at) {
    assert(count > at * word_bits);
    return ~Word{0} >> (word_bits - std::min(count - at * word_bits, word_bits));
  }

  /// Calls `visit` with the index of each in `bits`, which stand where the word `at` does.
  static void for_each(Word bits, std::size_t at, const auto& visit) {
    for (; bits != 0; bits &= bits - 1)
      visit(static_cast<std::uint16_t>(at * word_bits + std::countr_zero(bits)));
  }

  /// Those whose turn it is, when each has one in every `period`. That is a power of two.
  static Word turns(std::uint32_t count, unsigned period) {
    assert(std::has_single_bit(period) && period < word_bits);
    return ~Word{0} / ((Word{1} << period) - 1) << count % period;
  }

 private:
  std::vector<Word> words_;
};

}  // namespace tallyho::net
