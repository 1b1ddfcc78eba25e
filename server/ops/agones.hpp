// The Agones game server SDK, over its REST API.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <thread>

#include "server/net/net_server.hpp"
#include "server/ops/mailbox.hpp"
#include "shared/util/http/client.hpp"

namespace tallyho::ops {

/// Hears a line for the log.
using Notify = std::function<void(std::string_view)>;

/// The port of the Agones sidecar, if the environment names one. Throws InputError.
std::optional<std::uint16_t> agones_port();

/// What the server heeds of its GameServer resource.
struct GameServer {
  std::string name;
  bool is_allocated = false;
  std::map<std::string, std::string> labels;
  std::map<std::string, std::string> annotations;
  std::optional<std::uint16_t> port;  ///< the one named "game", or else the first
  std::vector<std::string> players;   ///< the values of that list
};

/// Talks to the sidecar, from threads of its own. It reports ready, healthy for as long as the tick
/// is, who is playing, and shut down when this object goes. It watches the GameServer.
class Agones {
 public:
  Agones(std::uint16_t port, Notify info, Notify warn);
  ~Agones();

  /// After each tick. Once `takes_players` has been false, the list of players has no room.
  void beat(const net::NetServer& net, bool takes_players = true);

  /// On the tick thread: the GameServer, if it has changed since the last call.
  std::optional<GameServer> take_change();

 private:
  struct Heartbeat {
    Nanoseconds at = 0;
    std::vector<std::string> accounts;
    bool takes_players = true;
  };

  void run(const std::stop_token& stop);
  void report();
  void update_list(const std::set<std::string>& accounts);
  void shut_down();
  std::optional<std::string> send(const char* method, const std::string& path,
                                  std::string body = "{}");
  void watch(const std::stop_token& stop);

  Address sidecar_;
  Notify info_;
  Notify warn_;
  Heartbeat heartbeat_;
  Latest<Heartbeat> shared_heartbeat_;
  Latest<GameServer> game_server_;
  std::atomic<bool> has_changed_ = false;
  http::LineStream stream_;
  std::atomic<bool> is_watching_ = true;

  // The reporting thread's own.
  bool ready_ = false;
  bool stalled_ = false;
  bool list_closed_ = false;
  std::set<std::string> listed_;  ///< of our players; the list may hold a matchmaker's seats too
  std::map<std::string, std::string> faults_;  ///< by path, so that each is logged once

  std::jthread reporter_;
  std::jthread watcher_;
};

}  // namespace tallyho::ops
