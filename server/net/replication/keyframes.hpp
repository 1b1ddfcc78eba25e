// Dead reckoning at several levels of detail, worked out and encoded once for all clients.
#pragma once

#include "protocol/codec/packed_entities.hpp"
#include "server/net/replication/entity_set.hpp"
#include "server/net/replication/replicas.hpp"

namespace tallyho::net {

/// From 0, which is exact. Each allows more error than the one before.
using DetailLevel = std::uint8_t;

constexpr std::size_t detail_levels = 9;

/// The coarsest that keeps within so many units, but never 0.
DetailLevel level_within(float tolerance);

/// At each level of detail, an entity has a chain of keyframes: trajectories, of which a new one is
/// made once the last has become more wrong than that level allows. So a client that has the newest
/// of a chain shows the entity to within that, and nothing need be measured for each client.
///
/// Entities go by their indices in Replicas::all.
class Keyframes {
 public:
  /// Once for each round of snapshots.
  void update(const Replicas& replicas, Tick tick, const protocol::Kinematics& kinematics);

  /// Of 64 entities, as the words of an EntitySet: those that the last update found so.
  struct News {
    std::array<EntitySet::Word, detail_levels> keyed{};  ///< it has a new keyframe
    EntitySet::Word new_status = 0;
    EntitySet::Word warped = 0;  ///< or appeared, or went: its chains start afresh
  };

  std::span<const News> news() const { return news_; }
  Vec3 position(std::size_t index) const { return positions_[index]; }
  /// Whether it is still, and its newest keyframe at every level has it exactly.
  bool is_settled(std::size_t index) const { return settled_.contains(index); }

  /// Adds the newest keyframe, `whole` or as a difference from the one before.
  void write(std::size_t index, DetailLevel level, bool whole, protocol::EntityListWriter& out) {
    Encoding& encoding = encodings_[level][index][whole ? 1 : 0];
    if (encoding.update != updates_) encoding = encode(index, level, whole);
    out.add(encoding.id, encoding.age, {&words_[encoding.first_word], encoding.bits});
  }

 private:
  struct Keyframe {
    protocol::Trajectory trajectory;  ///< as a client has it
    std::uint32_t tick = 0;           ///< the low bits
  };

  /// What the newest keyframe of a chain differs from.
  struct Baseline {
    protocol::Trajectory trajectory;
    int age = 0;  ///< in ticks; 0 at the start of a chain
    bool lacks_health = false;
    bool lacks_status = false;
  };

  /// An entity, and the newest keyframe of each of its chains.
  struct Chains {
    protocol::Trajectory last_seen;
    Status status;
    // The low bits of the last ticks on which these changed.
    std::uint32_t changed = 0;
    std::uint32_t new_health = 0;
    std::uint32_t new_status = 0;  ///< in any other way
    std::array<Keyframe, detail_levels> newest;
  };

  struct Encoding {
    std::uint32_t update = 0;  ///< the one that it is good for
    std::uint32_t first_word = 0;
    std::uint16_t bits = 0;
    std::uint16_t age = 0;
    EntityId id = no_entity;
  };

  void update(std::size_t index, const Replica& replica);
  void note_changes(std::size_t index, const Replica& replica);
  bool is_due(const Chains& chains, DetailLevel level, Vec3 position) const;
  void add_keyframe(std::size_t index, DetailLevel level, bool starts_chain);
  Encoding encode(std::size_t index, DetailLevel level, bool whole);

  // As of the last update.
  const Replicas* replicas_ = nullptr;
  protocol::Kinematics kinematics_;
  float tick_seconds_ = 0;
  std::uint32_t tick_ = 0;
  std::uint32_t updates_ = 0;

  std::vector<News> news_;
  std::vector<Vec3> positions_;
  EntitySet settled_;
  std::vector<Chains> chains_;
  std::vector<std::array<Baseline, detail_levels>> baselines_;
  /// As a difference, and whole. Each is made when it is first asked for.
  std::array<std::vector<std::array<Encoding, 2>>, detail_levels> encodings_;
  std::vector<std::uint32_t> words_;
};

}  // namespace tallyho::net
