#include "client-stub/library/level_download.hpp"

#include <algorithm>
#include <cassert>

#include "protocol/crypto/primitives.hpp"

namespace tallyho::client {

std::shared_ptr<const Level> LevelCache::find(const protocol::LevelHash& hash) const {
  for (const auto& [known, level] : levels_) {
    if (known == hash) return level;
  }
  return nullptr;
}

void LevelCache::add(const protocol::LevelHash& hash, std::shared_ptr<const Level> level) {
  std::shift_right(levels_.begin(), levels_.end(), 1);
  levels_.front() = {hash, std::move(level)};
}

bool LevelDownload::add(ByteView chunk) {
  if (chunk.size() > size_ - bytes_.size()) return false;
  bytes_.insert(bytes_.end(), chunk.begin(), chunk.end());
  return true;
}

std::shared_ptr<const Level> LevelDownload::unpack() const {
  assert(complete());
  if (crypto::sha256(bytes_) != hash_) return nullptr;
  auto contents = protocol::unpack_level(bytes_);
  return contents ? std::make_shared<const Level>(std::move(*contents)) : nullptr;
}

}  // namespace tallyho::client
