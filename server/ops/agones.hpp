// The Agones game server SDK, over its REST API.
#pragma once

#include <functional>
#include <map>
#include <thread>

#include "server/net/net_server.hpp"
#include "server/ops/mailbox.hpp"

namespace tallyho::ops {

/// The port of the Agones sidecar, if the environment names one. Throws InputError.
std::optional<std::uint16_t> agones_port();

/// Keeps the Agones sidecar informed, from a thread of its own: ready, healthy for as long as the
/// tick is, who is playing, and shut down when this object goes.
class Agones {
 public:
  using Notify = std::function<void(std::string_view)>;

  Agones(std::uint16_t port, Notify info, Notify warn);

  /// After each tick.
  void beat(const net::NetServer& net);

 private:
  struct Heartbeat {
    Nanoseconds at = 0;
    std::vector<std::string> accounts;
  };

  void run(const std::stop_token& stop);
  void report();
  void shut_down();
  bool send(const char* method, const std::string& path, std::string body = "{}");

  Address sidecar_;
  Notify info_;
  Notify warn_;
  Heartbeat heartbeat_;
  Latest<Heartbeat> shared_heartbeat_;

  // The thread's own.
  bool ready_ = false;
  bool stalled_ = false;
  std::vector<std::string> listed_;
  std::map<std::string, std::string> faults_;  ///< by path, so that each is logged once

  std::jthread thread_;
};

}  // namespace tallyho::ops
