#include "tests/c_api/mock_server.hpp"

#include "protocol/codec/server/level_packer.hpp"
#include "protocol/transport/enet/server/socket.hpp"
#include "shared/util/error.hpp"
#include "tests/support/process.hpp"

namespace tallyho::c_api {
namespace {

using protocol::Channel;

/// Loopback delivers at once, so a few rounds with no sleep nearly always do.
bool soon(const std::function<bool()>& condition) {
  for (int round = 0; round < 1000; ++round) {
    if (condition()) return true;
  }
  return test::eventually(condition);
}

}  // namespace

Geometry flat_level() { return {.solids = {{{{-4096, -4096, -16}, {4096, 4096, 0}}}}}; }

MockServer::MockServer()
    : host_(protocol::open_server_host({loopback_ip}), 1 << 24,
            [this](Address, ByteView) {
              // ENet drops a peer's data until its connect event is taken, and resends it slowly.
              if (!link_) take_events();
              return true;
            }),
      game_(to_string(host_.address())) {
  if (!soon([&] { return frame() == TALLYHO_NONE && link_ && link_->established(); })) {
    throw EnvironmentError("the game did not connect");
  }
}

void MockServer::send(const protocol::ServerMessage& message) {
  send_bytes(Channel::control, protocol::encode_server_message(message));
}

void MockServer::send_snapshot(const std::vector<Entity>& entities,
                               const std::vector<EntityId>& removed,
                               const std::vector<protocol::ActuatorUpdate>& actuators) {
  ++header.tick;
  ++header.sequence;
  protocol::SnapshotWriter writer;
  writer.begin(header, protocol::max_datagram_bytes);
  for (const protocol::ActuatorUpdate& update : actuators) writer.add_actuator(update);
  for (const Entity& entity : entities) {
    writer.add_entity(entity.id, protocol::pack(entity.pose), entity.status);
  }
  for (const EntityId id : removed) writer.add_removal(id);
  send_bytes(Channel::state, writer.finish());
}

void MockServer::send_bytes(Channel channel, ByteView bytes) {
  link_->send(channel, bytes);
  host_.flush();
}

void MockServer::send_commands(ByteView commands) {
  const ENetPeer& peer = host_.peers().front();
  const int id = peer.outgoingPeerID | peer.outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
  Bytes datagram(2 + commands.size());
  datagram[0] = static_cast<std::uint8_t>(id >> 8);
  datagram[1] = static_cast<std::uint8_t>(id);
  std::ranges::copy(commands, datagram.begin() + 2);
  host_.send_raw(peer_->address(), datagram);
}

bool MockServer::send_level(ByteView package) {
  level_taken_ = false;
  send(protocol::LevelOffer{++header.epoch, "mock", crypto::sha256(package), package.size()});
  while (!package.empty()) {
    const ByteView chunk = package.first(std::min(package.size(), protocol::max_chunk_bytes));
    send(protocol::LevelChunk{header.epoch, {chunk.begin(), chunk.end()}});
    package = package.subspan(chunk.size());
  }
  soon([&] { return frame() == TALLYHO_ENDED || level_taken_; });
  return level_taken_;
}

bool MockServer::start_play(const Geometry& level, const protocol::Welcome& welcome) {
  send(welcome);
  if (!send_level(protocol::pack_level(level))) return false;
  send_snapshot();
  soon([&] { return frame() != TALLYHO_NONE; });
  return game_.state == TALLYHO_OK;
}

tallyho_result MockServer::frame(Seconds length) {
  game_.frame(now_ += length);
  if (deaf) return game_.state;
  host_.receive(now_, 4096);
  take_events();
  host_.flush();
  return game_.state;
}

void MockServer::take_events() {
  while (const auto event = host_.next_event()) {
    if (event->type == ENET_EVENT_TYPE_RECEIVE) on_packet(*event);
    if (event->type != ENET_EVENT_TYPE_CONNECT) continue;
    peer_.emplace(host_, *event->peer).configure();
    event->peer->windowSize = ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE;  // so that it can flood
    link_.emplace(*peer_, crypto::Role::responder, crypto::KeyPair::generate());
  }
}

void MockServer::on_packet(const protocol::HostEvent& event) {
  Bytes buffer;
  const protocol::ReceiveResult received = link_->receive(event.channel, event.bytes(), buffer);
  if (received.kind != protocol::ReceiveResult::Kind::message) return;
  if (event.channel != Channel::state) {
    const auto message = protocol::decode_client_message(received.message);
    if (message && std::holds_alternative<protocol::LevelReady>(*message)) level_taken_ = true;
    return;
  }
  protocol::InputPacket packet;
  if (!protocol::decode_inputs(received.message, packet)) throw InputError("malformed inputs");
  for (const protocol::TimedInput& timed : packet.inputs) {
    if (packet.first++ == inputs.size() + 1) inputs.push_back(timed.input);
  }
}

}  // namespace tallyho::c_api
