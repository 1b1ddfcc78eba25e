#include <messages_generated.h>

#include "protocol/codec/game_message.hpp"
#include "protocol/codec/messages.hpp"
#include "protocol/codec/wire_types.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::protocol {
namespace {

flatbuffers::Offset<wire::Hello> write(Builder& out, const Hello& hello) {
  const auto name = out.CreateString(hello.name);
  const auto password = out.CreateString(hello.password);
  const auto token = out.CreateString(hello.token);
  const auto class_name = write_unless_empty(out, hello.class_name);
  flatbuffers::Optional<wire::Team> team;
  if (hello.team) team = to_wire(*hello.team);
  return wire::CreateHello(out, static_cast<std::uint16_t>(hello.protocol_version),
                           static_cast<std::uint16_t>(hello.simulation_version), name, team,
                           to_wire(hello.player_class), password, token,
                           static_cast<wire::Capability>(hello.capabilities.bits), class_name);
}

flatbuffers::Offset<wire::LevelRequest> write(Builder& out, LevelRequest request) {
  return wire::CreateLevelRequest(out, request.epoch);
}

flatbuffers::Offset<wire::LevelReady> write(Builder& out, LevelReady ready) {
  return wire::CreateLevelReady(out, ready.epoch);
}

flatbuffers::Offset<wire::Choice> write(Builder& out, Choice choice) {
  return wire::CreateChoice(out, to_wire(choice.team), to_wire(choice.player_class));
}

flatbuffers::Offset<wire::Chat> write(Builder& out, const Chat& chat) {
  return wire::CreateChat(out, out.CreateString(chat.text), chat.team_only);
}

flatbuffers::Offset<wire::Follow> write(Builder& out, Follow follow) {
  return wire::CreateFollow(out, follow.player);
}

template <typename Body>
Bytes finish_client_message(Builder& out, flatbuffers::Offset<Body> body) {
  return finish(
      out, wire::CreateClientMessage(out, wire::ClientBodyTraits<Body>::enum_value, body.Union()));
}

Hello read(Checker& check, const wire::Hello& from) {
  Hello hello{from.protocol_version(), from.simulation_version()};
  // Another version's limits may be above ours, and it should hear that it is outdated.
  if (hello.protocol_version != protocol_version) return hello;
  hello.name = Checker::line(from.name(), max_name_bytes);
  if (from.team()) hello.team = static_cast<Team>(*from.team());
  hello.player_class = static_cast<PlayerClass>(from.player_class());
  hello.password = check.exact(from.password(), max_password_bytes);
  hello.token = check.exact(from.token(), max_token_bytes);
  hello.capabilities = {static_cast<std::uint32_t>(from.capabilities())};
  hello.class_name = Checker::line(from.class_name(), max_name_bytes);
  return hello;
}

ClientMessage read(Checker& check, const wire::ClientMessage& from) {
  check.require(from.body() != nullptr);
  if (const auto* hello = from.body_as_Hello()) return read(check, *hello);
  if (const auto* request = from.body_as_LevelRequest()) return LevelRequest{request->epoch()};
  if (const auto* ready = from.body_as_LevelReady()) return LevelReady{ready->epoch()};
  if (const auto* choice = from.body_as_Choice()) {
    return Choice{static_cast<Team>(choice->team()),
                  static_cast<PlayerClass>(choice->player_class())};
  }
  if (const auto* chat = from.body_as_Chat()) {
    return Chat{Checker::line(chat->text(), max_chat_bytes), chat->team_only()};
  }
  if (const auto* message = from.body_as_GameMessage())
    return read_game_message<ClientMessage>(*message);
  if (const auto* follow = from.body_as_Follow()) return Follow{follow->slot()};
  return Ignored{};
}

}  // namespace

Bytes encode_client_message(const ClientMessage& message) {
  Builder out;
  return std::visit(
      Overloaded{[&](Ignored) { return finish_client_message(out, wire::CreateGameMessage(out)); },
                 [&](const auto& body) { return finish_client_message(out, write(out, body)); }},
      message);
}

std::optional<ClientMessage> decode_client_message(ByteView bytes) {
  const auto* root = verified_root<wire::ClientMessage>(bytes);
  if (root == nullptr) return std::nullopt;
  Checker check;
  return check.result(read(check, *root));
}

}  // namespace tallyho::protocol
