// Keeps levels on disk, as the server sent them, each in a file that its hash names.
#pragma once

#include <optional>
#include <string>

#include "protocol/codec/messages.hpp"

namespace tallyho::client {

constexpr std::uintmax_t max_level_folder_bytes = std::uintmax_t{256} << 20;

/// Programs may share one. It has no errors: what cannot be read or written is downloaded again.
class LevelFolder {
 public:
  /// An empty path keeps nothing.
  explicit LevelFolder(std::string path, std::uintmax_t max_bytes = max_level_folder_bytes)
      : path_(std::move(path)), max_bytes_(max_bytes) {}

  /// Nothing unless it has bytes with that hash. They then count as just used.
  std::optional<Bytes> read(const protocol::LevelHash& hash) const;

  /// Replaces any file for that hash, and removes the least recently used until all fit. It leaves
  /// other files alone.
  void write(const protocol::LevelHash& hash, ByteView package) const;

 private:
  std::string file_for(const protocol::LevelHash& hash) const;

  std::string path_;
  std::uintmax_t max_bytes_;
};

}  // namespace tallyho::client
