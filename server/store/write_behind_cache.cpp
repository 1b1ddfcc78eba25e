#include "server/store/write_behind_cache.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tallyho::store {

bool WriteBehindCache::credit(std::string_view account, std::string_view name,
                              const Totals& amounts, Time now) {
  Entry* entry = touch(account);
  if (entry == nullptr) return false;
  if (!amounts.values.empty() && entry->unwritten.values.size() >= max_unwritten_values)
    return false;
  if (!name.empty()) entry->name = name;
  settle_values(entry->total += amounts);
  entry->unwritten += amounts;
  if (!std::exchange(entry->to_write, true)) {
    entry->credited_at = now;
    to_write_.push_back(entry);
  }
  return true;
}

void WriteBehindCache::request(std::string_view account, Time now) {
  Entry* entry = touch(account);
  if (entry == nullptr) {
    without_room_.push_back({std::string(account)});
    return;
  }
  if (!std::exchange(entry->to_read, true)) to_read_.push_back(entry);
  if (!std::exchange(entry->to_answer, true)) {
    entry->answer_by = now + answer_timeout;
    to_answer_.push_back(entry);
  }
}

void WriteBehindCache::collect(Time now, bool reachable, std::vector<Lookup>& answers) {
  answers = without_room_;
  without_room_.clear();
  for (Entry* entry : to_answer_) {
    if (entry->to_read && reachable && now < entry->answer_by) continue;
    answers.push_back({entry->account, entry->total, !entry->to_read});
    entry->to_answer = false;
  }
  std::erase_if(to_answer_, [](const Entry* entry) { return !entry->to_answer; });
}

std::vector<Profile> WriteBehindCache::begin_write() {
  assert(writing_.empty());
  const auto end = to_write_.begin() + std::min(to_write_.size(), max_batch_accounts);
  writing_.assign(to_write_.begin(), end);
  to_write_.erase(to_write_.begin(), end);
  if (!writing_.empty()) writing_since_ = writing_.front()->credited_at;

  std::vector<Profile> increments;
  increments.reserve(writing_.size());
  for (Entry* entry : writing_) {
    increments.push_back({entry->account, entry->name, std::exchange(entry->unwritten, {})});
    entry->to_write = false;
    entry->writing = true;
  }
  return increments;
}

void WriteBehindCache::finish_write() {
  for (Entry* entry : writing_) entry->writing = false;
  writing_.clear();
}

std::vector<Profile> WriteBehindCache::waiting() const {
  std::vector<Profile> increments;
  increments.reserve(to_write_.size());
  for (const Entry* entry : to_write_)
    increments.push_back({entry->account, entry->name, entry->unwritten});
  return increments;
}

std::vector<std::string> WriteBehindCache::begin_read() const {
  std::vector<std::string> accounts(std::min(to_read_.size(), max_batch_accounts));
  for (std::size_t i = 0; i < accounts.size(); ++i) accounts[i] = to_read_[i]->account;
  return accounts;
}

void WriteBehindCache::finish_read(std::size_t count, std::span<const Profile> stored) {
  assert(writing_.empty() && count <= to_read_.size());
  for (Entry* entry : std::span(to_read_).first(count)) entry->total = {};
  for (const Profile& profile : stored) by_account_.at(profile.account)->total = profile.totals;
  for (Entry* entry : std::span(to_read_).first(count)) {
    settle_values(entry->total += entry->unwritten);
    entry->to_read = false;
    if (!std::exchange(entry->to_answer, true)) to_answer_.push_back(entry);
  }
  to_read_.erase(to_read_.begin(), to_read_.begin() + count);
}

std::optional<WriteBehindCache::Time> WriteBehindCache::oldest_unwritten() const {
  if (!writing_.empty()) return writing_since_;
  if (!to_write_.empty()) return to_write_.front()->credited_at;
  return std::nullopt;
}

WriteBehindCache::Entry* WriteBehindCache::touch(std::string_view account) {
  if (const auto found = by_account_.find(account); found != by_account_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
    return &entries_.front();
  }
  evict_idle();
  if (entries_.size() >= max_waiting_accounts) return nullptr;
  entries_.push_front({std::string(account)});
  by_account_.emplace(entries_.front().account, entries_.begin());
  return &entries_.front();
}

/// Two for each one that comes, so that the cache shrinks after an outage without a long pause.
void WriteBehindCache::evict_idle() {
  for (int i = 0; i < 2 && entries_.size() >= remembered_accounts; ++i) {
    const Entry& oldest = entries_.back();
    if (oldest.to_write || oldest.writing || oldest.to_read || oldest.to_answer) return;
    by_account_.erase(oldest.account);
    entries_.pop_back();
  }
}

}  // namespace tallyho::store
