#include <messages_generated.h>

#include "protocol/codec/level_package.hpp"
#include "protocol/codec/messages.hpp"
#include "protocol/codec/wire_types.hpp"

namespace tallyho::protocol {
namespace {

constexpr std::size_t max_settings = 1024;
constexpr std::size_t max_coops = 256;

flatbuffers::Offset<wire::Goodbye> write(Builder& out, const Goodbye& goodbye) {
  return wire::CreateGoodbye(out, static_cast<wire::Reason>(goodbye.reason),
                             out.CreateString(goodbye.text));
}

flatbuffers::Offset<wire::Welcome> write(Builder& out, const Welcome& welcome) {
  const auto settings = write_tables(out, welcome.settings, [&](const auto& setting) {
    return wire::CreateSettingDirect(out, setting.first.c_str(), setting.second.c_str());
  });
  return wire::CreateWelcome(out, welcome.slot, out.CreateString(welcome.server_name), settings,
                             static_cast<std::uint16_t>(welcome.interpolation_ms));
}

flatbuffers::Offset<wire::LevelOffer> write(Builder& out, const LevelOffer& offer) {
  std::vector<wire::Coop> coops;
  for (const Coop& coop : offer.coops) {
    if (coops.size() < max_coops) coops.emplace_back(to_wire(coop.bounds), to_wire(coop.team));
  }
  const auto name = out.CreateString(offer.name);
  const auto hash = out.CreateVector(offer.hash.data(), offer.hash.size());
  return wire::CreateLevelOffer(out, offer.epoch, name, hash,
                                static_cast<std::uint32_t>(offer.size), write_structs(out, coops));
}

flatbuffers::Offset<wire::LevelChunk> write(Builder& out, const LevelChunk& chunk) {
  return wire::CreateLevelChunk(out, chunk.epoch, write_vector(out, chunk.data));
}

flatbuffers::Offset<wire::Event> write(Builder& out, const Event& event, Capabilities reader) {
  const wire::Vec3 position = to_wire(event.position);
  return wire::CreateEvent(
      out, static_cast<wire::EventType>(event.type), event.actor, event.target, to_wire(event.team),
      event.value, event.position == Vec3{} ? nullptr : &position,
      event.text.empty() ? 0 : out.CreateString(event.text),
      reader.has(Capability::event_ticks) ? static_cast<std::uint32_t>(event.tick) : 0);
}

flatbuffers::Offset<wire::Standing> write(Builder& out, const Standing& row) {
  return wire::CreateStanding(out, row.slot, out.CreateString(row.name), to_wire(row.team),
                              to_wire(row.player_class), row.score, row.kills, row.deaths,
                              row.first_aid_xp, row.first_aid_level);
}

flatbuffers::Offset<wire::MatchStatus> write(Builder& out, const MatchStatus& status) {
  return wire::CreateMatchStatus(out, static_cast<wire::Phase>(status.phase), status.end_tick,
                                 status.red_score, status.blue_score);
}

flatbuffers::Offset<wire::Bulletin> write(Builder& out, const BulletinView& bulletin,
                                          Capabilities reader) {
  const auto events = write_tables(out, bulletin.events,
                                   [&](const Event& event) { return write(out, event, reader); });
  const auto standings =
      write_tables(out, bulletin.standings, [&](const Standing& row) { return write(out, row); });
  const auto departed = write_vector(out, bulletin.departed);
  return wire::CreateBulletin(out, events, standings, departed,
                              bulletin.status ? write(out, *bulletin.status) : 0);
}

flatbuffers::Offset<wire::Bulletin> write(Builder& out, const Bulletin& bulletin) {
  return write(out, view_of(bulletin), Capabilities::all());
}

flatbuffers::Offset<wire::GameMessage> write(Builder& out, Ignored /*message*/) {
  return wire::CreateGameMessage(out);
}

template <typename Body>
flatbuffers::Offset<wire::ServerMessage> envelope(Builder& out, flatbuffers::Offset<Body> body) {
  return wire::CreateServerMessage(out, wire::ServerBodyTraits<Body>::enum_value, body.Union());
}

Slot read_slot(Checker& check, Slot slot) { return check.require(slot < max_slots) ? slot : 0; }

Welcome read(Checker& check, const wire::Welcome& from) {
  Welcome welcome{.slot = read_slot(check, from.slot()),
                  .server_name = Checker::line(from.server_name(), max_text_bytes),
                  .interpolation_ms = from.interpolation_ms()};
  check.each(from.settings(), max_settings, [&](const wire::Setting* setting) {
    welcome.settings.emplace_back(check.exact(setting->key(), max_text_bytes),
                                  check.exact(setting->value(), max_text_bytes));
  });
  return welcome;
}

LevelOffer read(Checker& check, const wire::LevelOffer& from) {
  LevelOffer offer{.epoch = from.epoch(),
                   .name = Checker::line(from.name(), max_text_bytes),
                   .size = from.size()};
  check.require(offer.size > 0 && offer.size <= max_package_bytes);
  if (check.require(from.hash() != nullptr && from.hash()->size() == offer.hash.size())) {
    std::copy_n(from.hash()->data(), offer.hash.size(), offer.hash.begin());
  }
  check.each(from.coops(), max_coops, [&](const wire::Coop* coop) {
    offer.coops.push_back({static_cast<Team>(coop->team()), check.box(coop->bounds())});
  });
  return offer;
}

LevelChunk read(Checker& check, const wire::LevelChunk& from) {
  const auto* data = from.data();
  if (!check.require(data != nullptr && data->size() > 0 && data->size() <= max_chunk_bytes))
    return {};
  return {from.epoch(), Bytes(data->data(), data->data() + data->size())};
}

Event read(Checker& check, const wire::Event& from) {
  return {.type = static_cast<EventType>(from.type()),
          .actor = from.actor(),
          .target = from.target(),
          .team = static_cast<Team>(from.team()),
          .value = from.value(),
          .position = from.position() != nullptr ? check.vector(*from.position()) : Vec3{},
          .text = Checker::line(from.text(), max_text_bytes),
          .tick = from.tick()};
}

Standing read(Checker& check, const wire::Standing& from) {
  return {.slot = read_slot(check, from.slot()),
          .name = Checker::line(from.name(), max_name_bytes),
          .team = static_cast<Team>(from.team()),
          .player_class = static_cast<PlayerClass>(from.player_class()),
          .score = from.score(),
          .kills = from.kills(),
          .deaths = from.deaths(),
          .first_aid_xp = from.first_aid_xp(),
          .first_aid_level = from.first_aid_level()};
}

Bulletin read(Checker& check, const wire::Bulletin& from) {
  Bulletin bulletin;
  check.each(from.events(), max_bulletin_items,
             [&](const wire::Event* event) { bulletin.events.push_back(read(check, *event)); });
  check.each(from.standings(), max_bulletin_items,
             [&](const wire::Standing* row) { bulletin.standings.push_back(read(check, *row)); });
  check.each(from.departed(), max_bulletin_items,
             [&](Slot slot) { bulletin.departed.push_back(read_slot(check, slot)); });
  if (const auto* status = from.status()) {
    bulletin.status = {static_cast<Phase>(status->phase()), status->end_tick(), status->red_score(),
                       status->blue_score()};
  }
  return bulletin;
}

ServerMessage read(Checker& check, const wire::ServerMessage& from) {
  check.require(from.body() != nullptr);
  if (const auto* goodbye = from.body_as_Goodbye()) {
    return Goodbye{static_cast<Reason>(goodbye->reason()),
                   Checker::line(goodbye->text(), max_text_bytes)};
  }
  if (const auto* welcome = from.body_as_Welcome()) return read(check, *welcome);
  if (const auto* offer = from.body_as_LevelOffer()) return read(check, *offer);
  if (const auto* chunk = from.body_as_LevelChunk()) return read(check, *chunk);
  if (const auto* bulletin = from.body_as_Bulletin()) return read(check, *bulletin);
  return Ignored{};
}

}  // namespace

Bytes encode_server_message(const ServerMessage& message) {
  Builder out;
  return std::visit([&](const auto& body) { return finish(out, envelope(out, write(out, body))); },
                    message);
}

struct BulletinWriter::Parts {
  Builder out{4096};
};

BulletinWriter::BulletinWriter() : parts_(std::make_unique<Parts>()) {}

BulletinWriter::~BulletinWriter() = default;

ByteView BulletinWriter::encode(const BulletinView& bulletin, Capabilities reader) {
  Builder& out = parts_->out;
  out.Clear();
  return finish_in_place(out, envelope(out, write(out, bulletin, reader)));
}

std::optional<ServerMessage> decode_server_message(ByteView bytes) {
  const auto* root = verified_root<wire::ServerMessage>(bytes);
  if (root == nullptr) return std::nullopt;
  Checker check;
  return check.result(read(check, *root));
}

}  // namespace tallyho::protocol
