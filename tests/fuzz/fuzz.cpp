// A libFuzzer target for each parser of ours. $FUZZ_TARGET picks one; ./dev fuzz runs them all.
#include <cstdlib>
#include <map>

#include "client-stub/library/entity_tracks.hpp"
#include "client-stub/library/level_mesh.hpp"
#include "client-stub/library/server_query.hpp"
#include "protocol/codec/server/level_packer.hpp"
#include "protocol/codec/snapshot.hpp"
#include "protocol/crypto/primitives.hpp"
#include "protocol/token/token.hpp"
#include "protocol/transport/enet/connect_reply.hpp"
#include "protocol/transport/enet/framing.hpp"
#include "protocol/transport/websocket/tcp/framing.hpp"
#include "server/level/load.hpp"
#include "server/net/gateway/server_queries.hpp"
#include "server/net/replication/acks.hpp"
#include "server/net/sessions/input_buffer.hpp"
#include "server/record/format/blocks.hpp"
#include "server/record/summary.hpp"
#include "server/web/web_routes.hpp"
#include "shared/input_script/input_script.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void fuzz_datagram(ByteView bytes) {
  std::array<ENetChannel, protocol::channel_count> channels{};
  std::array<ENetPeer, 2> peers{};
  peers[0].state = ENET_PEER_STATE_CONNECTED;
  peers[0].channels = channels.data();
  peers[0].channelCount = channels.size();
  const auto result = protocol::inspect_datagram({}, bytes, peers);
  if (const auto* known = std::get_if<protocol::PeerDatagram>(&result)) require(known->peer == 0);
  if (std::holds_alternative<protocol::ConnectDatagram>(result))
    require(bytes.size() > sizeof(protocol::ConnectReplyBytes));
  protocol::decode_connect_reply(bytes);
  client::decode_server_info(bytes);
  // The answer to a query with no challenge is nine bytes long.
  if (protocol::is_connectionless(bytes) && net::ServerQueries::parse(bytes))
    require(bytes.size() >= 9);
}

/// However a stream is cut, the same messages must come of it, and each must survive a round trip.
void fuzz_websocket(ByteView bytes) {
  using Framing = protocol::WebSocketFraming;
  constexpr std::size_t limit = 200;
  const auto read_all = [](Framing& framing, ByteView stream, std::size_t step) {
    std::vector<Bytes> messages;
    for (; !stream.empty(); stream = stream.subspan(std::min(step, stream.size()))) {
      framing.read(stream.first(std::min(step, stream.size())));
      while (const auto one = framing.next_message())
        messages.emplace_back(one->begin(), one->end());
    }
    return messages;
  };
  for (const auto role : {Framing::Role::server, Framing::Role::client}) {
    Framing whole(role, limit);
    Framing cut(role, limit);
    const std::vector<Bytes> messages = read_all(whole, bytes, bytes.size());
    require(messages == read_all(cut, bytes, 1 + bytes.size() % 7));
    // wslay checks the text of a close frame from the third byte of each piece, not of the frame.
    // The stream ends there either way.
    constexpr std::uint8_t close_frame = 0x88;
    require((whole.closed() == cut.closed() && whole.fault() == cut.fault()) ||
            std::ranges::count(bytes, close_frame) > 0);
    require(whole.output().size() <= 3 * bytes.size() + 8);

    Framing sender(Framing::Role::client, limit);
    Framing receiver(Framing::Role::server, limit);
    for (const Bytes& message : messages) sender.send(message);
    require(read_all(receiver, sender.output(), 64) == messages);
  }
  web::client_address({}, as_text(bytes), std::array{IpRange::around(any_ip, v4_prefix)});
}

void fuzz_client_message(ByteView bytes) {
  if (const auto message = protocol::decode_client_message(bytes)) {
    require(protocol::decode_client_message(protocol::encode_client_message(*message)).has_value());
  }
  protocol::InputPacket packet;
  if (!protocol::decode_inputs(bytes, packet) && !protocol::decode_packed_inputs(bytes, 1, packet))
    return;
  net::InputBuffer buffer(64);
  buffer.receive(packet);
  buffer.begin_tick();
  buffer.take();
  require(!buffer.take());
  net::SnapshotLog log;
  log.begin_next();
  log.acknowledge(packet.acks);
}

/// Twice, so that the second time it may find its baselines.
void show_packed_snapshot(ByteView bytes) {
  protocol::Snapshot snapshot;
  if (!protocol::decode_packed_snapshot(bytes, {}, snapshot)) return;
  client::EntityTracks tracks({{64, 800}, 3});
  for (const Tick tick : {100, 106}) tracks.apply(snapshot, tick);
  for (const client::Track& track : tracks.all())
    require(is_finite(track.at(104.5).pose.position) && is_finite(track.velocity_at(104.5)));
}

void fuzz_server_message(ByteView bytes) {
  show_packed_snapshot(bytes);
  if (const auto message = protocol::decode_server_message(bytes)) {
    require(protocol::decode_server_message(protocol::encode_server_message(*message)).has_value());
  }
  // What a client accepts, it must also be able to play on.
  protocol::Snapshot snapshot;
  const bool has_state = protocol::decode_snapshot(bytes, snapshot);
  auto level = protocol::decode_level(bytes);
  if (!has_state && !level) return;
  const World world(level ? level->geometry : Geometry{});
  if (level) client::build_level_mesh(world, level->surfaces);
  PlayerState state = has_state ? snapshot.own : PlayerState{};
  const SimSettings settings;
  BrushCache solids(world);
  Movers movers(world, settings.tick_rate);
  Tick tick = 0;
  for (const Buttons buttons : std::array<Buttons, 3>{0, 0xFFFF, 0}) {
    const Input input{.forward = full_axis, .buttons = buttons};
    state = step_among_movers(state, input, settings, solids, movers, ++tick).state;
    require(is_finite(state.position) && is_finite(state.velocity));
  }
}

/// The two lines are signed as a token's header and claims, or no mutation would get past that.
void fuzz_token(ByteView bytes) {
  const crypto::Secret key;
  static const token::TokenPolicy policy{{{"k", crypto::signing_public_key(key)}}};
  token::verify_token(as_text(bytes), policy, {}, 1000);
  const std::string_view text = as_text(bytes);
  const std::size_t cut = std::min(text.find('\n'), text.size());
  std::string signed_part =
      crypto::to_base64url(bytes.first(cut)) + "." + crypto::to_base64url(bytes.subspan(cut));
  token::verify_token(
      signed_part + "." + crypto::to_base64url(crypto::sign(key, as_bytes(signed_part))), policy,
      {}, 1000);
}

void fuzz_level(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  const char* name = text.starts_with("IBSP")                      ? "a.bsp"
                     : text.starts_with("glTF")                    ? "a.glb"
                     : text.find("\"asset\"") != std::string::npos ? "a.gltf"
                                                                   : "a.map";
  const level::Level level = level::parse_level(text, name);
  require(
      protocol::decode_level(protocol::encode_level(level.geometry, &level.surfaces)).has_value());
}

void fuzz_input_file(ByteView bytes) {
  require(parse_input_script(decode_text(as_text(bytes)), "a.csv").size() <= max_script_ticks);
}

/// What is not a whole file goes in as the records of a block, or no mutation would get past the
/// checksum.
void fuzz_recording(ByteView bytes) {
  if (as_text(bytes).starts_with(record::signature.substr(0, 4))) {
    record::summarise(bytes, {}, "ada");
    return;
  }
  Bytes file = record::file_header();
  const Bytes block = record::pack_block(bytes);
  file.insert(file.end(), block.begin(), block.end());
  // Version 1 starts with the kind of its first record, which is 0. Version 2 starts with a size.
  if (!bytes.empty() && bytes[0] == 0) file[record::signature.size()] = 1;
  record::summarise(file, {}, "ada");
}

using Target = void (*)(ByteView);

Target chosen_target() {
  const std::map<std::string_view, Target> targets{{"datagram", fuzz_datagram},
                                                   {"client_message", fuzz_client_message},
                                                   {"server_message", fuzz_server_message},
                                                   {"token", fuzz_token},
                                                   {"level", fuzz_level},
                                                   {"input_file", fuzz_input_file},
                                                   {"recording", fuzz_recording},
                                                   {"websocket", fuzz_websocket}};
  const char* name = std::getenv("FUZZ_TARGET");
  return targets.at(name != nullptr ? name : "");
}

}  // namespace
}  // namespace tallyho

extern "C" __attribute__((visibility("default"))) int LLVMFuzzerTestOneInput(
    const std::uint8_t* data, std::size_t size) {
  static const tallyho::Target target = tallyho::chosen_target();
  try {
    target({data, size});
  } catch (const tallyho::InputError&) {
    // The right answer to a bad file.
  }
  return 0;
}
