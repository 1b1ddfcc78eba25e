#include "tests/net/rig.hpp"

#include <algorithm>
#include <stdexcept>

#include "server/level/load.hpp"
#include "shared/util/error.hpp"

namespace tallyho::test {
namespace {

constexpr int frames_per_tick = 4;

std::shared_ptr<const game::Arena> arena_of(const std::string& map,
                                            const game::MatchSettings& settings) {
  return game::prepare_arena(level::load_level(map, {}, settings.sim.movement), settings);
}

}  // namespace

std::optional<protocol::Reason> TestClient::ending() const {
  return client->ended() ? std::optional(client->ended()->reason) : std::nullopt;
}

int TestClient::count(EventType type) const {
  return static_cast<int>(std::ranges::count(events, type, &Event::type));
}

Rig::Rig(const RigOptions& options)
    : now(options.first_second),
      match(options.match,
            options.level ? game::prepare_arena(*options.level, options.match)
                          : arena_of(options.map, options.match),
            1, options.first_tick, std::nullopt, options.ruleset),
      server(options.net, key, match, commands, net::package_level(*match.arena()), accounts) {}

TestClient& Rig::add(client::LinkConditions conditions, client::ClientOptions options) {
  TestClient& player = players.emplace_back();
  player.relay = std::make_unique<client::Relay>(address(), conditions, players.size());
  if (!options.connection.server)
    options.connection.server = protocol::enet_connector(player.relay->address());
  player.client = or_throw(client::Client::connect(
      std::move(options), levels ? levels : std::make_shared<client::LevelCache>(), now));
  return player;
}

TestClient& Rig::join(client::LinkConditions conditions, client::ClientOptions options) {
  TestClient& player = add(conditions, std::move(options));
  run_until([&] { return player.client->playing() || player.ending(); }, 30);
  if (!player.client->playing()) throw std::runtime_error("the client could not join");
  return player;
}

void Rig::run(Seconds time) {
  run_until([] { return false; }, time);
}

bool Rig::run_until(const std::function<bool()>& done, Seconds limit) {
  const Seconds end = now + limit;
  while (!done()) {
    if (now >= end) return false;
    run_frame();
  }
  return true;
}

void Rig::change_map(const std::string& map, net::SharedPackage package) {
  match.change_arena(arena_of(map, match.settings()), server.joined_slots());
  server.change_level(package ? std::move(package) : net::package_level(*match.arena()));
}

void Rig::bake_visibility() {
  const auto bake = std::make_shared<net::VisibilityBake>(match.arena());
  bake->wait();
  server.set_visibility(bake);
}

void Rig::run_frame() {
  const Seconds frame = 1.0 / match.settings().sim.tick_rate / frames_per_tick;

  now += frame;

  if (++frames_ % frames_per_tick == 0 && !server_frozen) run_tick();
  for (TestClient& player : players) {
    player.relay->pump(now);
    if (player.frozen) continue;
    client::Client& client = *player.client;
    client.receive(now);
    player.events.insert(player.events.end(), client.events().begin(), client.events().end());
    while (client.wants_input()) client.advance(player.drive(client));
    client.send();
    player.relay->pump(now);
  }
}

void Rig::run_tick() {
  server.receive(now);
  for (const game::MatchCommand& command : commands) {
    if (!match.apply(command)) server.on_refused(command);
  }
  commands.clear();
  match.step(server.pick_inputs());
  server.replicate();
  server.flush();
  each_tick();
  match.clear_events();
  std::ranges::copy(server.connection_events(), std::back_inserter(connection_events));
  server.clear_events();
}

std::function<Input(const client::Client&)> masher(std::uint64_t seed, Buttons allowed) {
  return [random = Random(seed), input = Input{full_axis}, allowed](const client::Client&) mutable {
    if (random.chance(0.1F))
      input.buttons = static_cast<Buttons>(random.next() & random.next()) & allowed;
    if (random.chance(0.03F)) input.right = static_cast<std::int8_t>(random.below(255) - 127);
    if (random.chance(0.02F)) input.yaw = wrap_angle(random.below(65536));
    input.pitch = wrap_angle(random.below(8000) - 4000);
    return input;
  };
}

client::ClientOptions on_team(Team team) {
  client::ClientOptions options;
  options.hello.team = team;
  return options;
}

client::ClientOptions unpacked(client::ClientOptions options) {
  options.hello.capabilities = options.hello.capabilities.without(protocol::Capability::packed);
  return options;
}

}  // namespace tallyho::test
