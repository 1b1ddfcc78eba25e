// Checks the values that are read from a recording's tables, as the verifier checks only offsets.
// Each function throws InputError with the cause.
#pragma once

#include <recording_generated.h>

#include "protocol/codec/wire_types.hpp"
#include "server/record/limits.hpp"
#include "shared/sim/movement/tables.hpp"

namespace tallyho::record {

using protocol::Builder;
using protocol::to_wire;

constexpr std::size_t max_settings = 4096;

template <typename Part>
const Part& required(const Part* part) {
  require(part != nullptr, "a record lacks a part");
  return *part;
}

template <typename Enum, typename Stored>
Enum enum_from(Stored stored) {
  require(is_known(static_cast<Enum>(stored)), "a value is of no known kind");
  return static_cast<Enum>(stored);
}

/// Whether the match has it is for the replay to say.
inline PlayerClass class_from(wire::PlayerClass stored) {
  require(static_cast<std::size_t>(stored) < max_classes, "a value is of no known kind");
  return static_cast<PlayerClass>(stored);
}

inline std::optional<Team> team_from(std::optional<wire::Team> team) {
  return team ? std::optional(enum_from<Team>(*team)) : std::nullopt;
}

inline std::optional<wire::Team> to_stored(std::optional<Team> team) {
  return team ? std::optional(to_wire(*team)) : std::nullopt;
}

inline Vec3 vector_from(const wire::Vec3* stored) {
  const wire::Vec3& v = required(stored);
  return {checked_number(v.x()), checked_number(v.y()), checked_number(v.z())};
}

inline Box box_from(const wire::Box* stored) {
  return {vector_from(&required(stored).min()), vector_from(&stored->max())};
}

inline std::string text_from(const flatbuffers::String* text) {
  require(required(text).size() <= max_text_bytes, "a text is too long");
  return text->str();
}

inline auto write_text(Builder& out, std::string_view text) {
  return out.CreateString(text.data(), std::min(text.size(), max_text_bytes));
}

inline ByteView bytes_from(const flatbuffers::Vector<std::uint8_t>* bytes) {
  return {required(bytes).data(), bytes->size()};
}

/// An absent list is empty. Tables can share their text, so a list of them needs a low limit.
template <typename Item, typename Convert>
auto list_from(const flatbuffers::Vector<Item>* items, std::size_t most, Convert convert) {
  std::vector<decltype(convert(*items->Get(0)))> list;
  if (items == nullptr) return list;
  require(items->size() <= most, "a list is too long");
  list.reserve(items->size());
  for (const auto* item : *items) list.push_back(convert(*item));
  return list;
}

inline auto write_pairs(Builder& out, const auto& pairs) {
  return protocol::write_tables(out, pairs, [&](const auto& pair) {
    const auto key = write_text(out, pair.first);
    return wire::CreateSetting(out, key, write_text(out, pair.second));
  });
}

inline std::pair<std::string, std::string> pair_from(const wire::Setting& stored) {
  return {text_from(stored.key()), text_from(stored.value())};
}

}  // namespace tallyho::record
