#include "server/ops/agones.hpp"

#include <condition_variable>
#include <cstdlib>

#include <fmt/core.h>

#include "server/ops/json_api.hpp"
#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"

namespace tallyho::ops {
namespace {

constexpr const char* port_variable = "AGONES_SDK_HTTP_PORT";
constexpr Seconds heartbeat_period = 0.25;
/// Half of the 2 s that Agones asks for between signs of health, so one may fail.
constexpr std::chrono::seconds report_period{1};

// Short, since the server has under 2 s to exit.
constexpr Seconds sidecar_timeout = 0.5;
constexpr int shutdown_attempts = 3;
constexpr std::chrono::milliseconds shutdown_pause{100};

}  // namespace

std::optional<std::uint16_t> agones_port() {
  const char* text = std::getenv(port_variable);
  if (text == nullptr || *text == '\0') return std::nullopt;
  const auto port = parse_integer(text);
  if (!port || *port < 1 || *port > 65535) {
    throw InputError(port_variable, 0, quote(text) + " is not a port from 1 to 65535");
  }
  return static_cast<std::uint16_t>(*port);
}

Agones::Agones(std::uint16_t port, Notify info, Notify warn)
    : sidecar_{loopback_ip, port},
      info_(std::move(info)),
      warn_(std::move(warn)),
      heartbeat_{clock_now()} {
  shared_heartbeat_.offer(heartbeat_);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Agones::beat(const net::NetServer& net) {
  const Nanoseconds now = clock_now();
  if (to_seconds(now - heartbeat_.at) < heartbeat_period) return;
  heartbeat_.at = now;
  heartbeat_.accounts.resize(net.session_count());
  auto account = heartbeat_.accounts.begin();
  net.for_each_session([&](const net::SessionInfo& session) { *account++ = session.account; });
  shared_heartbeat_.offer(heartbeat_);
}

void Agones::run(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  while (!stop.stop_requested()) {
    report();
    alarm.wait_for(lock, stop, report_period, [] { return false; });
  }
  shut_down();
}

/// What fails is tried again next time, since the sidecar may start after the server.
void Agones::report() {
  const Heartbeat heartbeat = shared_heartbeat_.get();
  const bool was_stalled = std::exchange(stalled_, has_stalled(heartbeat.at));
  if (stalled_ && !was_stalled) warn_("Agones: the tick has stalled, so no health is reported");
  if (stalled_) return;
  if (!ready_ && send("POST", "/ready")) {
    ready_ = true;
    info_("Agones: ready");
  }
  if (!send("POST", "/health") || !ready_ || heartbeat.accounts == listed_) return;
  // Replacing the list can be repeated safely; adding to it and removing from it cannot.
  if (send("PATCH", "/v1beta1/lists/players", agones_list_json(heartbeat.accounts))) {
    listed_ = heartbeat.accounts;
  }
}

void Agones::shut_down() {
  for (int attempt = 0; attempt < shutdown_attempts; ++attempt) {
    if (send("POST", "/shutdown")) return info_("Agones: shut down");
    std::this_thread::sleep_for(shutdown_pause);
  }
}

bool Agones::send(const char* method, const std::string& path, std::string body) {
  std::string fault;
  try {
    const auto response = http::call(sidecar_, {method, path, std::move(body)}, sidecar_timeout);
    if (response.status != http::ok) {
      fault = fmt::format("{} got {} {}", path, response.status, quote(response.body));
    }
  } catch (const EnvironmentError& error) {
    fault = error.what();
  }
  if (std::exchange(faults_[path], fault) != fault && !fault.empty()) warn_("Agones: " + fault);
  return fault.empty();
}

}  // namespace tallyho::ops
