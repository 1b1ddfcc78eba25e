// The rig for tests of the network.
#pragma once

#include <deque>
#include <functional>

#include "client-stub/library/client.hpp"
#include "client-stub/tools/netsim/relay.hpp"
#include "server/game/match.hpp"
#include "server/net/net_server.hpp"

namespace tallyho::test {

/// Lets everyone in, as their key.
class AdmitAll : public net::Accounts {
 public:
  std::variant<std::string, protocol::Goodbye> identify(const protocol::Hello& /*hello*/,
                                                        const crypto::PublicKey& key,
                                                        Address /*from*/,
                                                        const std::string* /*account*/) override {
    return crypto::to_hex(key);
  }
  bool needs_password() const override { return false; }
  void open(Slot /*slot*/, const std::string& /*account*/, const std::string& /*name*/) override {}
  void close(Slot /*slot*/) override {}
  std::optional<game::Progress> progress(Slot /*slot*/) const override {
    return xp ? std::optional(game::Progress{{*xp}}) : std::nullopt;
  }

  std::optional<int> xp = 0;  ///< empty while the store has not answered
};

struct RigOptions {
  std::string map = "farm";
  game::MatchSettings match;
  net::NetSettings net{.bind = "127.0.0.1", .port = 0};
  Tick first_tick = 0;
  Seconds first_second = 1000;
  std::optional<level::Level> level;  ///< in place of the map
  game::Ruleset ruleset;
};

/// A client, and the network between it and the server.
struct TestClient {
  std::unique_ptr<client::Relay> relay;
  std::unique_ptr<client::Client> client;
  /// By default it stands still.
  std::function<Input(const client::Client&)> drive = [](const client::Client&) { return Input{}; };
  bool frozen = false;
  Events events;

  const client::PredictionStats& prediction() const { return client->stats().prediction; }
  std::optional<protocol::Reason> ending() const;
  std::uint64_t corrections_for(Intervention cause) const {
    return prediction().corrections_by_cause[index_of(cause)];
  }
  int count(EventType type) const;
};

/// A server and its clients on real loopback sockets, under a clock that the test moves. A minute
/// of play takes a fraction of a second, and goes the same way however busy the machine is.
class Rig {
 public:
  explicit Rig(const RigOptions& options = {});

  /// Starts to connect, through a relay unless `options` has a way to the server already.
  TestClient& add(client::LinkConditions conditions = {}, client::ClientOptions options = {});
  /// Connects, and runs until the client plays.
  TestClient& join(client::LinkConditions conditions = {}, client::ClientOptions options = {});

  void run(Seconds time);
  bool run_until(const std::function<bool()>& done, Seconds limit = 10);
  /// The server alone, with the clock standing still.
  void run_tick();

  /// Clients are sent `package`, if one is given, in place of the map's own.
  void change_map(const std::string& map, net::SharedPackage package = nullptr);

  /// Until this, nothing on the present map is hidden from anybody.
  void bake_visibility();

  const game::Player& player(const TestClient& player) const {
    return *match.player(player.client->slot());
  }
  Address address() const { return {server_ip, server.address().port}; }
  std::uint64_t rejected(net::Rejection why) const {
    return server.stats().rejected[index_of(why)];
  }

  Seconds now;
  crypto::KeyPair key = crypto::KeyPair::generate();
  AdmitAll accounts;
  game::Match match;
  game::CommandQueue commands;
  net::NetServer server;
  /// All that there have been.
  std::vector<net::ConnectionEvent> connection_events;
  std::deque<TestClient> players;
  /// When set, clients share it; otherwise each downloads the level for itself.
  std::shared_ptr<client::LevelCache> levels;
  IpAddress server_ip = loopback_ip;  ///< where the next client connects
  bool server_frozen = false;
  std::function<void()> each_tick = [] {};

 private:
  void run_frame();

  std::int64_t frames_ = 0;
};

/// Presses every button at random, and runs about.
std::function<Input(const client::Client&)> masher(std::uint64_t seed, Buttons allowed);

constexpr Buttons movement_buttons =
    bit_of(Button::jump) | bit_of(Button::crouch) | bit_of(Button::fly);
constexpr client::LinkConditions bad_link{.latency_ms = 150, .jitter_ms = 30, .loss_percent = 5};
constexpr client::LinkConditions blackout{.loss_percent = 100};

client::ClientOptions on_team(Team team);
/// For a client that takes plain snapshots, and sends plain inputs.
client::ClientOptions unpacked(client::ClientOptions options = {});

}  // namespace tallyho::test
