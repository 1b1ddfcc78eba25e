// Keeps on disk the batches that the database could not take, for a later start to write.
#pragma once

#include <mutex>

#include "server/store/database.hpp"
#include "server/store/spool_folder.hpp"
#include "shared/util/io/locked_file.hpp"

namespace spdlog {
class logger;
}

namespace tallyho::store {

/// One file for each run of a server, which holds a lock beside it for as long as it may still
/// write those batches itself. Any thread may call it.
class BatchSpool {
 public:
  /// `database` is the name of the one that the batches are for.
  BatchSpool(const std::string& folder, std::string database, std::string writer)
      : folder_(folder, "store-"), database_(std::move(database)), writer_(std::move(writer)) {}

  /// Writes and deletes what servers that have gone left for this database. A file that is damaged,
  /// or for another database, is logged and left. Throws as Database does.
  void replay(Database& database, spdlog::logger& log) const;

  /// In the place of those that were kept before. Throws when the disk does not take them.
  void keep(std::span<const Batch> batches);
  /// Once the database has this batch: deletes the file if it holds no later one.
  void note_written(std::int64_t number);
  /// As `keep`, for the last time: it ignores any later call, and gives up its lock.
  void close(std::span<const Batch> batches);

  std::string path() const { return folder_.path_of(writer_); }

 private:
  std::unique_ptr<LockedFile> lock(const std::string& writer) const;
  void write(std::span<const Batch> batches);
  void release();

  SpoolFolder folder_;
  std::string database_;
  std::string writer_;
  std::mutex mutex_;
  std::unique_ptr<LockedFile> lock_;  ///< held while there is a file
  std::int64_t last_kept_ = 0;
  bool closed_ = false;
};

}  // namespace tallyho::store
