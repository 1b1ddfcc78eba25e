#include "server/store/profile_service.hpp"

#include <spdlog/logger.h>

#include "server/store/store_worker.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

/// The caller holds the mutex.
void queue_ban_change(StoreState& state, const BanChange& change) {
  if (state.ban_changes.size() >= max_unwritten_ban_changes) {
    throw EnvironmentError(fmt::format(
        "{} changes to the bans are already waiting for the database", max_unwritten_ban_changes));
  }
  change.apply_to(state.bans);
  state.ban_changes.push_back(change);
  ++state.bans_version;
  state.changed.notify_all();
}

}  // namespace

ProfileService::ProfileService(const std::string& location, std::shared_ptr<spdlog::logger> log)
    : ProfileService(Database(location, Access::serve), std::move(log)) {}

ProfileService::ProfileService(Database database, std::shared_ptr<spdlog::logger> log)
    : state_(std::make_shared<StoreState>()), log_(std::move(log)) {
  log_->info("profiles are kept in {}", database.name());
  auto worker = std::make_unique<StoreWorker>(std::move(database), state_, log_);
  worker_ = std::thread([worker = std::move(worker), state = state_]() mutable {
    worker->run();
    worker.reset();  // Closing the database can hang too.
    const std::scoped_lock lock(state->mutex);
    state->lifecycle = StoreState::Lifecycle::closed;
    state->changed.notify_all();
  });
}

void ProfileService::request(std::string_view account) {
  const std::scoped_lock lock(state_->mutex);
  state_->cache.request(account, std::chrono::steady_clock::now());
  state_->changed.notify_all();
}

void ProfileService::collect(std::vector<Lookup>& answers) {
  const std::scoped_lock lock(state_->mutex);
  state_->cache.collect(std::chrono::steady_clock::now(), state_->health.reachable, answers);
}

void ProfileService::credit(std::string_view account, std::string_view name,
                            const Totals& amounts) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->has_unwritten()) state_->changed.notify_all();
  if (!state_->cache.credit(account, name, amounts, std::chrono::steady_clock::now())) {
    ++state_->health.credits_dropped;
  }
}

Ban ProfileService::ban(Ban ban) {
  ban.target = parse_ban_target(ban.target);
  ban.reason = plain_line(ban.reason, max_ban_reason_bytes);
  const std::scoped_lock lock(state_->mutex);
  if (state_->bans.size() >= max_bans) {
    throw EnvironmentError(fmt::format("there are already {} bans, which is the limit", max_bans));
  }
  queue_ban_change(*state_, {ban.target, ban});
  return ban;
}

bool ProfileService::unban(std::string_view target) {
  const BanChange change{parse_ban_target(target)};
  const std::scoped_lock lock(state_->mutex);
  const bool was_banned = state_->bans.on_target(change.target, unix_now()) != nullptr;
  // Sent either way: another server may have made the ban a moment ago.
  queue_ban_change(*state_, change);
  return was_banned;
}

std::vector<Ban> ProfileService::bans() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->bans.in_force(unix_now());
}

std::optional<Ban> ProfileService::find_ban(std::string_view account, IpAddress address) const {
  const UnixTime now = unix_now();
  const std::scoped_lock lock(state_->mutex);
  const Ban* ban = state_->bans.on_target(account, now);
  if (ban == nullptr) ban = state_->bans.on_address(address, now);
  return ban != nullptr ? std::optional(*ban) : std::nullopt;
}

std::uint64_t ProfileService::bans_version() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->bans_version;
}

Health ProfileService::health() const {
  const std::scoped_lock lock(state_->mutex);
  Health health = state_->health;
  health.unwritten_accounts = state_->cache.unwritten_accounts();
  if (const auto since = state_->cache.oldest_unwritten()) {
    health.lag_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - *since).count();
  }
  return health;
}

bool ProfileService::close(std::chrono::milliseconds deadline) {
  std::unique_lock lock(state_->mutex);
  if (!worker_.joinable()) return !state_->has_unwritten();
  state_->lifecycle = StoreState::Lifecycle::closing;
  state_->changed.notify_all();
  const bool stopped = state_->changed.wait_for(
      lock, deadline, [&] { return state_->lifecycle == StoreState::Lifecycle::closed; });
  state_->lifecycle = StoreState::Lifecycle::closed;
  state_->changed.notify_all();
  const std::size_t accounts = state_->cache.unwritten_accounts();
  const std::size_t ban_changes = state_->ban_changes.size();
  lock.unlock();

  stopped ? worker_.join() : worker_.detach();
  if (accounts + ban_changes == 0) return true;
  log_->error(
      "the database did not answer in time: the latest XP of {} accounts and {} changes to the "
      "bans may be lost",
      accounts, ban_changes);
  return false;
}

}  // namespace tallyho::store
