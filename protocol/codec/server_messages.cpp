#include <messages_generated.h>

#include "protocol/codec/actions.hpp"
#include "protocol/codec/game_message.hpp"
#include "protocol/codec/level_package.hpp"
#include "protocol/codec/messages.hpp"
#include "protocol/codec/standing.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::protocol {
namespace {

constexpr std::size_t max_settings = 4096;
constexpr std::size_t max_setting_value_bytes = 8192;
constexpr std::size_t max_coops = 256;

flatbuffers::Offset<wire::Goodbye> write(Builder& out, const Goodbye& goodbye) {
  return wire::CreateGoodbye(out, static_cast<wire::Reason>(goodbye.reason),
                             out.CreateString(goodbye.text));
}

auto write(Builder& out, const SettingList& settings) {
  return write_tables(out, settings, [&](const auto& setting) {
    return wire::CreateSettingDirect(out, setting.first.c_str(), setting.second.c_str());
  });
}

flatbuffers::Offset<wire::Welcome> write(Builder& out, const Welcome& welcome) {
  const auto settings = write(out, welcome.settings);
  const auto rules = write(out, welcome.rules);
  return wire::CreateWelcome(out, welcome.slot, out.CreateString(welcome.server_name), settings,
                             static_cast<std::uint16_t>(welcome.interpolation_ms), rules,
                             static_cast<std::uint16_t>(welcome.simulation_version),
                             welcome.packed);
}

flatbuffers::Offset<wire::SettingsChange> write(Builder& out, const SettingsChange& change) {
  const auto settings = write(out, change.settings);
  return wire::CreateSettingsChange(out, settings, write(out, change.rules));
}

flatbuffers::Offset<wire::LevelOffer> write(Builder& out, const LevelOffer& offer) {
  std::vector<wire::Coop> coops;
  for (const Coop& coop : offer.coops) {
    if (coops.size() < max_coops) coops.emplace_back(to_wire(coop.bounds), to_wire(coop.team));
  }
  const auto name = out.CreateString(offer.name);
  const auto hash = out.CreateVector(offer.hash.data(), offer.hash.size());
  const auto mode = write_unless_empty(out, offer.mode);
  return wire::CreateLevelOffer(out, offer.epoch, name, hash,
                                static_cast<std::uint32_t>(offer.size), write_structs(out, coops),
                                mode, offer.gravity);
}

flatbuffers::Offset<wire::LevelChunk> write(Builder& out, const LevelChunk& chunk) {
  return wire::CreateLevelChunk(out, chunk.epoch, write_vector(out, chunk.data));
}

flatbuffers::Offset<wire::Event> write(Builder& out, const Event& event, Capabilities reader) {
  const wire::Vec3 position = to_wire(event.position);
  return wire::CreateEvent(
      out, static_cast<wire::EventType>(event.type), event.actor, event.target, to_wire(event.team),
      event.value, event.position == Vec3{} ? nullptr : &position,
      write_unless_empty(out, event.text),
      reader.has(Capability::event_ticks) ? static_cast<std::uint32_t>(event.tick) : 0,
      static_cast<wire::Weapon>(event.weapon), static_cast<wire::Skill>(event.skill));
}

wire::Action to_action(const Event& event, Tick newest) {
  return {to_wire(event.position),
          event.actor,
          event.target,
          action_value_of(event),
          static_cast<wire::EventType>(event.type),
          static_cast<std::uint8_t>(newest - event.tick)};
}

flatbuffers::Offset<wire::HudItem> write(Builder& out, const HudItem& item) {
  const wire::Box box = to_wire(item.box);
  return wire::CreateHudItem(out, item.id, static_cast<wire::HudKind>(item.kind),
                             write_unless_empty(out, item.text), to_wire(item.team), item.progress,
                             item.entity, item.kind == HudKind::text ? nullptr : &box);
}

flatbuffers::Offset<wire::MatchStatus> write(Builder& out, const MatchStatus& status) {
  return wire::CreateMatchStatus(out, static_cast<wire::Phase>(status.phase), status.end_tick,
                                 status.red_score, status.blue_score);
}

flatbuffers::Offset<wire::Bulletin> write(Builder& out, const BulletinView& bulletin,
                                          Capabilities reader) {
  const auto events = write_tables(out, bulletin.events,
                                   [&](const Event& event) { return write(out, event, reader); });
  const auto standings = write_tables(
      out, bulletin.standings, [&](const Standing& row) { return write_standing(out, row); });
  const auto departed = write_vector(out, bulletin.departed);
  const Tick newest = bulletin.actions.empty() ? 0 : bulletin.actions.back()->tick;
  const bool packs = reader.takes_packed() && !bulletin.actions.empty();
  BitWriter bits;
  if (packs) pack_actions(bulletin.actions, newest, bits);
  const auto packed_actions = write_vector(out, bits.bytes());
  const auto actions =
      packs ? 0 : write_each<wire::Action>(out, bulletin.actions, [newest](const Event* event) {
        return to_action(*event, newest);
      });
  const auto pings = write_each<wire::Ping>(
      out, bulletin.pings, [](Ping ping) { return wire::Ping(ping.slot, ping.round_trip_ms); });
  const auto hud =
      write_tables(out, bulletin.hud, [&](const HudItem& item) { return write(out, item); });
  const auto hud_removed = write_vector(out, bulletin.hud_removed);
  return wire::CreateBulletin(
      out, events, standings, departed, bulletin.status ? write(out, *bulletin.status) : 0, actions,
      static_cast<std::uint32_t>(newest), pings, hud, hud_removed, packed_actions);
}

flatbuffers::Offset<wire::Bulletin> write(Builder& out, const Bulletin& bulletin) {
  std::vector<const Event*> actions;
  for (const Event& action : bulletin.actions) actions.push_back(&action);
  BulletinView view = view_of(bulletin);
  view.actions = actions;
  return write(out, view, Capabilities::all().without(Capability::packed));
}

flatbuffers::Offset<wire::GameMessage> write(Builder& out, Ignored /*message*/) {
  return wire::CreateGameMessage(out);
}

template <typename Body>
flatbuffers::Offset<wire::ServerMessage> envelope(Builder& out, flatbuffers::Offset<Body> body) {
  return wire::CreateServerMessage(out, wire::ServerBodyTraits<Body>::enum_value, body.Union());
}

Slot read_slot(Checker& check, Slot slot) { return check.require(slot < max_slots) ? slot : 0; }

SettingList read(Checker& check,
                 const flatbuffers::Vector<flatbuffers::Offset<wire::Setting>>* from) {
  SettingList settings;
  check.each(from, max_settings, [&](const wire::Setting* setting) {
    settings.emplace_back(check.exact(setting->key(), max_text_bytes),
                          check.exact(setting->value(), max_setting_value_bytes));
  });
  return settings;
}

Welcome read(Checker& check, const wire::Welcome& from) {
  return {.slot = read_slot(check, from.slot()),
          .server_name = Checker::line(from.server_name(), max_text_bytes),
          .settings = read(check, from.settings()),
          .interpolation_ms = from.interpolation_ms(),
          .rules = read(check, from.rules()),
          .simulation_version = from.simulation_version(),
          .packed = from.packed()};
}

LevelOffer read(Checker& check, const wire::LevelOffer& from) {
  LevelOffer offer{.epoch = from.epoch(),
                   .name = Checker::line(from.name(), max_text_bytes),
                   .size = from.size(),
                   .mode = Checker::line(from.mode(), max_text_bytes),
                   .gravity = check.number(from.gravity(), any_speed.max)};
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
          .tick = from.tick(),
          .weapon = static_cast<Weapon>(from.weapon()),
          .skill = static_cast<Skill>(from.skill())};
}

Event read(Checker& check, const wire::Action& from, std::uint32_t newest) {
  Event action{.type = static_cast<EventType>(from.type()),
               .actor = from.actor(),
               .target = from.target(),
               .position = check.vector(from.position()),
               .tick = newest - from.age()};
  set_action_value(action, from.value());
  return action;
}

HudItem read(Checker& check, const wire::HudItem& from) {
  check.require(from.id() < max_hud_items);
  return {.id = from.id(),
          .kind = static_cast<HudKind>(from.kind()),
          .text = Checker::line(from.text(), max_hud_text_bytes),
          .team = static_cast<Team>(from.team()),
          .progress = check.number(from.progress(), 1),
          .entity = from.entity(),
          .box = from.box() != nullptr ? check.box(*from.box()) : Box{}};
}

Bulletin read(Checker& check, const wire::Bulletin& from) {
  Bulletin bulletin;
  check.each(from.events(), max_bulletin_items,
             [&](const wire::Event* event) { bulletin.events.push_back(read(check, *event)); });
  check.each(from.standings(), max_bulletin_items, [&](const wire::Standing* row) {
    bulletin.standings.emplace_back(read_standing(check, *row)).slot =
        read_slot(check, row->slot());
  });
  check.each(from.departed(), max_bulletin_items,
             [&](Slot slot) { bulletin.departed.push_back(read_slot(check, slot)); });
  check.each(from.actions(), max_bulletin_items, [&](const wire::Action* action) {
    bulletin.actions.push_back(read(check, *action, from.actions_tick()));
  });
  if (const auto* packed = from.packed_actions())
    check.require(unpack_actions(view_of(packed), from.actions_tick(), bulletin.actions));
  check.each(from.pings(), max_bulletin_items, [&](const wire::Ping* ping) {
    bulletin.pings.push_back({read_slot(check, ping->slot()), ping->round_trip_ms()});
  });
  check.each(from.hud(), max_bulletin_items,
             [&](const wire::HudItem* item) { bulletin.hud.push_back(read(check, *item)); });
  check.each(from.hud_removed(), max_bulletin_items,
             [&](HudId id) { bulletin.hud_removed.push_back(id); });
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
  if (const auto* message = from.body_as_GameMessage())
    return read_game_message<ServerMessage>(*message);
  if (const auto* change = from.body_as_SettingsChange())
    return SettingsChange{read(check, change->settings()), read(check, change->rules())};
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
