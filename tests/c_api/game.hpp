// Drives libtallyho as a game would.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client-stub/c_api/tallyho.h"

namespace tallyho::c_api {

template <typename Struct>
Struct sized() {
  return {.size = sizeof(Struct)};
}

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
  /// Of every frame so far.
  std::vector<tallyho_event> events_of(std::uint32_t type) const;

  tallyho_client client = 0;
  tallyho_input input = sized<tallyho_input>();
  tallyho_result state = TALLYHO_NONE;
  std::vector<tallyho_event> events;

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
