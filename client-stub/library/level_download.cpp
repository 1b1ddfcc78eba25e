#include "client-stub/library/level_download.hpp"

#include <algorithm>

#include "protocol/codec/level_package.hpp"
#include "protocol/crypto/primitives.hpp"

namespace tallyho::client {

std::shared_ptr<const World> LevelCache::find(const protocol::LevelHash& hash) const {
  for (const auto& [known, world] : levels_) {
    if (known == hash) return world;
  }
  return nullptr;
}

void LevelCache::add(const protocol::LevelHash& hash, std::shared_ptr<const World> world) {
  std::shift_right(levels_.begin(), levels_.end(), 1);
  levels_.front() = {hash, std::move(world)};
}

bool LevelDownload::add(ByteView chunk, LevelCache& cache) {
  if (chunk.size() > size_ - bytes_.size()) return false;
  bytes_.insert(bytes_.end(), chunk.begin(), chunk.end());
  if (bytes_.size() < size_ || cache.find(hash_)) return true;
  if (crypto::sha256(bytes_) != hash_) return false;
  auto geometry = protocol::unpack_level(bytes_);
  if (!geometry) return false;
  cache.add(hash_, std::make_shared<const World>(std::move(*geometry)));
  return true;
}

}  // namespace tallyho::client
