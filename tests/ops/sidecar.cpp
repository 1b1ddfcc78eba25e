#include "tests/ops/sidecar.hpp"

#include <mutex>
#include <thread>

#include <gtest/gtest.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace tallyho::test {

struct Sidecar::Parts {
  using Handler = std::function<int(const nlohmann::json& body)>;

  nlohmann::json list() const {
    return {{"capacity", std::to_string(state.capacity)}, {"values", state.players}};
  }

  std::string watch_line() {
    const std::lock_guard lock(mutex);
    if (!next_state.empty()) state.state = std::exchange(next_state, "");
    const nlohmann::json meta{{"name", "tallyho-abcde"},
                              {"generation", "1"},
                              {"labels", state.labels},
                              {"annotations", state.annotations}};
    const nlohmann::json ports{{{"name", "metrics"}, {"port", 1}},
                               {{"name", "game"}, {"port", public_port}}};
    const nlohmann::json status{{"state", state.state},
                                {"ports", ports},
                                {"players", nullptr},
                                {"lists", {{"players", list()}}}};
    return nlohmann::json{{"result", {{"object_meta", meta}, {"status", status}}}}.dump() + "\n";
  }

  void watch(httplib::Response& response) {
    const auto provide = [this, last = std::string(), opened = breaks.load()](
                             std::size_t, httplib::DataSink& sink) mutable {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      const std::string line = breaks != opened ? "{\"error\":{\"code\":14}}\n" : watch_line();
      if (std::exchange(last, line) == line) return breaks == opened;
      // In two pieces, as nothing says that a chunk is a line.
      return sink.write(line.data(), 9) && sink.write(line.data() + 9, line.size() - 9);
    };
    response.set_chunked_content_provider("application/json", provide);
  }

  /// Every answer is the list, which only those about the list look at.
  httplib::Server::Handler route(Handler handler) {
    return [this, handler = std::move(handler)](const httplib::Request& request,
                                                httplib::Response& response) {
      const std::lock_guard lock(mutex);
      const auto body = nlohmann::json::parse(request.body, nullptr, false);
      EXPECT_TRUE(request.method == "GET" || body.is_object())
          << request.path << " " << request.body;
      const bool is_list = request.path.starts_with("/v1beta1");
      response.status = is_list && state.list_failures_left-- > 0 ? 503 : handler(body);
      response.set_content(is_list && response.status == 200 ? list().dump() : "{}",
                           "application/json");
    };
  }

  void add_state_routes() {
    const auto count = [this](int State::*calls, const char* next) {
      return route([this, calls, next](const nlohmann::json&) {
        ++(state.*calls);
        if (*next != 0) next_state = next;
        return 200;
      });
    };
    server.Post("/ready", count(&State::readies, "Ready"));
    server.Post("/health", count(&State::healths, ""));
    server.Post("/shutdown", count(&State::shutdowns, "Shutdown"));
    server.Get("/watch/gameserver", [this](const httplib::Request&, httplib::Response& response) {
      watch(response);
      const std::lock_guard lock(mutex);
      ++state.watches;
    });
  }

  void add_list_routes() {
    const std::string path = "/v1beta1/lists/players";
    server.Get(path, route([](const nlohmann::json&) { return 200; }));
    server.Patch(path, route([this](const nlohmann::json& body) {
                   if (body.contains("values")) body["values"].get_to(state.players);
                   if (body.contains("capacity"))
                     state.capacity = std::stoul(body["capacity"].get<std::string>());
                   state.players.resize(std::min(state.players.size(), state.capacity));
                   return 200;
                 }));
    server.Post(path + ":addValue", route([this](const nlohmann::json& body) {
                  const std::string value = body.at("value");
                  if (std::ranges::count(state.players, value) > 0 ||
                      state.players.size() == state.capacity)
                    return 500;
                  state.players.push_back(value);
                  return 200;
                }));
    server.Post(path + ":removeValue", route([this](const nlohmann::json& body) {
                  return std::erase(state.players, body.at("value").get<std::string>()) > 0 ? 200
                                                                                            : 500;
                }));
  }

  std::mutex mutex;
  State state;
  std::string next_state;
  std::atomic<int> breaks = 0;
  int port = 0;
  httplib::Server server;
  std::thread thread;
};

namespace {

/// The library builds static tables at its first request, under a guard that ThreadSanitizer cannot
/// see. So that request comes alone, to a server of its own.
void warm_up_library() {
  httplib::Server server;
  const int port = server.bind_to_any_port("127.0.0.1");
  const std::jthread thread([&server] { server.listen_after_bind(); });
  EXPECT_TRUE(httplib::Client("127.0.0.1", port).Get("/"));
  server.stop();
}

}  // namespace

Sidecar::Sidecar(std::uint16_t port, int list_failures) : parts_(std::make_unique<Parts>()) {
  httplib::Server& server = parts_->server;
  warm_up_library();
  parts_->state.list_failures_left = list_failures;
  parts_->add_state_routes();
  parts_->add_list_routes();
  server.set_error_handler([](const httplib::Request& request, const httplib::Response& response) {
    EXPECT_NE(response.status, 404) << request.method << " " << request.path;
  });
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  parts_->port = port == 0 ? server.bind_to_any_port("127.0.0.1") : port;
  EXPECT_TRUE(port == 0 || server.bind_to_port("127.0.0.1", port));
  parts_->thread = std::thread([&server] { server.listen_after_bind(); });
  eventually([&] { return server.is_running(); });
}

Sidecar::~Sidecar() {
  break_watches();
  parts_->server.stop();
  parts_->thread.join();
}

std::uint16_t Sidecar::port() const { return static_cast<std::uint16_t>(parts_->port); }

std::vector<std::string> Sidecar::environment() const {
  return {"AGONES_SDK_HTTP_PORT=" + std::to_string(port())};
}

Sidecar::State Sidecar::state() const {
  const std::lock_guard lock(parts_->mutex);
  return parts_->state;
}

void Sidecar::allocate(const Metadata& labels, const Metadata& annotations,
                       const std::vector<std::string>& seats) {
  EXPECT_TRUE(eventually([&] { return state().state == "Ready" || state().state == "Allocated"; }));
  const std::lock_guard lock(parts_->mutex);
  State& state = parts_->state;
  state.state = "Allocated";
  for (const auto& [name, value] : labels) state.labels[name] = value;
  for (const auto& [name, value] : annotations) state.annotations[name] = value;
  state.annotations["agones.dev/last-allocated"] += "0";
  state.players.insert(state.players.end(), seats.begin(), seats.end());
}

void Sidecar::break_watches() { ++parts_->breaks; }

}  // namespace tallyho::test
