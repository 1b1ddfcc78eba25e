// The other end of a link, for tests of the client.
#pragma once

#include "protocol/codec/snapshot.hpp"
#include "protocol/transport/enet/peer.hpp"
#include "protocol/transport/link.hpp"
#include "shared/sim/collision/geometry.hpp"
#include "shared/util/ticks.hpp"
#include "tests/c_api/game.hpp"

namespace tallyho::c_api {

/// A floor whose top is at z = 0.
Geometry flat_level();

/// A server that says whatever a test wants, with a game on the other end of a real link. The
/// game's clock moves only when the test moves it.
class MockServer {
 public:
  /// Returns once the handshake is over.
  MockServer();

  void send(const protocol::ServerMessage& message);
  /// The next snapshot: `header`, with its tick and sequence moved on.
  void send_snapshot(const std::vector<Entity>& entities = {},
                     const std::vector<EntityId>& removed = {},
                     const std::vector<protocol::ActuatorUpdate>& actuators = {});
  void send_bytes(protocol::Channel channel, ByteView bytes);
  /// The same, but it waits for the next that is sent.
  void queue_bytes(protocol::Channel channel, ByteView bytes) { link_->send(channel, bytes); }
  /// ENet commands, under this connection's header.
  void send_commands(ByteView commands);

  /// Offers a package and sends all of it. Returns whether the game takes it.
  bool send_level(ByteView package);
  /// The welcome, the level and the first snapshot. Returns whether the game is then playing.
  bool start_play(const Geometry& level, const protocol::Welcome& welcome = {});

  /// One frame of the game, and the server's reading of what it sent.
  tallyho_result frame(Seconds length = 0);

  Game& game() { return game_; }

  protocol::SnapshotHeader header;
  /// Every input that has come, from number 1.
  std::vector<Input> inputs;
  /// When set, the server reads and acknowledges nothing.
  bool deaf = false;

 private:
  void take_events();
  void on_packet(const protocol::HostEvent& event);

  protocol::Host host_;
  std::optional<protocol::EnetPeer> peer_;
  std::optional<protocol::Link> link_;
  Game game_;
  Seconds now_ = 0;
  bool level_taken_ = false;
};

}  // namespace tallyho::c_api
