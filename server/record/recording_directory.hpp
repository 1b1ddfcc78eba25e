// Names recordings, and keeps their folder under its size limit.
#pragma once

#include <deque>
#include <filesystem>

#include "server/record/record_settings.hpp"
#include "server/record/records.hpp"
#include "shared/util/io/locked_file.hpp"

namespace tallyho::record {

/// Where recordings are kept: it names new ones, and deletes old ones to stay under the size cap.
/// Failures throw std::system_error.
class RecordingDirectory {
 public:
  explicit RecordingDirectory(const RecordSettings& settings);

  /// An empty file for a match that starts at `utc`.
  std::unique_ptr<LockedFile> add(UtcMs utc);

  /// Deletes the oldest recordings until the newest has room to be `size` bytes long. False, with
  /// nothing deleted, when it may never be that long.
  bool make_room(std::uint64_t size);

 private:
  struct StoredRecording {
    std::filesystem::file_time_type written;
    std::int64_t number = 0;
    std::filesystem::path path;
    std::uint64_t size = 0;
  };

  std::optional<std::int64_t> number_in(const std::filesystem::path& file) const;
  void list_files();
  std::unique_ptr<LockedFile> add_numbered(const std::string& stem, std::int64_t number) const;

  std::uint64_t cap_;
  std::filesystem::path folder_;
  std::filesystem::path name_;  ///< of the first file; empty when they are named by the time
  bool name_used_ = false;
  std::deque<StoredRecording> old_;  ///< the oldest first
  std::uint64_t old_size_ = 0;
};

}  // namespace tallyho::record
