// What the header promises about handles, sizes, numbers and spaces.
#include <cmath>
#include <cstring>

#include <gtest/gtest.h>

#include "client-stub/c_api/space.hpp"
#include "protocol/crypto/key_file.hpp"
#include "shared/util/error.hpp"
#include "tests/c_api/mock_server.hpp"
#include "tests/support/files.hpp"

namespace tallyho::c_api {
namespace {

TEST(Boundary, NullAndStaleHandlesAreErrors) {
  tallyho_client stale = 0;
  {
    MockServer first;
    stale = first.game().client;
  }
  MockServer second;
  for (const tallyho_client client : {tallyho_client{0}, stale, ~tallyho_client{0}}) {
    for (const tallyho_result result :
         {tallyho_update(client, 0, nullptr), tallyho_get_player(client, nullptr),
          tallyho_get_entity(client, 0, nullptr), tallyho_get_event(client, 0, nullptr),
          tallyho_get_standing(client, 0, nullptr), tallyho_get_status(client, nullptr),
          tallyho_get_stats(client, nullptr), tallyho_say(client, "hello", 0),
          tallyho_choose(client, 0, 0), tallyho_follow(client, 0),
          tallyho_send_message(client, 0, nullptr, 0), tallyho_get_ability(client, 0, nullptr),
          tallyho_get_setting(client, nullptr, nullptr), tallyho_get_level(client, nullptr),
          tallyho_trace_ray(client, nullptr, nullptr, nullptr),
          tallyho_trace_box(client, nullptr, nullptr, nullptr, nullptr, nullptr),
          tallyho_close(client)}) {
      EXPECT_EQ(result, TALLYHO_ERROR_HANDLE);
    }
  }
  EXPECT_EQ(second.frame(), TALLYHO_NONE);
}

TEST(Boundary, BadOptionsAreNamed) {
  const test::TempFolder folder;
  const std::string damaged = folder.write("damaged.key", "nonsense");
  const std::string long_text(1000, 'x');
  constexpr std::uint32_t size = sizeof(tallyho_options);
  const char* const address = "127.0.0.1:1";
  const std::pair<tallyho_options, std::string> cases[] = {
      {{.address = address}, "size"},
      {{.size = size}, "address"},
      {{.size = offsetof(tallyho_options, address), .address = address}, "address"},
      {{.size = size, .address = "127.0.0.1:port"}, "port"},
      {{.size = size, .team = 4, .address = address}, "team"},
      {{.size = size, .player_class = 16, .address = address}, "player_class"},
      {{.size = size, .space = 3, .address = address}, "space"},
      {{.size = size, .units_per_metre = std::nan(""), .address = address}, "units_per_metre"},
      {{.size = size, .address = address, .identity_file = damaged.c_str()}, "damaged.key"},
      {{.size = size, .address = address, .server_key = ""}, "hex"},
      {{.size = size, .address = address, .password = long_text.c_str()}, "password"},
      {{.size = size, .address = address, .token = long_text.c_str()}, "token"}};
  for (const auto& [options, cause] : cases) {
    tallyho_client client = 7;
    EXPECT_EQ(tallyho_connect(&options, &client), TALLYHO_ERROR_ARGUMENT) << cause;
    EXPECT_NE(std::strstr(tallyho_last_error(), cause.c_str()), nullptr) << tallyho_last_error();
    EXPECT_EQ(client, 0U);
  }
}

TEST(Boundary, BadArgumentsLeaveTheClientPlaying) {
  MockServer server;
  ASSERT_TRUE(server.start_play(flat_level()));
  const tallyho_client client = server.game().client;
  tallyho_player unsized{};
  const tallyho_input endless{.size = sizeof endless, .yaw = INFINITY};
  for (const tallyho_result result :
       {tallyho_connect(nullptr, nullptr), tallyho_identity_key(nullptr, nullptr),
        tallyho_get_player(client, nullptr), tallyho_get_player(client, &unsized),
        tallyho_update(client, 0, &endless), tallyho_update(client, std::nan(""), nullptr),
        tallyho_say(client, nullptr, 0), tallyho_choose(client, 9, 0)}) {
    EXPECT_EQ(result, TALLYHO_ERROR_ARGUMENT);
  }
  server.game().input = {.size = sizeof endless, .forward = 1e30F, .yaw = -3e38F, .pitch = 3e38F};
  EXPECT_EQ(server.frame(0.1), TALLYHO_OK);
  EXPECT_EQ(server.inputs.back().forward, full_axis);
  EXPECT_EQ(server.frame(-1e9), TALLYHO_OK);
}

TEST(Boundary, BadTracesAndMessagesAreRefused) {
  MockServer server;
  const tallyho_client client = server.game().client;
  auto trace = sized<tallyho_trace>();
  const tallyho_vec3 low{0, 0, -1};
  const tallyho_vec3 high{1, 1, 9};
  EXPECT_EQ(tallyho_trace_ray(client, &high, &low, &trace), TALLYHO_NONE);
  ASSERT_TRUE(server.start_play(flat_level()));
  EXPECT_EQ(tallyho_trace_ray(client, &high, &low, &trace), TALLYHO_OK);
  for (const tallyho_vec3 bad : {tallyho_vec3{NAN, 0, 0}, {0, INFINITY, 0}, {0, 0, 2e6}}) {
    EXPECT_EQ(tallyho_trace_ray(client, &bad, &low, &trace), TALLYHO_ERROR_ARGUMENT);
    EXPECT_EQ(tallyho_trace_ray(client, &low, &bad, &trace), TALLYHO_ERROR_ARGUMENT);
    EXPECT_EQ(tallyho_trace_box(client, &high, &low, &low, &bad, &trace), TALLYHO_ERROR_ARGUMENT);
  }
  for (const tallyho_result result :
       {tallyho_trace_ray(client, nullptr, &low, &trace),
        tallyho_trace_ray(client, &high, &low, nullptr),
        tallyho_trace_box(client, &high, &low, &high, &low, &trace),
        tallyho_send_message(client, 65536, "", 0), tallyho_send_message(client, 0, nullptr, 1),
        tallyho_send_message(client, 0, "", TALLYHO_MAX_MESSAGE_BYTES + 1),
        tallyho_follow(client, 65536), tallyho_get_setting(client, nullptr, nullptr),
        tallyho_get_level(client, nullptr),
        tallyho_get_ability(client, TALLYHO_ABILITY_JUMP, nullptr)}) {
    EXPECT_EQ(result, TALLYHO_ERROR_ARGUMENT);
  }
  auto ability = sized<tallyho_ability>();
  EXPECT_EQ(tallyho_get_ability(client, 0, &ability), TALLYHO_NONE);
  EXPECT_EQ(tallyho_get_ability(client, 256 + TALLYHO_ABILITY_JUMP, &ability), TALLYHO_NONE);
}

template <typename Struct>
void expect_checked(tallyho_result (*get)(tallyho_client, Struct*, std::uint32_t, std::uint32_t*),
                    tallyho_client client) {
  std::uint32_t count = 7;
  Struct item{};
  EXPECT_EQ(get(0, nullptr, 0, &count), TALLYHO_ERROR_HANDLE);
  EXPECT_EQ(count, 0U);
  EXPECT_EQ(get(client, nullptr, 0, &count), TALLYHO_OK);
  EXPECT_EQ(get(client, nullptr, 0, nullptr), TALLYHO_ERROR_ARGUMENT);
  EXPECT_EQ(get(client, nullptr, 1, &count), TALLYHO_ERROR_ARGUMENT);
  for (const std::uint32_t size : {0U, 6U, 0xCCCCCCCCU}) {
    item.size = size;
    EXPECT_EQ(get(client, &item, 1, &count), TALLYHO_ERROR_ARGUMENT) << size;
  }
}

TEST(Boundary, EveryArrayIsChecked) {
  MockServer server;
  ASSERT_TRUE(server.start_play(flat_level()));
  const auto check_each = [&](auto... get) { (expect_checked(get, server.game().client), ...); };
  check_each(tallyho_get_abilities, tallyho_get_entities, tallyho_get_events, tallyho_get_messages,
             tallyho_get_settings, tallyho_get_standings, tallyho_get_surfaces,
             tallyho_get_triangles, tallyho_get_volumes);
}

TEST(Boundary, AnArrayHasTheCallersStrideAndIsNotOverrun) {
  MockServer server;
  ASSERT_TRUE(server.start_play(flat_level()));
  std::uint32_t count = 0;
  std::array<std::uint32_t, 5> older{8, 0, 0, 0, 999};
  EXPECT_EQ(tallyho_get_abilities(server.game().client,
                                  reinterpret_cast<tallyho_ability*>(older.data()), 2, &count),
            TALLYHO_OK);
  EXPECT_EQ(count, 8U);
  EXPECT_EQ(older, (std::array<std::uint32_t, 5>{8, TALLYHO_ABILITY_VAULT, 8,
                                                 TALLYHO_ABILITY_WALL_JUMP, 999}));

  struct Newer {
    tallyho_ability known;
    std::uint32_t added = 999;
  };
  std::array<Newer, 9> newer{Newer{{.size = sizeof(Newer)}}};
  EXPECT_EQ(tallyho_get_abilities(server.game().client, &newer[0].known, 9, &count), TALLYHO_OK);
  EXPECT_EQ(newer[7].known.ability, TALLYHO_ABILITY_REVIVE);
  EXPECT_EQ(newer[7].added, 999U);
  EXPECT_EQ(newer[8].known.size, 0U);
}

TEST(Boundary, WritesOnlyWhatBothSidesKnow) {
  MockServer server;
  ASSERT_TRUE(server.start_play(flat_level()));
  tallyho_stats older{.size = offsetof(tallyho_stats, pending_ticks), .pending_ticks = 999};
  EXPECT_EQ(tallyho_get_stats(server.game().client, &older), TALLYHO_OK);
  EXPECT_EQ(older.size, offsetof(tallyho_stats, pending_ticks));
  EXPECT_EQ(older.tick_rate, 64U);
  EXPECT_EQ(older.pending_ticks, 999U);

  struct {
    tallyho_stats known;
    std::uint64_t added;
  } newer{{.size = sizeof newer}, 999};
  EXPECT_EQ(tallyho_get_stats(server.game().client, &newer.known), TALLYHO_OK);
  EXPECT_EQ(newer.known.snapshots, 1U);
  EXPECT_EQ(newer.added, 999U);
}

// A struct may grow at its end, but these fields can never move.
TEST(Boundary, TheFirstReleasesLayoutHolds) {
  EXPECT_EQ(offsetof(tallyho_options, token), 24 + 5 * sizeof(void*));
  EXPECT_EQ(offsetof(tallyho_input, pitch), 20U);
  EXPECT_EQ(offsetof(tallyho_player, charge), 64U);
  EXPECT_EQ(offsetof(tallyho_entity, link), 52U);
  EXPECT_EQ(offsetof(tallyho_event, text), 40U);
  EXPECT_EQ(offsetof(tallyho_status, end_text), 544U);
  EXPECT_EQ(offsetof(tallyho_standing, name), 36U);
  EXPECT_EQ(offsetof(tallyho_stats, mispredictions), 64U);
}

TEST(Boundary, MakesAnIdentityOnceAndTellsItsKey) {
  const test::TempFolder folder;
  const std::string path = folder.file("keys/me.key");
  for (int use = 0; use < 2; ++use) {
    char key[65];
    ASSERT_EQ(tallyho_identity_key(path.c_str(), key), TALLYHO_OK);
    EXPECT_EQ(key, crypto::to_hex(or_throw(crypto::read_key_file(path)).public_key));
  }
}

TEST(Spaces, PlacesPointsWhereEachEngineImportsThem) {
  const auto place = [](std::uint32_t kind, double scale) {
    const auto [x, y, z] = Space::of(kind, scale)->vector_out({32, 64, 96});
    return Vec3{x, y, z};
  };
  EXPECT_EQ(place(TALLYHO_SPACE_NATIVE, 0), (Vec3{32, 64, 96}));
  EXPECT_EQ(place(TALLYHO_SPACE_Y_UP_RIGHT_HANDED, 0), (Vec3{1, 3, -2}));
  EXPECT_EQ(place(TALLYHO_SPACE_Y_UP_LEFT_HANDED, 16), (Vec3{-2, 6, -4}));
}

// In Godot a rotation turns -Z and in Unity +Z, by the same matrices.
TEST(Spaces, AnglesAreEachEnginesOwnRotations) {
  for (const auto& [kind, ahead] : {std::pair(TALLYHO_SPACE_Y_UP_RIGHT_HANDED, -1.0),
                                    std::pair(TALLYHO_SPACE_Y_UP_LEFT_HANDED, 1.0)}) {
    const Space space = Space::of(kind, 1).value();
    for (const auto& [yaw, pitch] : {std::pair(0.0F, 0.0F), {90, 30}, {-135, -60}, {20, 89}}) {
      const auto view = space.vector_out(direction_of(space.yaw_in(yaw), space.pitch_in(pitch)));
      const double about_y = yaw * M_PI / 180;
      const double about_x = pitch * M_PI / 180;
      EXPECT_NEAR(view.x, ahead * std::sin(about_y) * std::cos(about_x), 1e-3);
      EXPECT_NEAR(view.y, -ahead * std::sin(about_x), 1e-3);
      EXPECT_NEAR(view.z, ahead * std::cos(about_y) * std::cos(about_x), 1e-3);
      EXPECT_NEAR(space.yaw_out(space.yaw_in(yaw)), yaw, 0.01);
      EXPECT_NEAR(space.pitch_out(space.pitch_in(pitch)), pitch, 0.01);
    }
    EXPECT_EQ(space.pitch_in(350), space.pitch_in(-10));
  }
}

}  // namespace
}  // namespace tallyho::c_api
