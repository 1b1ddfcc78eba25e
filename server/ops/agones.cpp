#include "server/ops/agones.hpp"

#include <condition_variable>
#include <cstdlib>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/ops/metrics.hpp"
#include "shared/util/error.hpp"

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

constexpr std::chrono::milliseconds watch_pause{250};
constexpr const char* list_path = "/v1beta1/lists/players";

void pause_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

/// The sidecar leaves out what is empty, or gives it as null.
template <typename Value>
Value member(const nlohmann::json& json, const char* path) {
  const nlohmann::json::json_pointer pointer(path);
  return json.contains(pointer) && !json[pointer].is_null() ? json[pointer].get<Value>() : Value{};
}

/// Throws one of the JSON library's exceptions for a line of any other shape.
GameServer parse_game_server(std::string_view line) {
  using Map = std::map<std::string, std::string>;
  const nlohmann::json json = nlohmann::json::parse(line).at("result");
  GameServer game_server{
      .name = member<std::string>(json, "/object_meta/name"),
      .is_allocated = member<std::string>(json, "/status/state") == "Allocated",
      .labels = member<Map>(json, "/object_meta/labels"),
      .annotations = member<Map>(json, "/object_meta/annotations"),
      .players = member<std::vector<std::string>>(json, "/status/lists/players/values")};
  for (const nlohmann::json& port : member<nlohmann::json>(json, "/status/ports")) {
    if (!game_server.port || member<std::string>(port, "/name") == "game")
      game_server.port = member<std::uint16_t>(port, "/port");
  }
  return game_server;
}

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
      heartbeat_{clock_now()},
      stream_(sidecar_, "/watch/gameserver", sidecar_timeout) {
  shared_heartbeat_.offer(heartbeat_);
  reporter_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Agones::~Agones() {
  reporter_.request_stop();
  watcher_.request_stop();
  // More than once, as the watcher may be just about to connect.
  for (; is_watching_; std::this_thread::sleep_for(std::chrono::milliseconds(5)))
    stream_.interrupt();
}

std::optional<GameServer> Agones::take_change() {
  return has_changed_.exchange(false) ? std::optional(game_server_.get()) : std::nullopt;
}

void Agones::watch(const std::stop_token& stop) {
  std::string last_fault;
  const auto note_fault = [&](const std::string& fault) {
    if (std::exchange(last_fault, fault) != fault && !stop.stop_requested())
      warn_("Agones: " + fault);
  };
  const auto on_line = [&](std::string_view line) {
    if (trim(line).empty()) return;
    try {
      game_server_.set(parse_game_server(line));
      has_changed_ = true;
    } catch (const nlohmann::json::exception&) {
      note_fault("the watch gave a line that is no GameServer");
    }
  };
  for (; !stop.stop_requested(); pause_for(watch_pause, stop)) {
    try {
      stream_.read(on_line);
    } catch (const EnvironmentError& error) {
      note_fault(error.what());
    }
  }
  is_watching_ = false;
}

void Agones::beat(const net::NetServer& net, bool takes_players) {
  const Nanoseconds now = clock_now();
  if (to_seconds(now - heartbeat_.at) < heartbeat_period) return;
  heartbeat_.at = now;
  heartbeat_.takes_players = takes_players;
  heartbeat_.accounts.resize(net.session_count());
  auto account = heartbeat_.accounts.begin();
  net.for_each_session([&](const net::SessionInfo& session) { *account++ = session.account; });
  shared_heartbeat_.offer(heartbeat_);
}

void Agones::run(const std::stop_token& stop) {
  for (; !stop.stop_requested(); pause_for(report_period, stop)) report();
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
  if (!send("POST", "/health") || !ready_ || list_closed_) return;
  if (heartbeat.takes_players)
    return update_list({heartbeat.accounts.begin(), heartbeat.accounts.end()});
  // An allocated server matches an allocation for as long as its list has room.
  list_closed_ = send("PATCH", list_path, R"({"capacity":"0"})").has_value();
}

/// Replacing the values would erase a matchmaker's seats. Adding one that is there or removing one
/// that is not is an error like any other, so the list is read first.
void Agones::update_list(const std::set<std::string>& accounts) {
  if (accounts == listed_) return;
  const auto answer = send("GET", list_path, "");
  if (!answer) return;
  const nlohmann::json list = nlohmann::json::parse(*answer, nullptr, false);
  const nlohmann::json values = list.contains("values") ? list["values"] : nlohmann::json();
  // The rest wait for the next report, so that a crowd does not hold up the sign of health.
  const Seconds deadline = clock_seconds() + sidecar_timeout;
  const auto make = [&](const std::string& account, bool present) {
    if ((std::find(values.begin(), values.end(), account) != values.end()) == present) return true;
    const std::string path = fmt::format("{}:{}", list_path, present ? "addValue" : "removeValue");
    return clock_seconds() < deadline &&
           send("POST", path, nlohmann::json{{"value", account}}.dump()).has_value();
  };
  std::erase_if(
      listed_, [&](const std::string& one) { return !accounts.contains(one) && make(one, false); });
  for (const std::string& account : accounts) {
    if (!listed_.contains(account) && make(account, true)) listed_.insert(account);
  }
}

void Agones::shut_down() {
  for (int attempt = 0; attempt < shutdown_attempts; ++attempt) {
    if (send("POST", "/shutdown")) return info_("Agones: shut down");
    std::this_thread::sleep_for(shutdown_pause);
  }
}

/// The answer's body, if it succeeds.
std::optional<std::string> Agones::send(const char* method, const std::string& path,
                                        std::string body) {
  std::string fault;
  http::Response response;
  try {
    response = http::call(sidecar_, {method, path, std::move(body)}, sidecar_timeout);
    if (response.status != http::ok) {
      fault = fmt::format("{} got {} {}", path, response.status, quote(response.body));
    }
  } catch (const EnvironmentError& error) {
    fault = error.what();
  }
  if (std::exchange(faults_[path], fault) != fault && !fault.empty()) warn_("Agones: " + fault);
  return fault.empty() ? std::optional(std::move(response.body)) : std::nullopt;
}

}  // namespace tallyho::ops
