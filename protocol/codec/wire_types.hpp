// For the codecs alone. FlatBuffers' verifier checks offsets and nothing else, so every value that
// is read goes through a Checker.
#pragma once

#include <array>
#include <cassert>
#include <memory_resource>
#include <optional>
#include <string>

#include <state_generated.h>

#include "shared/sim/collision/geometry.hpp"
#include "shared/sim/match/match_info.hpp"
#include "shared/util/bytes.hpp"
#include "shared/util/text.hpp"

namespace tallyho::protocol {

/// The root table, or null when the offsets are unsound. `bytes` must be 8-aligned.
template <typename Table>
const Table* verified_root(ByteView bytes) {
  assert(reinterpret_cast<std::uintptr_t>(bytes.data()) % 8 == 0);
  if (bytes.size() < sizeof(flatbuffers::uoffset_t)) return nullptr;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  return verifier.VerifyBuffer<Table>(nullptr) ? flatbuffers::GetRoot<Table>(bytes.data())
                                               : nullptr;
}

using Builder = flatbuffers::FlatBufferBuilder;

/// Valid until the builder is next used.
template <typename Table>
ByteView finish_in_place(Builder& out, flatbuffers::Offset<Table> root) {
  out.Finish(root);
  return {out.GetBufferPointer(), out.GetSize()};
}

template <typename Table>
Bytes finish(Builder& out, flatbuffers::Offset<Table> root) {
  const ByteView bytes = finish_in_place(out, root);
  return {bytes.begin(), bytes.end()};
}

/// Of a buffer in which a vector of so many bytes was written first, and so comes last.
inline ByteView without_padding(ByteView buffer, std::size_t vector_bytes) {
  return buffer.first(buffer.size() - (0 - vector_bytes) % sizeof(flatbuffers::uoffset_t));
}

inline ByteView view_of(const flatbuffers::Vector<std::uint8_t>* bytes) {
  return bytes != nullptr ? ByteView(bytes->data(), bytes->size()) : ByteView();
}

/// The count that has these low bits, and is nearest to `near`.
constexpr std::uint32_t widen(std::uint16_t low_bits, std::uint32_t near) {
  return near + static_cast<std::int16_t>(low_bits - near);
}

inline flatbuffers::Offset<flatbuffers::String> write_unless_empty(Builder& out,
                                                                   const std::string& text) {
  return text.empty() ? 0 : out.CreateString(text);
}

/// An empty vector is left out of its table.
template <typename Struct>
flatbuffers::Offset<flatbuffers::Vector<const Struct*>> write_structs(
    Builder& out, const std::vector<Struct>& items) {
  return items.empty() ? 0 : out.CreateVectorOfStructs(items);
}

/// The same, converting each item in place. CreateUninitializedVectorOfStructs would take the
/// struct's size for its alignment.
template <typename Struct, typename Items, typename Convert>
flatbuffers::Offset<flatbuffers::Vector<const Struct*>> write_each(Builder& out, const Items& items,
                                                                   const Convert& convert) {
  if (items.empty()) return 0;
  return out.CreateVectorOfStructs<Struct>(
      items.size(), [&](std::size_t i, Struct* to) { *to = convert(items[i]); });
}

template <typename Items>
flatbuffers::Offset<flatbuffers::Vector<typename Items::value_type>> write_vector(
    Builder& out, const Items& items) {
  return items.empty() ? 0 : out.CreateVector(items.data(), items.size());
}

/// A short list takes nothing from the heap.
template <typename Items, typename Write>
auto write_tables(Builder& out, const Items& items, Write write) {
  std::array<std::byte, 512> room;
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  std::pmr::vector<decltype(write(*items.begin()))> offsets(&memory);
  offsets.reserve(items.size());
  for (const auto& item : items) offsets.push_back(write(item));
  return write_vector(out, offsets);
}

inline wire::Vec3 to_wire(Vec3 v) { return {v.x, v.y, v.z}; }
inline wire::Box to_wire(const Box& box) { return {to_wire(box.min), to_wire(box.max)}; }
inline wire::VaultArc to_wire(const VaultArc& arc) {
  return {to_wire(arc.from), to_wire(arc.to), arc.height, arc.exit_speed, arc.from_yaw, arc.to_yaw};
}
inline wire::Team to_wire(Team team) { return static_cast<wire::Team>(team); }
inline wire::PlayerClass to_wire(PlayerClass kind) { return static_cast<wire::PlayerClass>(kind); }

/// Converts values from the wire. A bad one becomes a harmless default and fails the whole message.
/// Enums are not checked: a newer peer may know more values, so their users allow for any.
class Checker {
 public:
  /// Nothing that is sent is larger, and products of such numbers stay finite.
  static constexpr float max_magnitude = 4 * world_extent;

  bool passed() const { return passed_; }

  template <typename Value>
  std::optional<Value> result(Value value) const {
    if (!passed_) return std::nullopt;
    return value;
  }

  bool require(bool condition) {
    passed_ = passed_ && condition;
    return condition;
  }

  float number(float value, float limit = max_magnitude) {
    return require(std::abs(value) <= limit) ? value : 0;
  }

  Vec3 vector(const wire::Vec3& v) { return {number(v.x()), number(v.y()), number(v.z())}; }

  Box box(const wire::Box& from) {
    const Box box{vector(from.min()), vector(from.max())};
    require(box.contains(box.min));
    return box;
  }

  /// A struct that the message cannot do without.
  template <typename Struct>
  Struct present(const Struct* value) {
    return require(value != nullptr) ? *value : Struct{};
  }

  /// Bytes that must arrive unchanged, such as a password.
  std::string exact(const flatbuffers::String* text, std::size_t max_bytes) {
    return text != nullptr && require(text->size() <= max_bytes) ? text->str() : "";
  }

  /// Text for people to read, cut to length and made safe to show.
  static std::string line(const flatbuffers::String* text, std::size_t max_bytes) {
    return text != nullptr ? plain_line({text->c_str(), text->size()}, max_bytes) : "";
  }

  /// Visits the items of a vector that may be absent.
  template <typename Item, typename Visit>
  void each(const flatbuffers::Vector<Item>* items, std::size_t max_count, Visit visit) {
    if (items == nullptr || !require(items->size() <= max_count)) return;
    for (const auto item : *items) visit(item);
  }

 private:
  bool passed_ = true;
};

}  // namespace tallyho::protocol
