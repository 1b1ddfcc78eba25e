// Fetching a level from the server, and keeping it for the next time.
#pragma once

#include <memory>

#include "protocol/codec/messages.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::client {

/// The levels that clients hold, by hash. Clients on one thread may share a cache, and then keep
/// one copy of a level between them. The one before the present stays, for a rotation of two.
class LevelCache {
 public:
  std::shared_ptr<const World> find(const protocol::LevelHash& hash) const;
  void add(const protocol::LevelHash& hash, std::shared_ptr<const World> world);

 private:
  /// The newest first.
  std::array<std::pair<protocol::LevelHash, std::shared_ptr<const World>>, 2> levels_;
};

/// A level on its way from the server.
class LevelDownload {
 public:
  explicit LevelDownload(const protocol::LevelOffer& offer)
      : hash_(offer.hash), size_(offer.size) {}

  /// After the last chunk the level goes into `cache`. False when what came is not the level that
  /// was offered, or is not a valid one.
  bool add(ByteView chunk, LevelCache& cache);

 private:
  protocol::LevelHash hash_;
  std::size_t size_;
  Bytes bytes_;
};

}  // namespace tallyho::client
