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

std::shared_ptr<const Level> LevelCache::load(const protocol::LevelHash& hash) {
  const std::optional<Bytes> package = folder_.read(hash);
  return package ? unpack(hash, *package) : nullptr;
}

LevelDownload LevelCache::start_download(const protocol::LevelOffer& offer) {
  auto received = downloading_.lock();
  if (!received || received->hash != offer.hash || received->size != offer.size) {
    received = std::make_shared<LevelDownload::Received>(
        LevelDownload::Received{.hash = offer.hash, .size = offer.size});
    downloading_ = received;
  }
  return LevelDownload(received);
}

std::shared_ptr<const Level> LevelCache::finish(const LevelDownload& download) {
  assert(download.complete());
  downloading_.reset();
  const auto& [hash, size, package] = download.received();
  auto level = crypto::sha256(package) == hash ? unpack(hash, package) : nullptr;
  if (level) folder_.write(hash, package);
  return level;
}

std::shared_ptr<const Level> LevelCache::unpack(const protocol::LevelHash& hash, ByteView package) {
  auto contents = protocol::unpack_level(package);
  if (!contents) return nullptr;
  std::shift_right(levels_.begin(), levels_.end(), 1);
  levels_.front() = {hash, std::make_shared<const Level>(std::move(*contents))};
  return levels_.front().second;
}

bool LevelDownload::add(ByteView chunk) {
  if (chunk.size() > received_->size - position_) return false;
  Bytes& bytes = received_->bytes;
  position_ += chunk.size();
  if (position_ > bytes.size()) {
    const ByteView fresh = chunk.last(position_ - bytes.size());
    bytes.insert(bytes.end(), fresh.begin(), fresh.end());
  }
  return true;
}

}  // namespace tallyho::client
