#include "server/ops/result_sender.hpp"

#include <fmt/core.h>

#include "server/ops/json_api.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/rate_limit.hpp"

namespace tallyho::ops {
namespace {

constexpr Seconds backend_timeout = 10;
constexpr std::chrono::milliseconds first_pause{500};
constexpr int max_pause_doublings = 4;
constexpr Rate complaint_rate{1.0 / 60, 1};
constexpr std::size_t max_result_bytes = 4 * mebibyte;

}  // namespace

ResultSender::ResultSender(const std::string& spool_folder, Notify info, Notify warn)
    : folder_(spool_folder, "result-"), info_(std::move(info)), warn_(std::move(warn)) {}

ResultSender::~ResultSender() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (spooler_.joinable()) spooler_.join();
  if (sender_.joinable()) sender_.join();
}

void ResultSender::configure(const ResultSettings& settings) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(settings_, settings) == settings || settings.url.empty()) return;
  if (settings.secret.empty()) warn_("results are not signed, as results.secret is empty");
  failures_in_a_row_ = 0;
  changed_.notify_all();
  if (!spooler_.joinable()) spooler_ = std::thread([this] { run_spooler(); });
  if (!sender_.joinable()) sender_ = std::thread([this] { run_sender(); });
}

void ResultSender::add(MatchResult result) {
  const std::scoped_lock lock(mutex_);
  if (settings_.url.empty()) return;
  if (fresh_.size() == max_waiting) {
    ++counts_.dropped;
    return;
  }
  fresh_.push_back(std::move(result));
  changed_.notify_all();
}

ResultCounts ResultSender::counts() const {
  const std::scoped_lock lock(mutex_);
  return {fresh_.size() + waiting_.size(), counts_.sent, counts_.dropped};
}

bool ResultSender::close(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return fresh_.empty(); });
  changed_.wait_until(lock, deadline,
                      [this] { return waiting_.empty() || failures_in_a_row_ > 0; });
  stopping_ = true;
  const auto lost = std::ranges::count(waiting_, false, &Waiting::is_spooled);
  if (lost > 0) warn_(fmt::format("neither the backend nor the spool took {} results", lost));
  if (std::ssize(waiting_) > lost)
    info_(fmt::format("{} results wait in the spool for the next start",
                      std::ssize(waiting_) - lost));
  return lost == 0;
}

void ResultSender::run_spooler() {
  load_spool();
  std::unique_lock lock(mutex_);
  has_loaded_ = true;
  changed_.notify_all();
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || !fresh_.empty(); });
    if (fresh_.empty()) return;
    const MatchResult& result = fresh_.front();
    lock.unlock();
    enqueue(spool(result));
    lock.lock();
    fresh_.pop_front();
    changed_.notify_all();
  }
}

void ResultSender::load_spool() {
  for (const std::string& id : folder_.ids()) {
    auto body = try_read_file(folder_.path_of(id), max_result_bytes);
    body ? enqueue({id, std::move(*body), true}) : warn_(body.error().message);
  }
}

ResultSender::Waiting ResultSender::spool(const MatchResult& result) const {
  Waiting waiting{result.id, match_result_json(result)};
  try {
    folder_.put(waiting.id, waiting.body);
    waiting.is_spooled = true;
  } catch (const std::exception& error) {
    warn_(fmt::format("the result {} waits only in memory: {}", result.id, error.what()));
  }
  return waiting;
}

void ResultSender::enqueue(Waiting result) {
  std::unique_lock lock(mutex_);
  waiting_.push_back(std::make_shared<Waiting>(std::move(result)));
  std::size_t bytes = 0;
  for (const SharedWaiting& one : waiting_) bytes += one->body.size();
  std::vector<std::string> dropped;
  for (; waiting_.size() > max_waiting || bytes > max_waiting_bytes; waiting_.pop_front()) {
    bytes -= waiting_.front()->body.size();
    dropped.push_back(waiting_.front()->id);
  }
  counts_.dropped += dropped.size();
  lock.unlock();
  changed_.notify_all();
  for (const std::string& id : dropped) {
    folder_.remove(id);
    warn_(fmt::format("the result {} is dropped, as too many are waiting", id));
  }
}

void ResultSender::run_sender() {
  RateLimit complaints;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] {
      return stopping_ || (has_loaded_ && !waiting_.empty() && !settings_.url.empty());
    });
    if (stopping_) return;
    const SharedWaiting result = waiting_.front();
    const ResultSettings settings = settings_;
    lock.unlock();
    const std::optional<std::string> fault = post(*result, settings);
    if (!fault) {
      folder_.remove(result->id);
      info_(fmt::format("the backend has the result {}", result->id));
    } else if (complaints.allow(clock_seconds(), complaint_rate)) {
      warn_(fmt::format("the result {} will be sent again: {}", result->id, *fault));
    }
    lock.lock();
    // To the back, so that one which the backend never takes holds up no other.
    if (std::erase(waiting_, result) > 0 && fault) waiting_.push_back(result);
    counts_.sent += fault ? 0 : 1;
    failures_in_a_row_ = fault ? failures_in_a_row_ + 1 : 0;
    changed_.notify_all();
    const int doublings = std::clamp(failures_in_a_row_ - 1, 0, max_pause_doublings);
    changed_.wait_for(lock, first_pause * (1 << doublings),
                      [this] { return stopping_ || failures_in_a_row_ == 0; });
  }
}

std::optional<std::string> ResultSender::post(const Waiting& result,
                                              const ResultSettings& settings) {
  try {
    const http::Url url = or_throw(http::parse_url(settings.url));
    http::Request request{"POST", url.path, result.body, "", {{"Idempotency-Key", result.id}}};
    if (!settings.secret.empty()) {
      const auto digest = crypto::hmac_sha256(as_bytes(settings.secret), as_bytes(result.body));
      request.headers["Tallyho-Signature"] = "sha256=" + crypto::to_hex(digest);
    }
    const int status = http::call_for_status(url.origin, request, backend_timeout);
    if (status / 100 == 2) return std::nullopt;
    return fmt::format("{} answered {}", url.origin, status);
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace tallyho::ops
