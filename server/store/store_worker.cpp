#include "server/store/store_worker.hpp"

#include <utility>

#include <spdlog/logger.h>

#include "protocol/crypto/primitives.hpp"

namespace tallyho::store {
namespace {

using namespace std::chrono_literals;

/// Credits gather for this long between writes. It is also the first pause after a failure.
constexpr auto write_interval = 100ms;
constexpr int max_pause_doublings = 4;

/// An idle worker wakes only this often, for one small query.
constexpr auto ban_refresh_interval = 2s;

constexpr auto complaint_interval = 30s;
/// All that a crash during an outage can lose.
constexpr auto spool_interval = 5s;

/// Each is a statement, so a long list of them would hold up credits.
constexpr std::size_t max_batch_ban_changes = 64;

/// Takes up to `most` off the front of a range.
template <typename Iterator>
auto take_front(Iterator& first, const Iterator& last, std::size_t most) {
  const Iterator start = first;
  first += std::min<std::ptrdiff_t>(last - first, most);
  return std::vector(start, first);
}

WriteBehindCache::Time steady_now() { return std::chrono::steady_clock::now(); }

}  // namespace

StoreState::StoreState(const std::string& spool_folder, const std::string& database)
    : batch{.writer = crypto::random_hex(16)}, spool(spool_folder, database, batch.writer) {}

std::vector<Batch> StoreState::unwritten_batches() const {
  std::vector<Batch> batches;
  if (!batch.empty()) batches.push_back(batch);
  const std::vector<Profile> waiting = cache.waiting();
  auto increment = waiting.begin();
  auto change = ban_changes.begin() + std::ssize(batch.ban_changes);
  for (std::int64_t number = batch.number + 1;
       increment != waiting.end() || change != ban_changes.end(); ++number) {
    batches.push_back({batch.writer, number,
                       take_front(increment, waiting.end(), max_batch_accounts),
                       take_front(change, ban_changes.end(), max_batch_ban_changes)});
  }
  return batches;
}

StoreWorker::StoreWorker(Database database, std::shared_ptr<StoreState> state,
                         std::shared_ptr<spdlog::logger> log)
    : database_(std::move(database)), state_(std::move(state)), log_(std::move(log)) {
  state_->spool.replay(database_, *log_);
  refresh_bans();
}

void StoreWorker::run() {
  while (await_work()) {
    try {
      write_batch();
      read_totals();
      if (failures_in_a_row_ > 0 || steady_now() >= next_refresh_) refresh_bans();
      note_success();
    } catch (const std::exception& error) {
      note_failure(error.what());
      spool();
    }
  }
}

/// False when it is time to stop.
bool StoreWorker::await_work() {
  std::unique_lock lock(state_->mutex);
  const auto closing = [&] { return state_->lifecycle != StoreState::Lifecycle::open; };
  if (failures_in_a_row_ > 0) {
    // Closing cuts short one pause. After that it retries briskly, but does not spin.
    const StoreState::Lifecycle lifecycle = state_->lifecycle;
    const int doublings = closing() ? 0 : std::min(failures_in_a_row_ - 1, max_pause_doublings);
    state_->changed.wait_for(lock, write_interval * (1 << doublings),
                             [&] { return state_->lifecycle != lifecycle; });
  } else {
    // A joining player does not wait for credits to gather.
    const auto urgent = [&] { return closing() || state_->cache.wants_read(); };
    state_->changed.wait_for(lock, write_interval, urgent);
    state_->changed.wait_until(lock, next_refresh_,
                               [&] { return urgent() || state_->has_unwritten(); });
  }
  return !closing() ||
         (state_->lifecycle == StoreState::Lifecycle::closing && state_->has_unwritten());
}

void StoreWorker::write_batch() {
  Batch& batch = state_->batch;
  std::unique_lock lock(state_->mutex);
  if (batch.empty()) {
    if (!state_->has_unwritten() || state_->lifecycle == StoreState::Lifecycle::closed) return;
    auto change = state_->ban_changes.begin();
    batch.increments = state_->cache.begin_write();
    batch.ban_changes = take_front(change, state_->ban_changes.end(), max_batch_ban_changes);
    ++batch.number;
  }
  lock.unlock();
  database_.apply(batch, unix_now());
  state_->spool.note_written(batch.number);

  lock.lock();
  state_->cache.finish_write();
  const auto first = state_->ban_changes.begin();
  state_->ban_changes.erase(first, first + std::ssize(batch.ban_changes));
  batch.increments.clear();
  batch.ban_changes.clear();
  ++state_->health.batches_written;
}

void StoreWorker::read_totals() {
  std::unique_lock lock(state_->mutex);
  const std::vector<std::string> accounts = state_->cache.begin_read();
  lock.unlock();
  if (accounts.empty()) return;
  const std::vector<Profile> stored = database_.profiles(accounts);
  lock.lock();
  state_->cache.finish_read(accounts.size(), stored);
}

void StoreWorker::refresh_bans() {
  next_refresh_ = steady_now() + ban_refresh_interval;
  const std::int64_t revision = database_.ban_revision();
  if (revision == ban_revision_) return;
  BanList bans;
  for (const Ban& ban : database_.bans()) bans.apply({ban});
  ban_revision_ = revision;

  const std::scoped_lock lock(state_->mutex);
  for (const BanChange& change : state_->ban_changes) bans.apply(change);
  std::swap(state_->bans, bans);  // so that the old list is freed outside the lock
  ++state_->bans_version;
}

void StoreWorker::spool() {
  std::unique_lock lock(state_->mutex);
  if (steady_now() < next_spooling_ || !state_->has_unwritten() ||
      state_->lifecycle != StoreState::Lifecycle::open) {
    return;
  }
  const std::vector<Batch> batches = state_->unwritten_batches();
  lock.unlock();
  next_spooling_ = steady_now() + spool_interval;
  try {
    state_->spool.keep(batches);
  } catch (const std::exception& error) {
    next_spooling_ += complaint_interval;
    log_->warn("the spool cannot be written, so XP waits only in memory: {}", error.what());
  }
}

void StoreWorker::note_success() {
  if (std::exchange(failures_in_a_row_, 0) == 0) return;
  std::unique_lock lock(state_->mutex);
  state_->health.reachable = true;
  if (state_->lifecycle == StoreState::Lifecycle::closed) return;
  lock.unlock();
  log_->info("the database is back: {}", database_.name());
}

void StoreWorker::note_failure(std::string_view cause) {
  const bool is_first = failures_in_a_row_++ == 0;
  std::unique_lock lock(state_->mutex);
  state_->health.reachable = false;
  ++state_->health.errors;
  if (state_->lifecycle == StoreState::Lifecycle::closed) return;
  lock.unlock();
  if (!is_first && steady_now() < next_complaint_) return;
  next_complaint_ = steady_now() + complaint_interval;
  log_->warn("the database is unavailable, so XP waits in the spool: {}", cause);
}

}  // namespace tallyho::store
