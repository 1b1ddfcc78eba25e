// Off-mesh links: the ways between places that no walk across the navmesh joins.
#pragma once

#include "shared/nav/nav_mesh.hpp"

namespace tallyho::nav {

enum class LinkKind : std::uint8_t {
  walk,  ///< off a ledge, or along what is too narrow for the navmesh
  jump,
  swim,
  flight,
  ladder,
  pad,
  teleporter,
  ride  ///< on a lift, a train or a bobbing platform
};

struct Ride {
  MoverId mover = no_mover;
  Vec3 board_offset;  ///< of the mover, when one gets on
  Vec3 leave_offset;
};

/// It leads one way only.
struct Link {
  LinkKind kind = LinkKind::walk;
  NavPoint start;
  NavPoint end;
  /// Where to make for: a pad, a teleporter or a ladder; the deck of a mover at an offset of zero;
  /// or else the point above the start from which the way across is clear.
  Vec3 via;
  Ride ride;
  float seconds = 0;  ///< that it took when it was tried

  bool has_trigger() const { return kind == LinkKind::pad || kind == LinkKind::teleporter; }
};

}  // namespace tallyho::nav
