// A server that is out to crash the client or to use up its memory.
#include <cmath>
#include <cstring>

#include <gtest/gtest.h>
#include <malloc.h>

#include "protocol/codec/server/level_packer.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/sim_settings.hpp"
#include "tests/c_api/mock_server.hpp"

#ifdef __SANITIZE_ADDRESS__
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace tallyho::c_api {
namespace {

constexpr std::int64_t megabyte = 1000000;

std::int64_t heap_bytes() {
#ifdef __SANITIZE_ADDRESS__
  return static_cast<std::int64_t>(__sanitizer_get_current_allocated_bytes());
#else
  return static_cast<std::int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
#endif
}

/// Makes values that are just inside what the codecs let through, as those reach the furthest.
class HostileValues {
 public:
  explicit HostileValues(std::uint64_t seed) : random(seed) {}

  template <typename Integer>
  Integer any() {
    using Limits = std::numeric_limits<Integer>;
    return pick<Integer>({0, 1, Limits::min(), Limits::max(), static_cast<Integer>(random.next())});
  }

  template <typename Enum>
  Enum choice() {
    return static_cast<Enum>(random.chance(0.9F) ? random.below(count_of<Enum>)
                                                 : any<std::uint8_t>());
  }

  float number() {
    return pick({0.0F, 1e-42F, 4 * world_extent, world_extent, random.between(0, 100),
                 random.between(0, 100)}) *
           pick({-1.0F, 1.0F});
  }

  Vec3 vector() { return {number(), number(), number()}; }

  Box box() {
    const Vec3 a = vector();
    const Vec3 b = vector();
    return Box{a, a}.merged({b, b});
  }

  Brush brush() {
    Brush brush{box(), std::vector<Plane>(random.below(4))};
    for (Plane& plane : brush.planes) {
      plane = {direction_of(any<Angle>(), any<Angle>()), number()};
    }
    return brush;
  }

  Geometry level() {
    Geometry level = flat_level();
    for (int i = random.below(12); i > 0; --i) level.solids.push_back(brush());
    for (int i = random.below(3); i > 0; --i) {
      level.pads.push_back({brush(), vector(), any<int>() & INT32_MAX});
      level.teleporters.push_back({brush(), vector(), any<Angle>()});
      level.vaults.push_back({box(), {{box(), random.between(-1, 1)}}});
      level.liquids.push_back({brush(), Medium::water});
      level.ladders.push_back(brush());
      const auto corner = static_cast<std::uint32_t>(level.mesh.vertices.size());
      level.mesh.vertices.insert(level.mesh.vertices.end(), {vector(), vector(), vector()});
      level.mesh.triangles.push_back({corner, corner + 1, corner + random.below(3U)});
      add_mover(level);
    }
    return level;
  }

  void add_mover(Geometry& level) {
    const auto duration = [&] { return pick({0, 1, 500, max_mover_ms}); };
    const auto id = static_cast<ActuatorId>(level.actuators.size());
    level.actuators.push_back({.kind = choice<ActuatorKind>(),
                               .cycle = choice<Cycle>(),
                               .travel_ms = duration(),
                               .wait_ms = duration(),
                               .starts_active = random.chance(0.5F),
                               .crushes = random.chance(0.5F),
                               .triggers = {brush()},
                               .links = {{0, duration()}}});
    level.movers.push_back({id, {brush()}, {{0, vector()}, {duration(), vector()}}});
  }

  Tick tick() { return pick<Tick>({0, random.below(99), never_returns, -never_returns}); }

  protocol::ActuatorUpdate actuator() {
    return {pick<ActuatorId>({0, 1, any<ActuatorId>()}),
            {tick(), tick(), any<int>() & INT32_MAX, pick<std::int8_t>({-1, 0, 1}), true}};
  }

  protocol::Welcome welcome() {
    protocol::Welcome welcome{.server_name = text(),
                              .interpolation_ms = any<std::uint16_t>(),
                              .simulation_version = pick({1, 2, 2})};
    SimSettings settings;
    SettingTable table;
    describe(table, settings);
    for (const Setting& setting : table.all()) {
      const auto range = split(setting.allowed, " ");
      if (setting.type != SettingType::number || random.chance(0.5F)) continue;
      welcome.settings.emplace_back(setting.key, random.chance(0.5F) ? range.at(0) : range.at(2));
    }
    return welcome;
  }

  PlayerState state() {
    const auto timer = [&] { return any<std::uint16_t>(); };
    PlayerState state{vector(),
                      vector(),
                      any<Angle>(),
                      any<Angle>(),
                      any<Buttons>(),
                      choice<Life>(),
                      choice<PlayerClass>(),
                      any<std::uint8_t>(),
                      choice<Duck>(),
                      random.chance(0.5F),
                      random.chance(0.5F),
                      timer(),
                      timer(),
                      timer(),
                      timer(),
                      timer()};
    state.vault = {vector(), vector(), number(), number(), any<Angle>(), any<Angle>()};
    state.ground_mover = pick<MoverId>({0, 1, any<MoverId>()});
    state.medium = choice<Medium>();
    state.timers(static_cast<Ability>(random.below(max_abilities))) = {any<std::uint8_t>(), timer(),
                                                                       timer(), timer()};
    return state;
  }

  void disturb(protocol::SnapshotHeader& header) {
    header.own = state();
    header.own_status = {
        {any<std::uint8_t>(), any<Angle>()}, any<std::uint16_t>(), any<std::uint32_t>()};
    header.input += random.chance(0.9F) ? random.below(3) : any<std::int32_t>();
    header.tick += random.chance(0.8F) ? 0 : any<std::int32_t>();
    if (random.chance(0.02F)) header.sequence = any<std::uint16_t>();
    header.input_lead = random.chance(0.8F) ? std::int16_t{1} : any<std::int16_t>();
    header.level_tick = random.chance(0.2F) ? std::optional(tick()) : std::nullopt;
    header.input_age = any<std::uint8_t>();
    header.interventions = {any<std::uint16_t>(), static_cast<Intervention>(any<std::uint8_t>())};
  }

  Entity entity() {
    const auto byte = [&] { return any<std::uint8_t>(); };
    return {pick<EntityId>({0, 1, random.below(entity_id_limit)}),
            {static_cast<EntityKind>(byte()), byte(), 0, choice<Team>(), byte(), byte(),
             any<EntityId>()},
            {vector() * pick({1.0F, 1000.0F}), any<Angle>(), any<Angle>()}};
  }

  protocol::Bulletin bulletin() {
    const Event event{static_cast<EventType>(any<std::uint8_t>()),
                      any<EntityId>(),
                      any<EntityId>(),
                      choice<Team>(),
                      any<int>(),
                      vector(),
                      {},
                      text()};
    const Standing standing{random.below<Slot>(max_slots), text(), choice<Team>(), {}, any<int>()};
    return {{event},
            {standing},
            {random.below<Slot>(max_slots)},
            protocol::MatchStatus{choice<Phase>(), any<std::uint32_t>(), any<int>(), any<int>()},
            {event},
            {{standing.slot, any<std::uint16_t>()}}};
  }

  std::string text() {
    std::string text(pick({0, 31, 256, 600}), '\0');
    for (char& c : text) c = static_cast<char>(random.next());
    return text;
  }

  Bytes damaged(ByteView sound) {
    Bytes bytes(sound.begin(), sound.end());
    for (int i = random.below(4); i >= 0; --i)
      bytes[random.below(bytes.size())] = any<std::uint8_t>();
    if (random.chance(0.1F)) bytes.resize(random.below(bytes.size()));
    return bytes;
  }

  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random.below(values.size())];
  }

  Random random;
};

/// Whether all that the game would draw is a number.
bool is_drawable(const Game& game) {
  const auto finite = [](tallyho_vec3 v) { return is_finite(Vec3{v.x, v.y, v.z}); };
  const tallyho_player player = game.player();
  return finite(player.eye) && finite(player.velocity) && std::isfinite(player.charge) &&
         std::isfinite(game.status().seconds_left) && std::isfinite(player.respawn_seconds) &&
         std::isfinite(player.speed_cap) &&
         std::ranges::all_of(game.events, finite, &tallyho_event::position) &&
         std::ranges::all_of(game.entities(), finite, &tallyho_entity::position) &&
         std::ranges::all_of(game.entities(), finite, &tallyho_entity::velocity);
}

bool has_drawable_level(const Game& game) {
  return std::ranges::all_of(game.list(tallyho_get_triangles), [](const tallyho_triangle& t) {
    return is_finite(from_c(t.a) + from_c(t.b) + from_c(t.c) + from_c(t.normal));
  });
}

/// A Zstandard frame of one stored block, which claims to unpack to `claimed` bytes.
Bytes stored_frame(ByteView content, std::uint32_t claimed) {
  Bytes frame{0x28, 0xB5, 0x2F, 0xFD, 0xA0};
  for (int i = 0; i < 4; ++i) frame.push_back(static_cast<std::uint8_t>(claimed >> 8 * i));
  const std::size_t last_block = content.size() << 3 | 1;
  for (int i = 0; i < 3; ++i) frame.push_back(static_cast<std::uint8_t>(last_block >> 8 * i));
  frame.insert(frame.end(), content.begin(), content.end());
  return frame;
}

template <typename Command>
ByteView bytes_of_command(const Command& command) {
  return {reinterpret_cast<const std::uint8_t*>(&command), sizeof command};
}

TEST(Hostile, ExtremeSettingsLevelsAndSnapshotsArePlayedThrough) {
  for (int seed = 0; seed < 100; ++seed) {
    HostileValues hostile(seed);
    MockServer server;
    ASSERT_TRUE(server.start_play(hostile.level(), hostile.welcome())) << seed;
    ASSERT_TRUE(has_drawable_level(server.game())) << seed;
    const std::int64_t before = heap_bytes();
    for (int frame = 0; frame < 60; ++frame) {
      hostile.disturb(server.header);
      server.send_snapshot({hostile.entity(), hostile.entity()}, {hostile.entity().id},
                           {hostile.actuator()});
      server.send(hostile.bulletin());
      server.game().input = {sizeof(tallyho_input), hostile.any<std::uint32_t>(), 1, 0,
                             hostile.number()};
      ASSERT_EQ(server.frame(hostile.random.between(0, 0.05F)), TALLYHO_OK) << seed;
      ASSERT_TRUE(is_drawable(server.game())) << "seed " << seed << ", frame " << frame;
    }
    EXPECT_LT(heap_bytes() - before, megabyte) << seed;
  }
}

TEST(Hostile, DamagedMessagesAreSurvivedOrEndTheConnection) {
  int ended = 0;
  for (int seed = 0; seed < 300; ++seed) {
    HostileValues hostile(seed);
    MockServer server;
    if (seed % 4 != 0) {
      ASSERT_TRUE(server.start_play(flat_level()));
    }
    const std::int64_t before = heap_bytes();
    for (int i = 0; i < 20 && server.game().state != TALLYHO_ENDED; ++i) {
      protocol::SnapshotWriter writer;
      ++server.header.sequence;
      writer.begin(server.header, protocol::max_datagram_bytes);
      writer.add_entity(1, {}, {});
      writer.add_move(1, {}, {});
      const Bytes message = protocol::encode_server_message(hostile.pick<protocol::ServerMessage>(
          {hostile.bulletin(), hostile.bulletin(), hostile.welcome(), protocol::LevelChunk{1, {1}},
           protocol::LevelOffer{1, hostile.text(), {}, protocol::max_package_bytes}}));
      const auto channel = hostile.pick({protocol::Channel::state, protocol::Channel::control});
      server.send_bytes(
          channel,
          hostile.damaged(channel == protocol::Channel::state ? writer.finish() : message));
      ASSERT_GE(server.frame(0.02), 0) << seed;
      ASSERT_TRUE(is_drawable(server.game())) << seed;
    }
    ended += server.game().status().end_reason == TALLYHO_END_BAD_MESSAGE ? 1 : 0;
    EXPECT_LT(heap_bytes() - before, megabyte) << seed;
  }
  EXPECT_GT(ended, 250);
}

TEST(Hostile, DamagedLevelsArePlayedOrRefused) {
  int played = 0;
  for (int seed = 0; seed < 200; ++seed) {
    HostileValues hostile(seed);
    MockServer server;
    server.send(protocol::Welcome{});
    const Surfaces surfaces{{"floor", hostile.text()}, {{0, 4, 0}, {0, 5, 1}}};
    const Bytes level = hostile.damaged(protocol::encode_level(hostile.level(), &surfaces));
    if (!server.send_level(stored_frame(level, static_cast<std::uint32_t>(level.size())))) {
      EXPECT_STREQ(server.game().status().end_text, "bad_message: the server sent a damaged level");
      continue;
    }
    ++played;
    EXPECT_TRUE(has_drawable_level(server.game())) << seed;
    server.send_snapshot();
    server.frame();
    EXPECT_EQ(server.frame(0.5), TALLYHO_OK) << seed;
    EXPECT_TRUE(is_drawable(server.game())) << seed;
  }
  EXPECT_GT(played, 20);
  EXPECT_LT(played, 180);
}

TEST(Hostile, SettingsOutOfRangeAreRefused) {
  for (const char* value : {"0", "-1", "1e99", "nan", "", "99999999999999999999"}) {
    MockServer server;
    EXPECT_FALSE(server.start_play(flat_level(), {.settings = {{"server.tick_rate", value}}}));
    EXPECT_NE(std::strstr(server.game().status().end_text, "server.tick_rate"), nullptr) << value;
  }
}

TEST(Hostile, AChangeOfSettingsIsHeldToTheSameRangesAndCannotAddRows) {
  for (const auto& setting : SettingList{
           {"movement.speed", "1e30"}, {"server.tick_rate", "20"}, {"weapons.bow.damage", "1"}}) {
    MockServer server;
    ASSERT_TRUE(server.start_play(flat_level(), {.simulation_version = simulation_version}));
    server.send(protocol::SettingsChange{{{"movement.speed", "400"}}});
    EXPECT_EQ(server.frame(0.1), TALLYHO_OK);
    server.send(protocol::SettingsChange{{setting}});
    EXPECT_EQ(server.frame(0.1), TALLYHO_ENDED) << setting.first;
  }
}

TEST(Hostile, ALevelThatClaimsGigabytesIsRefused) {
  MockServer server;
  server.send(protocol::Welcome{});
  EXPECT_FALSE(server.send_level(stored_frame({}, 0xFFFFFFFF)));
  EXPECT_EQ(server.game().status().end_reason, TALLYHO_END_BAD_MESSAGE);
}

TEST(Hostile, EndlessLevelsAreNotAllKept) {
  MockServer server;
  server.send(protocol::Welcome{});
  Geometry level{std::vector(2000, flat_level().solids[0])};
  const std::int64_t before = heap_bytes();
  for (int i = 0; i < 30; ++i) {
    level.solids[0].bounds.max.z += 1;
    ASSERT_TRUE(server.send_level(protocol::pack_level(level)));
  }
  EXPECT_LT(heap_bytes() - before, 2 * megabyte);
}

/// Each would take seconds over a step, or minutes over a long frame.
std::vector<Geometry> slow_levels() {
  const Brush thick{Box{}.grown(99), std::vector<Plane>(1000, {up, 0})};
  Geometry solids{std::vector(1000, thick)};
  Geometry pads = flat_level();
  Brush near_miss = thick;
  near_miss.planes.assign(999, {up, 999});
  near_miss.planes.push_back({up, -50});
  pads.pads.assign(2000, {near_miss});
  Geometry vaults = flat_level();
  vaults.solids.push_back({{{100, -999, 0}, {110, 999, 999}}});
  vaults.vaults.assign(
      4096, {Box{}.grown(99), std::vector<LandingZone>(100, {{{200, -99, -99}, {300, 99, 99}}})});
  return {solids, pads, vaults};
}

TEST(Hostile, ALevelThatIsBuiltToBeSlowIsRefusedOrTakenInSmallSteps) {
  for (const Geometry& level : slow_levels()) {
    MockServer server;
    server.header.own.position.z = 0.125F;
    ASSERT_TRUE(server.start_play(level));
    server.game().input.buttons = TALLYHO_BUTTON_JUMP;
    if (server.frame(3) == TALLYHO_ENDED) {
      EXPECT_STREQ(server.game().status().end_text,
                   "bad_message: the server's level is too slow to move in");
    } else {
      EXPECT_LT(server.inputs.size(), 16U);
    }
  }
}

TEST(Hostile, ALevelThatIsBuiltToBeSlowToDrawIsAnError) {
  MockServer server;
  server.send(protocol::Welcome{});
  ASSERT_TRUE(server.send_level(
      protocol::pack_level({{{Box{}.grown(99), std::vector<Plane>(60000, {up, 0})}}})));
  std::uint32_t count = 0;
  EXPECT_EQ(tallyho_get_triangles(server.game().client, nullptr, 0, &count), TALLYHO_ERROR_SYSTEM);
  EXPECT_EQ(server.frame(), TALLYHO_NONE);
}

TEST(Hostile, AFloodOfGameMessagesIsCutShort) {
  MockServer server;
  ASSERT_TRUE(server.start_play(flat_level()));
  server.send(protocol::GameMessage{1, Bytes(protocol::max_game_message_bytes + 1)});
  const Bytes message = protocol::encode_server_message(protocol::GameMessage{2});
  for (int i = 0; i < 1100; ++i) server.queue_bytes(protocol::Channel::bulletins, message);
  server.send_snapshot();
  EXPECT_EQ(server.frame(), TALLYHO_OK);
  EXPECT_EQ(server.game().messages.size(), 1024U);
  EXPECT_EQ(server.game().messages.front().kind, 2U);
}

TEST(Hostile, PacketsThatCanNeverBeDeliveredAreNotHoarded) {
  MockServer server;
  ASSERT_TRUE(server.start_play(flat_level()));
  const std::int64_t before = heap_bytes();
  // Each waits for a reliable packet that never comes.
  for (std::uint16_t number = 1; number < 10000; ++number) {
    const ENetProtocolSendUnreliable empty{{ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, 1, htons(100)},
                                           htons(number)};
    server.send_commands(bytes_of_command(empty));
    if (number % 50 == 0) server.frame();
  }
  EXPECT_LT(heap_bytes() - before, megabyte / 4);

  for (std::uint16_t number = 100; number < 200; ++number) {
    const ENetProtocolSendFragment fragment{
        .header = {ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, 2},
        .startSequenceNumber = htons(number),
        .fragmentCount = htonl(ENET_PROTOCOL_MAXIMUM_FRAGMENT_COUNT),
        .totalLength = htonl(1)};
    server.send_commands(bytes_of_command(fragment));
    server.frame();
  }
  EXPECT_LT(heap_bytes() - before, megabyte / 4);
  EXPECT_EQ(server.frame(), TALLYHO_OK);
}

TEST(Hostile, AServerThatAcknowledgesNothingIsLeft) {
  MockServer server;
  ASSERT_TRUE(server.start_play(flat_level()));
  server.deaf = true;
  const std::string chat(max_chat_bytes, 'x');
  for (int frame = 0; frame < 100 && server.frame() == TALLYHO_OK; ++frame) {
    for (int i = 0; i < 100; ++i) tallyho_say(server.game().client, chat.c_str(), 0);
  }
  EXPECT_EQ(server.game().status().end_reason, TALLYHO_END_TOO_SLOW);
}

}  // namespace
}  // namespace tallyho::c_api
