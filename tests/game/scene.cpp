#include "tests/game/scene.hpp"

#include <algorithm>

#include "shared/util/error.hpp"

namespace tallyho::game {

Scene::Scene() {
  yard.name = yard.file = "yard";
  add_solid({{-768, -768, -64}, {768, 768, 0}});
  yard.bounds = {{-768, -768, -64}, {768, 768, 256}};
  yard.spawns = {{{.position = {-600, -600, 0}}, Team::red},
                 {{.position = {600, -600, 0}}, Team::blue}};
  yard.coops = {{Team::red, {{-700, 500, 0}, {-500, 700, 96}}},
                {Team::blue, {{500, 500, 0}, {700, 700, 96}}}};
  yard.dens = {{.position = {0, 700, 0}}};
}

void Scene::set(std::initializer_list<std::string_view> assignments) {
  SettingTable table;
  describe(table, settings);
  for (const std::string_view one : assignments)
    or_throw(table.declare(one.substr(0, one.find('='))));
  for (const std::string_view one : assignments) or_throw(table.assign(one));
}

std::string Scene::log() {
  std::string text;
  for (const Request& request : match().requests()) {
    if (const auto* line = std::get_if<request::Log>(&request)) text += line->line + "\n";
  }
  return text;
}

void Scene::add_wall(float x, float thickness) {
  add_solid({{x, -768, 0}, {x + thickness, 768, 256}});
}

std::shared_ptr<const Arena> Scene::arena() {
  if (!arena_) arena_ = prepare_arena(yard, settings);
  return arena_;
}

Match& Scene::match() {
  if (!match_) match_.emplace(settings, arena(), seed, first_tick, spawns, ruleset);
  return *match_;
}

Slot Scene::join(const JoinInfo& join_info) {
  Slot slot = 0;
  while (commands_.contains(slot)) ++slot;
  match().join(slot, join_info);
  commands_[slot] = {.slot = slot};
  return slot;
}

void Scene::leave(Slot slot) {
  match().leave(slot);
  commands_.erase(slot);
}

Slot Scene::soldier(Team team, Vec3 position, int health) {
  const Slot slot = join({"soldier", team, PlayerClass::soldier});
  put(slot, position, health);
  return slot;
}

Slot Scene::medic(Team team, Vec3 position, int health, int xp) {
  const Slot slot = join({"medic", team, PlayerClass::medic, {{xp}}});
  put(slot, position, health);
  return slot;
}

void Scene::look(Slot slot, double yaw, double pitch) {
  command(slot).input.yaw = from_degrees(yaw);
  command(slot).input.pitch = from_degrees(pitch);
}

void Scene::aim_at(Slot slot, Vec3 target) {
  const Vec3 way = target - eye_of(player(slot).state, settings.sim);
  command(slot).input.yaw = yaw_of(way);
  command(slot).input.pitch = pitch_of(way);
}

void Scene::run(int ticks) {
  std::vector<UserCommand> commands;
  commands.reserve(commands_.size());
  for (const auto& entry : commands_) commands.push_back(entry.second);
  for (int i = 0; i < ticks; ++i) match().step(commands);
}

void Scene::press(Slot slot, Button button) {
  const Buttons before = command(slot).input.buttons;
  command(slot).input.buttons |= bit_of(button);
  run(1);
  command(slot).input.buttons = before;
}

int Scene::run_until(const std::function<bool()>& done, int limit) {
  int ticks = 0;
  for (; ticks < limit && !done(); ++ticks) run(1);
  EXPECT_TRUE(done()) << "after " << ticks << " ticks";
  return ticks;
}

int Scene::run_until(EventType type) {
  const int before = count(type);
  return run_until([&] { return count(type) > before; });
}

const Entity* Scene::entity(EntityId id) {
  const auto entities = match().entities();
  const auto found = std::ranges::find(entities, id, &Entity::id);
  return found == entities.end() ? nullptr : &*found;
}

Events Scene::events(EventType type) {
  Events found;
  for (const Event& event : match().events()) {
    if (event.type == type) found.push_back(event);
  }
  return found;
}

}  // namespace tallyho::game
