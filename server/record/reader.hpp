// Reads a recording.
#pragma once

#include "server/record/limits.hpp"
#include "server/record/timestamp.hpp"

namespace tallyho::record {

/// Goes through a recording's records with one block in memory, and keeps the time. Throws
/// InputError with the cause when the file is damaged or over a limit.
class Reader {
 public:
  /// `file` must outlive the reader.
  explicit Reader(ByteView file);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  std::uint32_t version() const { return version_; }
  const Start& start() const { return start_; }

  /// The next record after the Start, good until the next call; null after the last whole block.
  const Record* next();

  /// The time of the last step that was read.
  const Timestamp& now() const { return now_; }

  /// Whether the End has been read.
  bool ended() const { return std::holds_alternative<End>(record_); }

 private:
  bool read_record();
  void keep_time();

  ByteView blocks_;  ///< those still to read
  std::uint32_t version_;
  Bytes block_;
  ByteView records_;  ///< what is left of the block
  Record record_;
  Start start_;
  Anchor anchor_;
  Timestamp now_;
};

}  // namespace tallyho::record
