#include "tests/c_api/game.hpp"

#include <algorithm>

#include "shared/util/error.hpp"
#include "shared/util/io/clock.hpp"
#include "tests/support/process.hpp"

namespace tallyho::c_api {

Game::Game(const std::string& address, tallyho_options options) {
  options.size = sizeof options;
  options.address = address.c_str();
  if (tallyho_connect(&options, &client) != TALLYHO_OK) throw InputError(tallyho_last_error());
}

tallyho_result Game::frame(double now) {
  state = tallyho_update(client, now, &input);
  std::ranges::copy(all(tallyho_get_event), std::back_inserter(events));
  return state;
}

bool Game::play_until(const std::function<bool()>& condition) {
  return test::eventually([&] {
    frame(clock_seconds());
    return condition();
  });
}

bool Game::joins() {
  play_until([&] { return state != TALLYHO_NONE; });
  return state == TALLYHO_OK;
}

std::vector<tallyho_event> Game::events_of(std::uint32_t type) const {
  std::vector<tallyho_event> found;
  std::ranges::copy_if(events, std::back_inserter(found),
                       [&](const tallyho_event& event) { return event.type == type; });
  return found;
}

}  // namespace tallyho::c_api
