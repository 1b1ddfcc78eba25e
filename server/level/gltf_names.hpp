// The naming conventions by which a glTF marks collision and entities.
#pragma once

#include <string>
#include <string_view>

namespace tallyho::level {

enum class Collision { triangles, convex, none };

/// What the name of a glTF's node or mesh says about it.
struct NameMarks {
  bool left_out = false;  ///< with everything under it
  Collision collision = Collision::triangles;
  bool is_ladder = false;  ///< as well as solid
  std::string class_name;
  std::string team;
};

/// Knows our class names and Godot's suffixes. Ignores letter case, and the numbers that editors
/// give to copies: "Trigger_Coop_Red.001" is a red coop.
NameMarks marks_in(std::string_view name);

}  // namespace tallyho::level
