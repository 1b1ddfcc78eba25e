// Fog of war: which entities each client could come to see, and which it is not sent at all.
#pragma once

#include "server/game/match_view.hpp"
#include "server/net/replication/entity_set.hpp"
#include "server/net/replication/replicas.hpp"
#include "server/net/visibility/visibility_set.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho::net {

/// Where a client is told that something is, when it may not know just where.
Vec3 rough_position(Vec3 position);

/// Whose view a client is sent.
struct Viewer {
  Slot slot = 0;
  Team team = Team::spectator;
  const game::Player& viewpoint;  ///< its own player, or the one that it follows
  Vec3 eye;
  bool takes_objects = true;  ///< those with ids from `first_object_id`
};

/// Where something is, or could be before long. It holds while what is needed lies within it.
struct Region {
  Box box;
  Tick expires = 0;
};

/// What one client is shown.
class ClientFog {
 public:
  /// Of 64 entities, as the words of an EntitySet.
  struct Group {
    /// It is sent: all are but the enemies, and things of theirs, that are out of view.
    EntitySet::Word shown = 0;
    EntitySet::Word in_view = 0;  ///< the client may be able to see or hear it
    EntitySet::Word noticed = 0;  ///< at its last test. It is out of view once it has failed two.
    EntitySet::Word spotted = 0;  ///< by its last spot check
    EntitySet::Word last_shown = 0;  ///< when it last existed
  };

  std::span<const Group> groups() const { return groups_; }

  /// Whether there is such an entity, and the client is not to know where.
  bool withholds(EntityId id, const Replicas& replicas) const {
    const auto index = replicas.index_of(id);
    return index && !has(&Group::shown, *index) && replicas.all()[*index].exists;
  }
  /// Whether it was sent when it last existed.
  bool last_showed(EntityId id, const Replicas& replicas) const {
    const auto index = replicas.index_of(id);
    return index && has(&Group::last_shown, *index);
  }

  void prefetch() const {
    tallyho::prefetch(groups());
    tallyho::prefetch(std::span<const CellWord>(visible_));
  }

 private:
  friend class FogOfWar;

  bool has(EntitySet::Word Group::*set, std::size_t index) const {
    const std::size_t at = index / EntitySet::word_bits;
    return at < groups_.size() && EntitySet::has_bit(groups_[at].*set, index);
  }
  Group& group_of(std::size_t index) { return groups_[index / EntitySet::word_bits]; }

  std::vector<Group> groups_;
  Region region_;
  bool sees_all_ = true;  ///< its region has no cells to go by
  CellBits visible_;
  bool was_spectating_ = true;
  std::uint32_t revision_ = 0;
  std::uint16_t last_checked_ = 0;
  std::uint8_t warps_ = 0;
};

/// It errs toward sending. A client counts as seeing all that can be seen from anywhere that it
/// could get to within its lookahead, through teleporters and the doors that it could open too.
///
/// Each region is made a little larger than is needed, and is kept until its owner leaves it. A
/// pair that is withheld is tested whenever one of the two has a new region, so a blast or a
/// spawn needs no case of its own. Any other pair is tested only now and then.
class FogOfWar {
 public:
  /// A client shows the past, so one that goes out of view is still sent for one or two of
  /// `fade_period`. That is in snapshots, and a power of two.
  FogOfWar(bool hides_enemies, unsigned fade_period);

  /// With none, and until it is baked, everything is in view.
  void set_visibility(SharedVisibility visibility);

  /// Once for each snapshot, after the replicas' own, and then for each client.
  void update(const game::MatchView& match, const Replicas& replicas);
  /// `lookahead` is how far, in seconds, its prediction may be past a snapshot when that is shown.
  void update(const Viewer& viewer, float lookahead, ClientFog& fog);

 private:
  /// What each test reads.
  struct Target {
    Vec3 position;
    CellId cell = no_cell;  ///< that it is in; none when its region has no cells to go by
  };

  void update_doors();
  void update_target(std::uint16_t index);
  bool update_viewer(const Viewer& viewer, float seconds, ClientFog& fog);
  bool flood_from_teleporters(const Box& body, const Box& around_exit);
  void see_through_doors(const Box& body, ClientFog& fog) const;

  void update_word(std::size_t at, EntitySet::Word turns, bool sees_anew, const Viewer& viewer,
                   ClientFog& fog) const;
  bool could_notice(std::uint16_t index, Vec3 eye, const ClientFog& fog) const;
  void spot_check(const Viewer& viewer, ClientFog& fog) const;

  bool hides_enemies_;
  unsigned fade_period_;
  SharedVisibility bake_;

  // As of the last update.
  const VisibilitySet* set_ = nullptr;
  const game::MatchView* match_ = nullptr;
  const Replicas* replicas_ = nullptr;
  std::uint32_t updates_ = 0;
  std::vector<Target> targets_;
  std::vector<Region> regions_;
  std::vector<CellGroup> region_cells_;
  EntitySet::Word turns_ = 0;  ///< of the pairs that are tested only now and then

  /// Of 64 entities, as the words of an EntitySet.
  struct Group {
    EntitySet::Word testable = 0;  ///< it exists, and is not carried
    EntitySet::Word players = 0;
    EntitySet::Word objects = 0;
    std::array<EntitySet::Word, 2> secret_from{};  ///< by Team
    EntitySet::Word moved = 0;                     ///< it has a new region
    EntitySet::Word warped = 0;                    ///< or appeared, or went, or was put down
  };

  std::vector<Group> groups_;
  /// Each thing that a player carries, and then that player.
  std::vector<std::pair<std::uint16_t, std::uint16_t>> carried_;
  std::vector<bool> open_doors_;
  std::uint32_t revision_ = 1;  ///< moves when what any cell sees may have changed

  std::vector<CellId> flooded_;  ///< kept only for its memory
};

}  // namespace tallyho::net
