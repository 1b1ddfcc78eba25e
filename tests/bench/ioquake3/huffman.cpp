#include "tests/bench/ioquake3/huffman.hpp"

#include <cstdint>
#include <cstring>

#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::ioquake3 {

HuffmanTree::HuffmanTree() : nodes_(1) {
  leaves_.fill(none);
  place(root, {.symbol = escape});
}

void HuffmanTree::place(int index, Node node) {
  nodes_[index] = node;
  if (node.symbol == none) {
    parents_[node.one_child / 2] = index;
  } else {
    leaves_[node.symbol] = index;
  }
}

void HuffmanTree::update(int byte) {
  if (!contains(byte)) {
    // The escape leaf is always last, so splitting it keeps the order.
    const int last = leaves_[escape];
    nodes_.resize(nodes_.size() + 2);
    parents_.push_back(last);
    place(last, {.one_child = last + 1});
    place(last + 1, {.symbol = byte});
    place(last + 2, {.symbol = escape});
  }
  for (int index = leaves_[byte]; index != none; index = parent_of(index)) {
    // Only the first of the nodes of one weight can grow without breaking the order.
    Node node = nodes_[index];
    int first = index;
    while (first > root && nodes_[first - 1].weight == node.weight) --first;
    if (first != parent_of(index)) {
      place(index, nodes_[first]);
      index = first;
    }
    ++node.weight;
    place(index, node);
  }
}

HuffmanTree train_message_tree(const std::string& server_executable) {
  constexpr std::size_t max_executable_bytes = 64 * mebibyte;
  const std::string image = read_file(server_executable, max_executable_bytes);

  // The executable has no symbols, so the table is found by its first two counts.
  std::array<std::int32_t, 256> counts{250315, 41193};
  const auto offset = image.find(reinterpret_cast<const char*>(counts.data()), 0, 8);
  if (offset == std::string::npos || offset + sizeof counts > image.size()) {
    throw InputError(server_executable, 0, "has no Huffman table, so it is not an ioquake3 server");
  }
  std::memcpy(counts.data(), image.data() + offset, sizeof counts);

  HuffmanTree tree;
  for (int byte = 0; byte < 256; ++byte) {
    if (counts[byte] <= 0 || counts[byte] > counts[0]) {
      throw InputError(server_executable, 0, "has a Huffman table with a count out of range");
    }
    for (int n = 0; n < counts[byte]; ++n) tree.update(byte);
  }
  return tree;
}

}  // namespace tallyho::ioquake3
