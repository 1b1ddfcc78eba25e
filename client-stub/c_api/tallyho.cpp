// The boundary: handles, sizes and errors.
#include "client-stub/c_api/tallyho.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "client-stub/c_api/structs.hpp"
#include "protocol/crypto/key_file.hpp"
#include "shared/util/error.hpp"

namespace tallyho::c_api {
namespace {

struct Entry {
  Entry(const Space& chosen, client::ClientOptions options)
      : space(chosen), frames(std::move(options)) {}

  std::mutex turn;
  Space space;
  FrameClient frames;
};

/// Handles are numbers in a table, as a pointer could not be told from a stale one.
class Handles {
 public:
  tallyho_client add(std::shared_ptr<Entry> entry) {
    const std::lock_guard lock(mutex_);
    entries_.emplace(++newest_, std::move(entry));
    return newest_;
  }

  std::shared_ptr<Entry> find(tallyho_client handle) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    return found != entries_.end() ? found->second : nullptr;
  }

  void remove(tallyho_client handle) {
    const std::lock_guard lock(mutex_);
    entries_.erase(handle);
  }

 private:
  std::mutex mutex_;
  std::map<tallyho_client, std::shared_ptr<Entry>> entries_;
  tallyho_client newest_ = 0;
};

/// Never destroyed, so that a game may close its client in a destructor that runs at exit.
Handles& handles() {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): C has nowhere else for it
  static auto* const table = new Handles;
  return *table;
}

/// Of a fixed size, since it must also hold "out of memory".
std::array<char, 512>& last_error() {
  thread_local std::array<char, 512> text{};
  return text;
}

tallyho_result fail(tallyho_result result, std::string_view cause) {
  auto& text = last_error();
  text[cause.copy(text.data(), text.size() - 1)] = '\0';
  return result;
}

template <typename Action>
tallyho_result guarded(const Action& action) noexcept {
  try {
    return action();
  } catch (const InputError& error) {
    return fail(TALLYHO_ERROR_ARGUMENT, error.what());
  } catch (const std::exception& error) {
    return fail(TALLYHO_ERROR_SYSTEM, error.what());
  }
}

template <typename Action>
tallyho_result with_client(tallyho_client handle, const Action& action) noexcept {
  return guarded([&]() -> tallyho_result {
    const auto entry = handles().find(handle);
    if (!entry) return fail(TALLYHO_ERROR_HANDLE, "the client is 0, closed or unknown");
    const std::lock_guard lock(entry->turn);
    return action(entry->frames, entry->space);
  });
}

template <typename Pointer>
Pointer* required(Pointer* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string(name) + " is null");
  return pointer;
}

/// How much of a struct both the caller and this build know. The caller's may be the shorter.
template <typename Struct>
std::uint32_t shared_size(const Struct* theirs) {
  std::uint32_t size = 0;
  std::memcpy(&size, required<const void>(theirs, "the struct"), sizeof size);
  if (size == 0 || size % sizeof size != 0) throw InputError("set the struct's size to its sizeof");
  return std::min<std::uint32_t>(size, sizeof(Struct));
}

template <typename Struct>
Struct read_struct(const Struct* theirs) {
  Struct ours{};
  std::memcpy(&ours, theirs, shared_size(theirs));
  return ours;
}

/// Writes all but the `size` of what `make` returns, if it returns anything.
template <typename Struct, typename Make>
tallyho_result answer(tallyho_client handle, Struct* theirs, const Make& make) noexcept {
  return with_client(handle, [&](const FrameClient& frames, const Space& space) {
    constexpr std::size_t start = sizeof(Struct::size);
    const std::uint32_t end = shared_size(theirs);
    const std::optional<Struct> ours = make(frames, space);
    if (!ours) return TALLYHO_NONE;
    std::memcpy(reinterpret_cast<char*>(theirs) + start,
                reinterpret_cast<const char*>(&*ours) + start, end - start);
    return TALLYHO_OK;
  });
}

}  // namespace
}  // namespace tallyho::c_api

using namespace tallyho;
using namespace tallyho::c_api;

tallyho_result tallyho_connect(const tallyho_options* options, tallyho_client* client) {
  return guarded([&] {
    *required(client, "client") = 0;
    const tallyho_options given = read_struct(options);
    const Space space(given.space, given.units_per_metre);
    *client = handles().add(std::make_shared<Entry>(space, from_c(given)));
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_close(tallyho_client client) {
  return with_client(client, [&](FrameClient&, const Space&) {
    handles().remove(client);
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_identity_key(const char* identity_file, char key[65]) {
  return guarded([&] {
    required(key, "key");
    const crypto::KeyPair identity = crypto::load_or_create_key(
        required(identity_file, "identity_file"), crypto::KeyKind::identity);
    const std::string hex = crypto::to_hex(identity.public_key);
    std::memcpy(key, hex.c_str(), hex.size() + 1);
    return TALLYHO_OK;
  });
}

const char* tallyho_last_error() { return last_error().data(); }

const char* tallyho_version() { return TALLYHO_VERSION; }

tallyho_result tallyho_update(tallyho_client client, double now, const tallyho_input* input) {
  return with_client(client, [&](FrameClient& frames, const Space& space) {
    if (!std::isfinite(now)) throw InputError("now is not finite");
    std::optional<Input> given;
    if (input != nullptr) given = from_c(read_struct(input), space);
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
  return with_client(client, [&](FrameClient& frames, const Space&) {
    required(text, "text");
    if (!frames.playing()) return TALLYHO_NONE;
    frames.client().say(text, team_only != 0);
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_choose(tallyho_client client, uint32_t team, uint32_t player_class) {
  return with_client(client, [&](FrameClient& frames, const Space&) {
    const std::optional<Team> wanted_team = team_from_c(team);
    const PlayerClass wanted_class = class_from_c(player_class);
    if (!frames.playing()) return TALLYHO_NONE;
    frames.client().choose(wanted_team.value_or(own_team(frames)), wanted_class);
    return TALLYHO_OK;
  });
}
