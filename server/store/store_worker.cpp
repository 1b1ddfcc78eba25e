#include "server/store/store_worker.hpp"

#include <utility>

#include <spdlog/logger.h>

#include "protocol/crypto/primitives.hpp"
#include "shared/sim/match/match_info.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

using namespace std::chrono_literals;

/// Credits gather for this long between writes. It is also the first pause after a failure.
constexpr auto write_interval = 100ms;
constexpr int max_pause_doublings = 4;

/// An idle worker wakes only this often, for one small query.
constexpr auto ban_refresh_interval = 2s;

constexpr auto complaint_interval = 30s;

WriteBehindCache::Time steady_now() { return std::chrono::steady_clock::now(); }

}  // namespace

StoreWorker::StoreWorker(Database database, std::shared_ptr<StoreState> state,
                         std::shared_ptr<spdlog::logger> log)
    : database_(std::move(database)),
      state_(std::move(state)),
      log_(std::move(log)),
      batch_{.writer = crypto::random_hex(16)} {
  refresh_bans();
}

void StoreWorker::run() {
  while (await_work()) {
    try {
      write_credits();
      read_totals();
      write_ban_changes();
      if (failures_in_a_row_ > 0 || steady_now() >= next_refresh_) refresh_bans();
      note_success();
    } catch (const std::exception& error) {
      note_failure(error.what());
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

void StoreWorker::write_credits() {
  if (batch_.increments.empty()) {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->cache.wants_write()) return;
    batch_.increments = state_->cache.begin_write();
    ++batch_.number;
  }
  // PostgreSQL would refuse the whole batch over one name that is not UTF-8.
  for (Profile& profile : batch_.increments)
    profile.name = plain_line(profile.name, max_name_bytes);
  database_.apply(batch_, unix_now());
  batch_.increments.clear();

  const std::scoped_lock lock(state_->mutex);
  state_->cache.finish_write();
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

/// Yields after one interval, so that a long list of bans does not hold up credits.
void StoreWorker::write_ban_changes() {
  const auto deadline = steady_now() + write_interval;
  std::unique_lock lock(state_->mutex);
  while (!state_->ban_changes.empty()) {
    const BanChange change = state_->ban_changes.front();
    lock.unlock();
    change.ban ? database_.ban(*change.ban) : database_.unban(change.target);
    lock.lock();
    state_->ban_changes.pop_front();
    if (steady_now() > deadline) return;
  }
}

void StoreWorker::refresh_bans() {
  next_refresh_ = steady_now() + ban_refresh_interval;
  const std::int64_t revision = database_.ban_revision();
  if (revision == ban_revision_) return;
  BanList bans;
  for (const Ban& ban : database_.bans()) bans.put(ban);
  ban_revision_ = revision;

  const std::scoped_lock lock(state_->mutex);
  for (const BanChange& change : state_->ban_changes) change.apply_to(bans);
  std::swap(state_->bans, bans);  // so that the old list is freed outside the lock
  ++state_->bans_version;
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
  log_->warn("the database is unavailable, so XP waits in memory: {}", cause);
}

}  // namespace tallyho::store
