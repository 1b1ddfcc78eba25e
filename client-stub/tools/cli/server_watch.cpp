#include "client-stub/tools/cli/server_watch.hpp"

#include <utility>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"
#include "shared/util/io/clock.hpp"

namespace tallyho::client {
namespace {

constexpr std::chrono::seconds reading_period{1};
constexpr Seconds reading_timeout = 5;

}  // namespace

ServerWatch::ServerWatch(Address http)
    : http_(http),
      started_(clock_seconds()),
      latest_(read()),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

ServerReading ServerWatch::read() const {
  const http::Response response = http::call(http_, {"GET", "/metrics"}, reading_timeout);
  try {
    if (response.status != 200) throw EnvironmentError(fmt::format("status {}", response.status));
    return parse_reading(response.body, clock_seconds() - started_);
  } catch (const EnvironmentError& error) {
    throw EnvironmentError(fmt::format("http://{}/metrics: {}", to_string(http_), error.what()));
  }
}

void ServerWatch::watch(const std::stop_token& stop) {
  bool measuring = false;
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, stop, reading_period, [&] { return measuring_ != measuring; });
    measuring = measuring_;
    last = stop.stop_requested();
    lock.unlock();
    try {
      advance_to(read());
      if (measuring && !first_measured_) first_measured_ = latest_;
    } catch (const EnvironmentError& error) {
      trouble_ = error.what();
    }
  }
}

void ServerWatch::advance_to(const ServerReading& reading) {
  if (reading.ticks < latest_.ticks) {
    trouble_ = "the server was restarted";
    first_measured_.reset();
  }
  const auto interval = interval_between(std::exchange(latest_, reading), reading);
  const std::scoped_lock lock(mutex_);
  if (interval) stretches_.push_back(*interval);
}

void ServerWatch::start_measuring() {
  const std::scoped_lock lock(mutex_);
  measuring_ = true;
  wake_.notify_one();
}

std::vector<report::ServerInterval> ServerWatch::take_stretches() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(stretches_, {});
}

std::optional<report::ServerInterval> ServerWatch::finish() {
  thread_.request_stop();
  thread_.join();
  return first_measured_ ? interval_between(*first_measured_, latest_) : std::nullopt;
}

}  // namespace tallyho::client
