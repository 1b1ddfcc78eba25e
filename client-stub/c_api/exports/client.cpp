// The exported functions that join, drive a client and speak to the server.
#include "client-stub/c_api/exports/boundary.hpp"
#include "client-stub/c_api/structs.hpp"
#include "protocol/crypto/key_file.hpp"

using namespace tallyho;
using namespace tallyho::c_api;

tallyho_result tallyho_connect(const tallyho_options* options, tallyho_client* client) {
  return guarded([&]() -> Outcome {
    if (client == nullptr) return null_argument("client");
    *client = 0;
    const auto given = read_struct(options);
    if (!given) return Failure(given.error());
    const auto space = Space::of(given->space, given->units_per_metre);
    if (!space) return Failure(space.error());
    auto connected = from_c(*given).and_then([&](client::ClientOptions wanted) {
      const char* folder = given->cache_folder != nullptr ? given->cache_folder : "";
      return client::Client::connect(std::move(wanted),
                                     std::make_shared<client::LevelCache>(folder), 0);
    });
    if (!connected) return Failure(connected.error());
    *client = Handles<ClientHandle>::instance().add({FrameClient(std::move(*connected)), *space});
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_close(tallyho_client client) {
  return Handles<ClientHandle>::instance().close(client);
}

tallyho_result tallyho_identity_key(const char* identity_file, char key[65]) {
  return guarded([&]() -> Outcome {
    if (key == nullptr) return null_argument("key");
    if (identity_file == nullptr) return null_argument("identity_file");
    const auto identity = crypto::load_or_create_key(identity_file, crypto::KeyKind::identity);
    if (!identity) return Failure(identity.error());
    const std::string hex = crypto::to_hex(identity->public_key);
    std::memcpy(key, hex.c_str(), hex.size() + 1);
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_update(tallyho_client client, double now, const tallyho_input* input) {
  return with_client(client, [&](FrameClient& frames, const Space& space) -> Outcome {
    if (!std::isfinite(now)) return input_failure("now is not finite");
    std::optional<Input> given;
    if (input != nullptr) {
      const auto read =
          read_struct(input).and_then([&](const tallyho_input& all) { return from_c(all, space); });
      if (!read) return Failure(read.error());
      given = *read;
    }
    frames.update(now, given);
    if (frames.client().ended()) return TALLYHO_ENDED;
    return frames.playing() ? TALLYHO_OK : TALLYHO_NONE;
  });
}

tallyho_result tallyho_say(tallyho_client client, const char* text, int32_t team_only) {
  return with_client(client, [&](FrameClient& frames, const Space&) -> Outcome {
    if (text == nullptr) return null_argument("text");
    if (!frames.playing()) return TALLYHO_NONE;
    frames.client().say(text, team_only != 0);
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_choose(tallyho_client client, uint32_t team, uint32_t player_class) {
  return with_client(client, [&](FrameClient& frames, const Space&) -> Outcome {
    const auto side = side_from_c(team, player_class);
    if (!side) return Failure(side.error());
    if (!frames.playing()) return TALLYHO_NONE;
    frames.client().choose(side->team.value_or(frames.own_team()), side->player_class);
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_follow(tallyho_client client, uint32_t player) {
  return with_client(client, [&](FrameClient& frames, const Space&) -> Outcome {
    if (player > no_entity) return input_failure("player is not an entity's id");
    const auto id = static_cast<EntityId>(player);
    if (!frames.playing() || (id != no_entity && !frames.can_follow(id))) return TALLYHO_NONE;
    frames.client().follow(id);
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_send_message(tallyho_client client, uint32_t kind, const void* bytes,
                                    uint32_t byte_count) {
  return with_client(client, [&](FrameClient& frames, const Space&) -> Outcome {
    if (kind > UINT16_MAX) return input_failure("kind is over 65535");
    if (bytes == nullptr && byte_count > 0) return null_argument("bytes");
    if (byte_count > TALLYHO_MAX_MESSAGE_BYTES)
      return input_failure("byte_count is over TALLYHO_MAX_MESSAGE_BYTES");
    if (!frames.playing()) return TALLYHO_NONE;
    const ByteView data(static_cast<const std::uint8_t*>(bytes), byte_count);
    if (frames.client().send_game_message(static_cast<std::uint16_t>(kind), data))
      return TALLYHO_OK;
    return fail(TALLYHO_ERROR_RATE, "messages are limited to 8 a second, after a burst of 24");
  });
}
