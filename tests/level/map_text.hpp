// Pieces of .map text, to build small levels from.
#pragma once

#include <string>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "server/level/load.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::level {

/// Eight lines. `surface` is what follows each face's points.
inline std::string box_text(const Box& box, std::string_view surface = "stone 0 0 0 1 1") {
  return fmt::format(
      "{{\n"
      "( {0} 0 0 ) ( {0} 1 0 ) ( {0} 0 1 ) {6}\n"
      "( {3} 0 0 ) ( {3} 0 1 ) ( {3} 1 0 ) {6}\n"
      "( 0 {1} 0 ) ( 0 {1} 1 ) ( 1 {1} 0 ) {6}\n"
      "( 0 {4} 0 ) ( 1 {4} 0 ) ( 0 {4} 1 ) {6}\n"
      "( 0 0 {2} ) ( 1 0 {2} ) ( 0 1 {2} ) {6}\n"
      "( 0 0 {5} ) ( 0 1 {5} ) ( 1 0 {5} ) {6}\n"
      "}}\n",
      box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z, surface);
}

/// `keys` is written with ' for ". An entity with no shapes takes one line.
inline std::string entity_text(std::string_view class_name, std::string keys = "",
                               std::string_view shapes = "") {
  for (char& c : keys) c = c == '\'' ? '"' : c;
  return fmt::format("{{ \"classname\" \"{}\" {} {}}}\n", class_name, keys, shapes);
}

constexpr Box yard_floor{{-1024, -1024, -16}, {1024, 1024, 0}};
constexpr Box crate{{0, 0, 0}, {64, 32, 16}};

inline std::string point_text(std::string_view class_name, Vec3 at, std::string_view keys = "") {
  return entity_text(class_name, fmt::format("'origin' '{} {} {}' {}", at.x, at.y, at.z, keys));
}

/// Nine lines.
inline std::string volume_text(std::string_view class_name, const std::string& keys,
                               const Box& box = crate) {
  return entity_text(class_name, keys, box_text(box));
}

/// A floor at z = 0. What follows it starts on line 10.
inline std::string yard_text() { return entity_text("worldspawn", "", box_text(yard_floor)); }

inline Level yard_with(const std::string& entities) {
  return parse_level(yard_text() + entities, "yard.map");
}

// For each game, a floor that gives it away.
constexpr std::string_view quake_floor = "stone 0 0 0 1 1";
constexpr std::string_view quake_2_floor = "e1u1/floor 0 0 0 1 1";
constexpr std::string_view quake_3_floor = "base/floor 0 0 0 1 1 0 0 0";
constexpr std::string_view half_life_floor = "aaatrigger 0 0 0 1 1";

inline Level level_with(std::string_view floor, const std::string& entities) {
  return parse_level(entity_text("worldspawn", "", box_text(yard_floor, floor)) + entities,
                     "yard.map");
}

inline std::string error_in(std::string_view bytes, const std::string& file = "bad.map") {
  return test::error_from([&] { parse_level(bytes, file); });
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

inline ::testing::AssertionResult mentions(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "'" << part << "' is not in: " << text.substr(0, 500);
}

inline ::testing::AssertionResult is_near(Vec3 a, Vec3 b, float within = 0.2F) {
  if (distance(a, b) <= within) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << fmt::format("({} {} {}) is not ({} {} {})", a.x, a.y, a.z, b.x, b.y, b.z);
}

}  // namespace tallyho::level
