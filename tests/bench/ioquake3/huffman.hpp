// The adaptive Huffman code (Faller, Gallager and Knuth) that ioquake3 compresses packets with.
// A connect request grows a tree as it is written. Every later message uses one fixed tree, which
// both ends get by training on the same byte counts.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace tallyho::ioquake3 {

class HuffmanTree {
 public:
  /// The symbol that announces a byte which the tree has no code for yet.
  static constexpr int escape = 256;

  HuffmanTree();

  bool contains(int symbol) const { return leaves_[symbol] != none; }

  /// Counts one more occurrence of `byte`, which may change any symbol's code.
  void update(int byte);

  /// Calls `put_bit(bool)` for each bit of the code of a symbol that the tree contains.
  void encode(int symbol, const auto& put_bit) const { put_path(leaves_[symbol], put_bit); }

  int decode(const auto& get_bit) const {
    int index = root;
    while (nodes_[index].symbol == none) index = nodes_[index].one_child + (get_bit() ? 0 : 1);
    return nodes_[index].symbol;
  }

 private:
  static constexpr int none = -1;
  static constexpr int root = 0;

  struct Node {
    int weight = 0;
    int symbol = none;
    /// The child for a 1 bit. The child for a 0 bit follows it.
    int one_child = none;
  };

  /// Siblings are adjacent and follow the root, so each pair has one entry in `parents_`.
  int parent_of(int index) const { return index == root ? none : parents_[(index - 1) / 2]; }

  void put_path(int index, const auto& put_bit) const {
    if (index == root) return;
    put_path(parent_of(index), put_bit);
    put_bit(index % 2 == 1);
  }

  void place(int index, Node node);

  /// Heaviest first, which is the sibling property that makes this a Huffman tree.
  std::vector<Node> nodes_;
  std::vector<int> parents_;
  std::array<int, escape + 1> leaves_{};
};

/// The fixed tree. Its byte counts are read out of the server's executable, because they are part
/// of a GPL program and so are not shipped here. Throws InputError if they are not in that file.
HuffmanTree train_message_tree(const std::string& server_executable);

}  // namespace tallyho::ioquake3
