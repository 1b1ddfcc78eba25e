#include "server/store/profile_service.hpp"

#include <spdlog/logger.h>

#include "server/store/store_worker.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

/// The caller holds the mutex.
void queue_ban_change(Books& books, const BanChange& change) {
  if (books.ban_changes.size() >= max_unwritten_ban_changes) {
    throw EnvironmentError(fmt::format(
        "{} changes to the bans are already waiting for the database", max_unwritten_ban_changes));
  }
  change.apply_to(books.bans);
  books.ban_changes.push_back(change);
  ++books.bans_version;
  books.changed.notify_all();
}

}  // namespace

ProfileService::ProfileService(const std::string& location, std::shared_ptr<spdlog::logger> log)
    : ProfileService(Database(location, Access::serve), std::move(log)) {}

ProfileService::ProfileService(Database database, std::shared_ptr<spdlog::logger> log)
    : books_(std::make_shared<Books>()), log_(std::move(log)) {
  log_->info("profiles are kept in {}", database.name());
  auto clerk = std::make_unique<Clerk>(std::move(database), books_, log_);
  clerk_ = std::thread([clerk = std::move(clerk), books = books_]() mutable {
    clerk->run();
    clerk.reset();  // Closing the database can hang too.
    const std::scoped_lock lock(books->mutex);
    books->stage = Books::Stage::closed;
    books->changed.notify_all();
  });
}

void ProfileService::request(std::string_view account) {
  const std::scoped_lock lock(books_->mutex);
  books_->ledger.request(account, std::chrono::steady_clock::now());
  books_->changed.notify_all();
}

void ProfileService::collect(std::vector<Answer>& answers) {
  const std::scoped_lock lock(books_->mutex);
  books_->ledger.collect(std::chrono::steady_clock::now(), books_->health.reachable, answers);
}

void ProfileService::credit(std::string_view account, std::string_view name,
                            const Totals& amounts) {
  const std::scoped_lock lock(books_->mutex);
  if (!books_->has_unwritten()) books_->changed.notify_all();
  if (!books_->ledger.credit(account, name, amounts, std::chrono::steady_clock::now())) {
    ++books_->health.credits_dropped;
  }
}

Ban ProfileService::ban(Ban ban) {
  ban.target = parse_ban_target(ban.target);
  ban.reason = plain_line(ban.reason, max_ban_reason_bytes);
  const std::scoped_lock lock(books_->mutex);
  if (books_->bans.size() >= max_bans) {
    throw EnvironmentError(fmt::format("there are already {} bans, which is the limit", max_bans));
  }
  queue_ban_change(*books_, {ban.target, ban});
  return ban;
}

bool ProfileService::unban(std::string_view target) {
  const BanChange change{parse_ban_target(target)};
  const std::scoped_lock lock(books_->mutex);
  const bool was_banned = books_->bans.on_target(change.target, unix_now()) != nullptr;
  // Sent either way: another server may have made the ban a moment ago.
  queue_ban_change(*books_, change);
  return was_banned;
}

std::vector<Ban> ProfileService::bans() const {
  const std::scoped_lock lock(books_->mutex);
  return books_->bans.in_force(unix_now());
}

std::optional<Ban> ProfileService::find_ban(std::string_view account, std::uint32_t address) const {
  const UnixTime now = unix_now();
  const std::scoped_lock lock(books_->mutex);
  const Ban* ban = books_->bans.on_target(account, now);
  if (ban == nullptr) ban = books_->bans.on_address(address, now);
  return ban != nullptr ? std::optional(*ban) : std::nullopt;
}

std::uint64_t ProfileService::bans_version() const {
  const std::scoped_lock lock(books_->mutex);
  return books_->bans_version;
}

Health ProfileService::health() const {
  const std::scoped_lock lock(books_->mutex);
  Health health = books_->health;
  health.unwritten_accounts = books_->ledger.unwritten_accounts();
  if (const auto since = books_->ledger.oldest_unwritten()) {
    health.lag_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - *since).count();
  }
  return health;
}

bool ProfileService::close(std::chrono::milliseconds deadline) {
  std::unique_lock lock(books_->mutex);
  if (!clerk_.joinable()) return !books_->has_unwritten();
  books_->stage = Books::Stage::closing;
  books_->changed.notify_all();
  const bool stopped = books_->changed.wait_for(
      lock, deadline, [&] { return books_->stage == Books::Stage::closed; });
  books_->stage = Books::Stage::closed;
  books_->changed.notify_all();
  const std::size_t accounts = books_->ledger.unwritten_accounts();
  const std::size_t ban_changes = books_->ban_changes.size();
  lock.unlock();

  stopped ? clerk_.join() : clerk_.detach();
  if (accounts + ban_changes == 0) return true;
  log_->error(
      "the database did not answer in time: the latest XP of {} accounts and {} changes to the "
      "bans may be lost",
      accounts, ban_changes);
  return false;
}

}  // namespace tallyho::store
