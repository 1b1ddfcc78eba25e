// The exported functions that join, drive and read a client.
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
    auto connected = from_c(*given).and_then([](client::ClientOptions wanted) {
      return client::Client::connect(std::move(wanted), std::make_shared<client::LevelCache>(), 0);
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

tallyho_result tallyho_get_player(tallyho_client client, tallyho_player* player) {
  return answer(client, player, [](const FrameClient& frames, const Space& space) {
    return frames.playing() ? std::optional(player_of(frames, space)) : std::nullopt;
  });
}

tallyho_result tallyho_get_entity(tallyho_client client, uint32_t index, tallyho_entity* entity) {
  return answer(client, entity, [&](const FrameClient& frames, const Space& space) {
    const auto& all = frames.others();
    return index < all.size() ? std::optional(to_c(all[index], space)) : std::nullopt;
  });
}

tallyho_result tallyho_get_event(tallyho_client client, uint32_t index, tallyho_event* event) {
  return answer(client, event, [&](const FrameClient& frames, const Space& space) {
    const auto& all = frames.events();
    return index < all.size() ? std::optional(to_c(all[index], space)) : std::nullopt;
  });
}

tallyho_result tallyho_get_standing(tallyho_client client, uint32_t index,
                                    tallyho_standing* standing) {
  return answer(client, standing, [&](const FrameClient& frames, const Space&) {
    const auto& all = frames.standings();
    return index < all.size() ? std::optional(to_c(*all[index])) : std::nullopt;
  });
}

tallyho_result tallyho_get_status(tallyho_client client, tallyho_status* status) {
  return answer(client, status,
                [](const FrameClient& frames, const Space&) { return status_of(frames); });
}

tallyho_result tallyho_get_stats(tallyho_client client, tallyho_stats* stats) {
  return answer(client, stats,
                [](const FrameClient& frames, const Space&) { return stats_of(frames); });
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
    frames.client().choose(side->team.value_or(own_team(frames)), side->player_class);
    return TALLYHO_OK;
  });
}
