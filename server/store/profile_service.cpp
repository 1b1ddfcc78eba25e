#include "server/store/profile_service.hpp"

#include <cassert>
#include <set>

#include <spdlog/logger.h>

#include "server/store/store_worker.hpp"
#include "shared/sim/match/match_info.hpp"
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
  state.bans.apply(change);
  state.ban_changes.push_back(change);
  ++state.bans_version;
  state.changed.notify_all();
}

std::string describe_batches(std::span<const Batch> batches) {
  std::set<std::string_view> accounts;
  std::size_t ban_changes = 0;
  for (const Batch& batch : batches) {
    for (const Profile& increment : batch.increments) accounts.insert(increment.account);
    ban_changes += batch.ban_changes.size();
  }
  return fmt::format("the latest XP of {} accounts and {} changes to the bans", accounts.size(),
                     ban_changes);
}

}  // namespace

ProfileService::ProfileService(Database database, const std::string& spool_folder,
                               std::shared_ptr<spdlog::logger> log)
    : state_(std::make_shared<StoreState>(spool_folder, database.name())), log_(std::move(log)) {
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

Ban ProfileService::ban(Ban ban, BanAction action) {
  assert(action != BanAction::lift);
  ban.name = plain_line(ban.name, max_name_bytes);
  ban.target = parse_ban_target(ban.target);
  ban.reason = plain_line(ban.reason, max_ban_reason_bytes);
  const std::scoped_lock lock(state_->mutex);
  if (state_->bans.size() >= max_bans) {
    throw EnvironmentError(fmt::format("there are already {} bans, which is the limit", max_bans));
  }
  queue_ban_change(*state_, {ban, action});
  const Ban* standing = state_->bans.on_target(ban.target, unix_now(), ban.kind);
  return standing != nullptr ? *standing : ban;
}

bool ProfileService::unban(std::string_view target, BanKind kind) {
  const BanChange change{{.target = parse_ban_target(target), .kind = kind}, BanAction::lift};
  const std::scoped_lock lock(state_->mutex);
  const bool was_banned = state_->bans.on_target(change.ban.target, unix_now(), kind) != nullptr;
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

bool ProfileService::is_muted(std::string_view account) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->bans.on_target(account, unix_now(), BanKind::mute) != nullptr;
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

bool ProfileService::has_unwritten() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->has_unwritten();
}

bool ProfileService::close(std::chrono::milliseconds deadline) {
  std::unique_lock lock(state_->mutex);
  if (!worker_.joinable()) return !has_lost_;
  state_->lifecycle = StoreState::Lifecycle::closing;
  state_->changed.notify_all();
  const bool stopped = state_->changed.wait_for(
      lock, deadline, [&] { return state_->lifecycle == StoreState::Lifecycle::closed; });
  state_->lifecycle = StoreState::Lifecycle::closed;
  state_->changed.notify_all();
  const std::vector<Batch> batches = state_->unwritten_batches();
  lock.unlock();

  const std::string unwritten = describe_batches(batches);
  stopped ? worker_.join() : worker_.detach();
  try {
    state_->spool.close(batches);
    if (!batches.empty()) {
      log_->warn("the database did not answer in time: {} wait in {} for the next start", unwritten,
                 state_->spool.path());
    }
  } catch (const std::exception& error) {
    has_lost_ = true;
    log_->error("neither the database nor the spool took {}: {}", unwritten, error.what());
  }
  return !has_lost_;
}

}  // namespace tallyho::store
