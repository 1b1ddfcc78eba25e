// Chooses the entity updates for one client's packed snapshots.
#pragma once

#include "server/net/replication/acks.hpp"
#include "server/net/replication/keyframes.hpp"
#include "server/net/visibility/fog_of_war.hpp"

namespace tallyho::net {

/// Which chain of keyframes a client follows for each entity, and what it is owed of them.
///
/// Each entity has the coarsest level of detail whose error cannot be seen at its distance. A
/// client that is short of bytes is allowed more error in all alike, and so its bytes go to
/// whatever would look most wrong. What was sent is taken to have arrived until it is known to be
/// lost.
class TrajectoryView {
 public:
  /// All that one snapshot is made from.
  struct Sources {
    const Replicas& replicas;
    Keyframes& keyframes;
    const SnapshotLog& log;
    const Viewer& viewer;
    const ClientFog& fog;
    float near_distance = 0;
    int snapshot_rate = 1;
    std::size_t clients = 1;
    float load = 0;  ///< the share of its budget that the client has lately used
  };

  /// Adds to the log's newest snapshot, until `out` has `max_bits` or is one item over. It must
  /// follow each update of the keyframes. Returns whether the client is then owed nothing.
  bool write(const Sources& from, std::size_t max_bits, protocol::EntityListWriter& out);

  /// For the snapshot of that sequence.
  void prefetch(Sequence sequence) const;

 private:
  using Word = EntitySet::Word;

  /// Of 64 entities, as the words of an EntitySet.
  struct Group {
    std::array<Word, detail_levels> following{};
    Word present = 0;    ///< it has a level, and the client has it or is owed it
    Word in_view = 0;    ///< in the last snapshot
    Word too_fine = 0;   ///< it goes to a coarser level at that one's next keyframe
    Word owed = 0;       ///< its newest keyframe, or its removal
    Word missing = 0;    ///< of those, one that the client lacks, or has where it was before a warp
    Word off_chain = 0;  ///< the client may lack the keyframe before, and so is sent a whole one
    // On a lossy link each update goes in two or four snapshots running.
    Word unrepeated = 0;  ///< it goes in this one, and is to go in the next
    Word was_whole = 0;
    Word repeated = 0;                 ///< it went in the last one
    Word second_copies = 0;            ///< of those, one with nothing newer
    std::array<Word, 2> four_times{};  ///< as of the last snapshot, and the one before
  };

  struct Levels {
    DetailLevel present = 0;
    DetailLevel wanted = 0;
  };

  /// Those of a group that one snapshot had.
  struct List {
    Word first_copies = 0;
    Word repeated = 0;  ///< the next snapshot makes up for the loss of these
  };

  /// So many snapshots' lists of entities are kept. The loss of an older one has all sent again.
  static constexpr std::size_t kept_lists = 128;

  static std::size_t list_index(std::size_t at, Sequence sequence) {
    return at * kept_lists + sequence % kept_lists;
  }

  void adapt(const Sources& from);
  void note_losses(const Sources& from);
  void update_group(std::size_t at, Word turns, const Sources& from);
  static void plan_repeats(Group& group, Word appeared, const Sources& from);
  void choose_level(std::uint16_t index, const Sources& from);
  void set_level(std::uint16_t index, DetailLevel level);
  /// Those that are owed, and are among the words that `choose` gives.
  void send(const auto& choose, const Sources& from, std::size_t max_bits,
            protocol::EntityListWriter& out);

  std::vector<Group> groups_;
  std::vector<Levels> levels_;
  std::vector<List> lists_;  ///< by group, and then by sequence
  Sequence unsettled_ = 0;   ///< the oldest snapshot whose fate has not been looked at
  float crowding_ = 1;       ///< by which every tolerance is scaled
  bool was_complete_ = true;
  std::pair<Slot, std::uint8_t> viewpoint_{};  ///< and its count of warps
};

}  // namespace tallyho::net
