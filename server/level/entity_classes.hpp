// The classes of entity that a level may use. The reader, `check` and the editor's definitions all
// take them from this one table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "shared/sim/enums.hpp"

namespace tallyho::level {

/// What the reader makes of an entity.
enum class Role : std::uint8_t {
  ignored,
  // Read by solids.cpp.
  solid,
  rotating,
  liquid,
  ladder,
  // By movers.cpp.
  door,
  secret_door,
  lift,
  button,
  train,
  bobbing,
  trigger,
  trigger_once,
  // By chains.cpp.
  relay,
  delay,
  counter,
  multi_manager,
  // By markers.cpp.
  spawn,
  spare_spawn,
  flag,
  chicken,
  fox,
  den,
  // By volumes.cpp.
  coop,
  vault,
  pad,
  teleporter,
  point_teleporter,
  hurt,
  heal,
  relayed_hurt,
  relayed_kill,
  relayed_push,
  relayed_teleport,
  // Only as another's target.
  landing,
  path_corner,
  point,
};

constexpr bool is_mover(Role role) { return role >= Role::door && role <= Role::bobbing; }

/// What an entity is made of.
enum class Form : std::uint8_t {
  point,
  volume,  ///< brushes that only mark out a space
  body,    ///< brushes that are solid
};

enum class KeyType : std::uint8_t { number, name, target, team };

struct EntityKey {
  std::string_view name;
  KeyType type;
  std::string_view usual;  ///< what its absence means, in a level made for Tallyho; may be empty
  std::string_view description;
};

struct EntityFlag {
  int bit;
  std::string_view description;
};

struct EntityClass {
  std::string_view name;  ///< in lower case
  Role role;
  Form form;
  /// Empty for one that is only read for the sake of other games' levels, and that editors are not
  /// offered.
  std::string_view description = {};
  std::span<const EntityKey> keys = {};
  std::span<const EntityFlag> flags = {};
  std::optional<Team> team = {};
};

std::span<const EntityClass> entity_classes();

/// Null when the class is not in the table.
const EntityClass* find_class(std::string_view name);

/// A func_ class that is not in the table is solid, and any other is ignored.
Role role_of(std::string_view class_name);
Form form_of(std::string_view class_name);

}  // namespace tallyho::level
