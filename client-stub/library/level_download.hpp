// Fetching a level from the server, and keeping it for the next time.
#pragma once

#include <memory>

#include "client-stub/library/level_folder.hpp"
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

/// A level on its way from the server. The clients of one cache share its bytes, so it is held once
/// however many fetch it, and is complete as soon as any has had all of it.
class LevelDownload {
 public:
  struct Received {
    protocol::LevelHash hash;
    std::size_t size = 0;  ///< of the whole
    Bytes bytes;
  };

  explicit LevelDownload(std::shared_ptr<Received> received) : received_(std::move(received)) {}

  /// False when it is more than was offered.
  bool add(ByteView chunk);
  bool complete() const { return received_->bytes.size() == received_->size; }
  float progress() const {
    return static_cast<float>(received_->bytes.size()) / static_cast<float>(received_->size);
  }
  const Received& received() const { return *received_; }

 private:
  std::shared_ptr<Received> received_;
  std::size_t position_ = 0;  ///< of this client's next chunk
};

/// The levels that clients hold, by hash. Clients on one thread may share a cache, and then keep
/// one copy of a level between them. The one before the present stays, for a rotation of two.
class LevelCache {
 public:
  /// With a folder, levels are kept there too.
  explicit LevelCache(std::string folder = "") : folder_(std::move(folder)) {}

  /// In memory alone.
  std::shared_ptr<const Level> find(const protocol::LevelHash& hash) const;
  /// From the folder. Null unless a sound one is there.
  std::shared_ptr<const Level> load(const protocol::LevelHash& hash);

  LevelDownload start_download(const protocol::LevelOffer& offer);
  /// Once it is complete. Null when what came is not the level that was offered, or is not valid.
  std::shared_ptr<const Level> finish(const LevelDownload& download);

 private:
  std::shared_ptr<const Level> unpack(const protocol::LevelHash& hash, ByteView package);

  LevelFolder folder_;
  /// The newest first.
  std::array<std::pair<protocol::LevelHash, std::shared_ptr<const Level>>, 2> levels_;
  std::weak_ptr<LevelDownload::Received> downloading_;
};

}  // namespace tallyho::client
