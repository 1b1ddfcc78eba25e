// Fetching a level from the server, and keeping it for the next time.
#pragma once

#include <memory>

#include "protocol/codec/level_package.hpp"
#include "protocol/codec/messages.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::client {

struct Level {
  explicit Level(protocol::LevelContents contents)
      : world(std::move(contents.geometry)), surfaces(std::move(contents.surfaces)) {}

  World world;
  std::optional<Surfaces> surfaces;
};

/// The levels that clients hold, by hash. Clients on one thread may share a cache, and then keep
/// one copy of a level between them. The one before the present stays, for a rotation of two.
class LevelCache {
 public:
  std::shared_ptr<const Level> find(const protocol::LevelHash& hash) const;
  void add(const protocol::LevelHash& hash, std::shared_ptr<const Level> level);

 private:
  /// The newest first.
  std::array<std::pair<protocol::LevelHash, std::shared_ptr<const Level>>, 2> levels_;
};

/// A level on its way from the server.
class LevelDownload {
 public:
  explicit LevelDownload(const protocol::LevelOffer& offer)
      : hash_(offer.hash), size_(offer.size) {}

  /// False when it is more than was offered.
  bool add(ByteView chunk);
  bool complete() const { return bytes_.size() == size_; }
  float progress() const { return static_cast<float>(bytes_.size()) / static_cast<float>(size_); }

  /// Once complete. Null when what came is not the level that was offered, or is not a valid one.
  std::shared_ptr<const Level> unpack() const;

 private:
  protocol::LevelHash hash_;
  std::size_t size_;
  Bytes bytes_;
};

}  // namespace tallyho::client
