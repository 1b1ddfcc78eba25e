// File locking, so that servers can share a folder.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "shared/util/bytes.hpp"

namespace tallyho {

/// An open file that no other server will write or delete while this lives. Failures throw
/// std::system_error.
class LockedFile {
 public:
  /// `flags` are those of open(2). Null when another holds the file, or O_EXCL finds it there.
  static std::unique_ptr<LockedFile> open(const std::string& path, int flags);

  LockedFile(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  const std::string& path() const { return path_; }
  bool starts_with(std::string_view text) const;

  void append(ByteView bytes);
  std::uint64_t appended() const { return appended_; }

 private:
  std::string path_;
  int descriptor_;
  std::uint64_t appended_ = 0;
};

}  // namespace tallyho
