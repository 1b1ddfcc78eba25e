#include "server/record/writer.hpp"

#include <csignal>

#include <fmt/core.h>

#include "server/record/format/blocks.hpp"
#include "server/record/format/record_codec.hpp"
#include "server/record/format/replay_data.hpp"
#include "shared/util/error.hpp"

namespace tallyho::record {
namespace {

/// So that a limit on file size, or a pipe with no reader, fails the write and not the process.
void hold_write_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

Writer::Writer(const RecordSettings& settings, UtcMs utc, Notify inform, Notify warn)
    : inform_(std::move(inform)), warn_(std::move(warn)) {
  try {
    file_ = directory_.emplace(settings).add(utc);
  } catch (const std::system_error& error) {
    if (!directory_ || (error.code().value() != ENOSPC && error.code().value() != EDQUOT)) {
      throw EnvironmentError(
          located(settings.path, 0, "cannot be recorded to: " + error.code().message()));
    }
  }
  thread_ = std::thread([this] { run(); });
}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

bool Writer::offer(Block& block) {
  {
    const std::lock_guard lock(mutex_);
    if (offered_ - stored_ == ring_.size()) return false;
    std::swap(block, ring_[offered_++ % ring_.size()]);
  }
  changed_.notify_one();
  return true;
}

void Writer::run() {
  hold_write_signals();
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stored_ < offered_ || closing_; });
    if (stored_ == offered_) return;
    Block& block = ring_[stored_ % ring_.size()];
    lock.unlock();
    store(block);
    lock.lock();
    ++stored_;
  }
}

void Writer::store(Block& block) {
  try {
    if (block.arena) {
      begin_file(block);
    } else if (file_) {
      append(pack_block(block.records));
    }
  } catch (const std::exception& error) {
    abandon_file(error.what());
  }
  block.records.clear();
  block.arena.reset();
}

void Writer::begin_file(const Block& block) {
  if (file_ && file_->appended() > 0) file_.reset();
  if (!file_) file_ = directory_->add(block.utc);
  has_start_ = false;
  // A copy, or the ring would keep a level's worth of memory.
  Bytes records = block.records;
  const Bytes level = store_level(block.arena->as_read, block.arena->world.geometry());
  RecordEncoder().append(records, LevelBytes{level});
  append(file_header());
  append(pack_block(records));
  has_start_ = true;
  inform_(fmt::format("recording to {}", file_->path()));
}

void Writer::append(ByteView bytes) {
  if (!directory_->make_room(file_->appended() + bytes.size())) {
    throw EnvironmentError(located(file_->path(), 0, "one match has reached the limit on size"));
  }
  file_->append(bytes);
}

void Writer::abandon_file(std::string_view cause) {
  warn_(fmt::format("recording has stopped until the next match: {}", cause));
  // Nothing can be read from such a file.
  std::error_code ignored;
  if (file_ && !has_start_ &&
      is_regular_file(std::filesystem::symlink_status(file_->path(), ignored)))
    std::filesystem::remove(file_->path(), ignored);
  file_.reset();
}

}  // namespace tallyho::record
