#include "tests/c_api/game.hpp"

#include <algorithm>

#include "shared/sim/math/angle.hpp"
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
  std::ranges::copy(list(tallyho_get_messages), std::back_inserter(messages));
  return state;
}

tallyho_ability Game::ability(std::uint32_t which) const {
  auto found = sized<tallyho_ability>();
  tallyho_get_ability(client, which, &found);
  return found;
}

std::optional<tallyho_entity> Game::entity(std::uint32_t id) const {
  const std::vector<tallyho_entity> all = list(tallyho_get_entities);
  const auto found = std::ranges::find(all, id, &tallyho_entity::id);
  return found != all.end() ? std::optional(*found) : std::nullopt;
}

tallyho_trace Game::trace(Vec3 from, Vec3 to, const Box& hull) const {
  const std::array points{to_c(from), to_c(to), to_c(hull.min), to_c(hull.max)};
  auto result = sized<tallyho_trace>();
  const tallyho_result outcome =
      hull == Box{}
          ? tallyho_trace_ray(client, &points[0], &points[1], &result)
          : tallyho_trace_box(client, &points[0], &points[1], &points[2], &points[3], &result);
  if (outcome != TALLYHO_OK) throw InputError("the trace failed");
  return result;
}

void Game::point_at(Vec3 point) {
  const Vec3 line = point - from_c(player().eye);
  input.yaw = to_degrees(yaw_of(line));
  input.pitch = to_degrees(pitch_of(line));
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
