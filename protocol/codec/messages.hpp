// The reliable messages, as schema/messages.fbs describes them.
#pragma once

#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "protocol/codec/reason.hpp"
#include "shared/sim/match/event.hpp"
#include "shared/sim/match/hud.hpp"
#include "shared/util/bytes.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::protocol {

/// Goes up only with a change that an older peer could not ignore.
constexpr int protocol_version = 1;

constexpr std::size_t max_password_bytes = 128;
constexpr std::size_t max_token_bytes = 768;
constexpr std::size_t max_text_bytes = 256;  ///< of a goodbye, a server's name or a level's
constexpr std::size_t max_chunk_bytes = 16384;
constexpr std::size_t max_game_message_bytes = 1024;
constexpr std::size_t max_bulletin_items = 64;  ///< in each of its lists

/// Counts levels, so that packets from before a map change are not taken for new ones.
using Epoch = std::uint8_t;
using LevelHash = std::array<std::uint8_t, 32>;

/// What a kind of message that this build does not know, decodes as.
struct Ignored {};

/// A bit for each Capability. A client of the first release has none.
struct Capabilities {
  std::uint32_t bits = 0;

  /// Those of this build.
  static constexpr Capabilities all() { return {(1U << count_of<Capability>)-1}; }
  constexpr bool has(Capability capability) const {
    return (bits >> index_of(capability) & 1) != 0;
  }
  constexpr Capabilities without(Capability capability) const {
    return {bits & ~(1U << index_of(capability))};
  }
  /// `packed` counts only together with all that came before it.
  constexpr bool takes_packed() const {
    return std::countr_one(bits) > static_cast<int>(index_of(Capability::packed));
  }
};

struct Hello {
  int protocol_version = 0;
  int simulation_version = 0;
  std::string name;
  std::optional<Team> team;
  PlayerClass player_class = PlayerClass::soldier;
  std::string password;
  std::string token;
  Capabilities capabilities;
  std::string class_name;
};

struct LevelRequest {
  Epoch epoch = 0;
};

struct LevelReady {
  Epoch epoch = 0;
};

struct Choice {
  Team team = Team::red;
  PlayerClass player_class = PlayerClass::soldier;
};

struct Chat {
  std::string text;
  bool team_only = false;
};

struct GameMessage {
  std::uint16_t kind = 0;
  Bytes data;
  EntityId sender = no_entity;
};

struct Follow {
  EntityId player = no_entity;
};

using ClientMessage =
    std::variant<Ignored, Hello, LevelRequest, LevelReady, Choice, Chat, GameMessage, Follow>;

struct Welcome {
  Slot slot = 0;
  std::string server_name;
  SettingList settings;
  int interpolation_ms = 0;
  SettingList rules;
  int simulation_version = 1;
  bool packed = false;
};

struct SettingsChange {
  SettingList settings;
  SettingList rules;
};

/// How many SettingsChanges with predicted settings a client has been sent, modulo the limit.
using SettingsRevision = std::uint8_t;
constexpr int settings_revision_bits = 2;

constexpr SettingsRevision revision_after(SettingsRevision revision) {
  return static_cast<SettingsRevision>((revision + 1) % (1 << settings_revision_bits));
}

struct LevelOffer {
  Epoch epoch = 0;
  std::string name;
  LevelHash hash{};
  std::size_t size = 0;
  std::vector<Coop> coops;
  std::string mode;
  float gravity = 0;
};

struct LevelChunk {
  Epoch epoch = 0;
  Bytes data;
};

struct MatchStatus {
  Phase phase = Phase::warm_up;
  std::optional<std::uint32_t> end_tick;
  int red_score = 0;
  int blue_score = 0;

  friend bool operator==(const MatchStatus&, const MatchStatus&) = default;
};

struct Ping {
  Slot slot = 0;
  std::uint16_t round_trip_ms = 0;
};

/// Events arrive without their velocity, and with only the low 32 bits of their tick.
struct Bulletin {
  Events events;
  std::vector<Standing> standings;
  std::vector<Slot> departed;
  std::optional<MatchStatus> status;
  /// Of the last 255 ticks at most, with no team or text, and with a value of 16 bits.
  Events actions;
  std::vector<Ping> pings;
  std::vector<HudItem> hud;
  std::vector<HudId> hud_removed;
};

/// A bulletin whose lists are held elsewhere.
struct BulletinView {
  std::span<const Event> events;
  std::span<const Standing> standings;
  std::span<const Slot> departed;
  std::optional<MatchStatus> status;
  std::span<const Event* const> actions;
  std::span<const Ping> pings;
  std::span<const HudItem> hud;
  std::span<const HudId> hud_removed;
};

/// Without its actions, which each reader is sent a choice of.
inline BulletinView view_of(const Bulletin& all) {
  return {all.events, all.standings, all.departed, all.status,
          {},         all.pings,     all.hud,      all.hud_removed};
}

/// Encodes one bulletin after another, reusing its memory.
class BulletinWriter {
 public:
  BulletinWriter();
  ~BulletinWriter();

  /// A whole ServerMessage, valid until the next call.
  ByteView encode(const BulletinView& bulletin, Capabilities reader);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

using ServerMessage = std::variant<Ignored, Goodbye, Welcome, LevelOffer, LevelChunk, Bulletin,
                                   GameMessage, SettingsChange>;

Bytes encode_client_message(const ClientMessage& message);
Bytes encode_server_message(const ServerMessage& message);

/// Nothing when the message is malformed or over a limit. Names and chat come out as plain lines.
/// `bytes` must be 8-aligned.
std::optional<ClientMessage> decode_client_message(ByteView bytes);
std::optional<ServerMessage> decode_server_message(ByteView bytes);

}  // namespace tallyho::protocol
