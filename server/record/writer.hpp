// Takes a recording to disk, off the tick thread.
#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "server/game/arena.hpp"
#include "server/record/recording_directory.hpp"

namespace tallyho::record {

/// Takes a line for the log, from any thread.
using Notify = std::function<void(std::string_view)>;

/// Records on their way to disk.
struct Block {
  Bytes records;
  /// Set when the block starts a new file. Its level is stored after the records.
  std::shared_ptr<const game::Arena> arena;
  UtcMs utc = 0;
};

/// Compresses and writes blocks on a thread of its own. When that fails it warns, and drops the
/// rest of the file.
class Writer {
 public:
  /// About as many seconds as the disk may stall for.
  static constexpr std::size_t queue_blocks = 64;

  /// Opens the first file. Throws EnvironmentError if it cannot, unless only for lack of space.
  Writer(const RecordSettings& settings, UtcMs utc, Notify inform, Notify warn);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  /// Writes what is queued first.
  ~Writer();

  /// Takes the block, and leaves an empty one with room in it. False when the queue is full.
  bool offer(Block& block);

 private:
  void run();
  void store(Block& block);
  void begin_file(const Block& block);
  void append(ByteView bytes);
  void abandon_file(std::string_view cause);

  Notify inform_;
  Notify warn_;
  std::optional<RecordingDirectory> directory_;
  bool has_start_ = false;  ///< `file_` holds its first block
  std::unique_ptr<LockedFile> file_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::array<Block, queue_blocks> ring_;
  std::size_t offered_ = 0;
  std::size_t stored_ = 0;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace tallyho::record
