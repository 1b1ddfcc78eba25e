// Drives libtallyho as a game would.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client-stub/c_api/tallyho.h"
#include "shared/sim/math/box.hpp"

namespace tallyho::c_api {

template <typename Struct>
Struct sized() {
  return {.size = sizeof(Struct)};
}

inline Vec3 from_c(tallyho_vec3 v) { return {v.x, v.y, v.z}; }
inline tallyho_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }

/// A game that knows only the C API.
class Game {
 public:
  /// Fills in the size and the address.
  explicit Game(const std::string& address, tallyho_options options = {});
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() { tallyho_close(client); }

  tallyho_result frame(double now);
  /// Runs frames in real time until `condition` holds; false if `timeout` runs out first.
  bool play_until(const std::function<bool()>& condition);
  /// Whether it gets to play, and is not refused.
  bool joins();

  tallyho_player player() const { return one(tallyho_get_player); }
  tallyho_status status() const { return one(tallyho_get_status); }
  tallyho_stats stats() const { return one(tallyho_get_stats); }
  std::vector<tallyho_entity> entities() const { return all(tallyho_get_entity); }
  std::vector<tallyho_standing> standings() const { return all(tallyho_get_standing); }
  tallyho_level level() const { return one(tallyho_get_level); }
  tallyho_ability ability(std::uint32_t which) const;
  std::optional<tallyho_entity> entity(std::uint32_t id) const;
  tallyho_trace trace(Vec3 from, Vec3 to, const Box& hull = {}) const;

  /// All that one of the calls for arrays gives.
  template <typename Struct>
  std::vector<Struct> list(tallyho_result (*get)(tallyho_client, Struct*, std::uint32_t,
                                                 std::uint32_t*)) const {
    std::uint32_t count = 0;
    get(client, nullptr, 0, &count);
    std::vector<Struct> items(count, sized<Struct>());
    get(client, items.data(), count, &count);
    return items;
  }

  /// In the native space, from the eye that was last shown.
  void point_at(Vec3 point);

  /// Of every frame so far.
  std::vector<tallyho_event> events_of(std::uint32_t type) const;

  tallyho_client client = 0;
  tallyho_input input = sized<tallyho_input>();
  tallyho_result state = TALLYHO_NONE;
  std::vector<tallyho_event> events;
  std::vector<tallyho_message> messages;

 private:
  template <typename Struct>
  Struct one(tallyho_result (*get)(tallyho_client, Struct*)) const {
    auto item = sized<Struct>();
    get(client, &item);
    return item;
  }

  template <typename Struct>
  std::vector<Struct> all(tallyho_result (*get)(tallyho_client, std::uint32_t, Struct*)) const {
    std::vector<Struct> items;
    auto item = sized<Struct>();
    while (get(client, static_cast<std::uint32_t>(items.size()), &item) == TALLYHO_OK) {
      items.push_back(item);
    }
    return items;
  }
};

}  // namespace tallyho::c_api
