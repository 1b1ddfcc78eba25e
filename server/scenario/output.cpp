#include "server/scenario/output.hpp"

#include <nlohmann/json.hpp>

#include "server/game/event_table.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::scenario {
namespace {

/// Keeps keys in order, and prints a float with the digits that it has rather than a double's.
using TickJson = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                      std::int64_t, std::uint64_t, float>;

TickJson vector_json(Vec3 v) { return {v.x, v.y, v.z}; }

TickJson team_json(Team team) {
  return team == Team::spectator ? TickJson() : TickJson(name_of(team));
}

TickJson skills_json(const Standing& standing, const SkillTable& skills) {
  TickJson json = TickJson::object();
  for (const Skill skill : skills.ids()) {
    const auto [xp, level] = standing.skills[index_of(skill)];
    json[skills[skill].name] = {{"xp", xp}, {"level", level}};
  }
  return json;
}

void add_weapon(TickJson& json, const PlayerState& state, const SimSettings& sim) {
  const Weapon weapon = weapon_in_hand(state, sim);
  json["weapon"] = sim.weapons.name_of(weapon);
  json["loaded"] = rounds_loaded(state, weapon, sim);
  json["spare_ammo"] = spare_rounds(state, weapon, sim);
  json["reloading"] = state.inventory.reload_ticks > 0;
}

TickJson player_json(const game::Player& player, const SimSettings& sim) {
  const MoverId ground_mover = player.state.ground_mover;
  TickJson json{{"name", player.standing.name},
                {"position", vector_json(player.state.position)},
                {"velocity", vector_json(player.state.velocity)},
                {"on_ground", player.state.on_ground},
                {"duck", name_of(player.state.duck)},
                {"health", player.health},
                {"charge", charge_of(player.state, sim)},
                {"score", player.standing.score},
                {"first_aid_xp", player.standing.skills[0].xp},
                {"first_aid_level", player.standing.skills[0].level},
                {"medium", name_of(player.state.medium)},
                {"ground_mover", ground_mover == no_mover ? TickJson() : TickJson(ground_mover)},
                {"team", name_of(player.team())},
                {"class", sim.classes.name_of(player.standing.player_class)},
                {"skills", skills_json(player.standing, sim.skills)}};
  add_weapon(json, player.state, sim);
  return json;
}

TickJson bodies_json(const game::Match& match, EntityKind kind) {
  TickJson list = TickJson::array();
  for (const game::Body& body : match.bodies()) {
    if (body.kind != kind) continue;
    list.push_back({{"id", body.id},
                    {"position", vector_json(body.motion.position)},
                    {"velocity", vector_json(body.motion.velocity)}});
    if (kind == EntityKind::projectile)
      list.back()["weapon"] = match.settings().sim.weapons.name_of(body.weapon);
  }
  return list;
}

TickJson chickens_json(const game::Match& match) {
  TickJson list = TickJson::array();
  for (const Entity& entity : match.entities()) {
    if (entity.status.kind != EntityKind::chicken) continue;
    list.push_back({{"id", entity.id}, {"position", vector_json(entity.pose.position)}});
  }
  return list;
}

TickJson objects_json(const game::Match& match) {
  TickJson list = TickJson::array();
  for (const auto& [id, status, pose] : match.entities()) {
    if (id < first_object_id) continue;
    const game::Player* carrier = match.player(status.link);
    list.push_back(
        {{"id", id},
         {"kind", status.kind == EntityKind::object
                      ? name_of(static_cast<ObjectShape>(status.state))
                      : name_of(status.kind)},
         {"team", team_json(status.team)},
         {"position", vector_json(pose.position)},
         {"carrier", carrier != nullptr ? TickJson(carrier->standing.name) : TickJson()}});
  }
  return list;
}

TickJson hud_json(const game::Match& match) {
  TickJson list = TickJson::array();
  for (const game::HudEntry& entry : match.hud()) {
    const HudItem& item = entry.item;
    list.push_back({{"name", entry.key},
                    {"kind", name_of(item.kind)},
                    {"text", item.text},
                    {"team", team_json(item.team)},
                    {"progress", item.progress < 0 ? TickJson() : TickJson(item.progress)}});
  }
  return list;
}

TickJson foxes_json(const game::Animals& animals) {
  TickJson list = TickJson::array();
  for (int i = 0; i < animals.fox_count(); ++i) {
    const game::FoxView fox = animals.fox(i);
    list.push_back({{"id", fox.id},
                    {"position", vector_json(fox.position)},
                    {"state", name_of(fox.state)},
                    {"prey", fox.prey == no_entity ? TickJson() : TickJson(fox.prey)}});
  }
  return list;
}

TickJson movers_json(const WorldView& level) {
  const Geometry& geometry = level.world().geometry();
  TickJson list = TickJson::array();
  for (const PlacedMover& mover : level.movers()) {
    list.push_back({{"id", mover.id},
                    {"kind", name_of(geometry.actuators[geometry.movers[mover.id].actuator].kind)},
                    {"position", vector_json(mover.bounds.centre())}});
  }
  return list;
}

/// A player goes under `role`, by name. Anything else goes under its kind, by id.
void add_party(TickJson& json, const char* role, EntityId id, const Event& event,
               const game::Match& match) {
  if (id == no_entity) return;
  if (const game::Player* player = match.player(id)) {
    json[role] = player->standing.name;
  } else if (id >= first_object_id) {
    json["object"] = id;
  } else if (id >= first_fox_id) {
    json[id >= first_chicken_id ? "chicken" : "fox"] = id;
  } else {
    json[name_of(event.type).starts_with("pack") ? "pack" : "grenade"] = id;
  }
}

void add_details(TickJson& json, const Event& event, const SimSettings& sim) {
  const game::EventRow& row = game::row_of(event.type);
  if (!row.value_name.empty()) json[std::string(row.value_name)] = event.value;
  if (row.has_position) json["position"] = vector_json(event.position);
  if (row.has_velocity) json["velocity"] = vector_json(event.velocity);
  if (row.has_weapon) json["weapon"] = sim.weapons.name_of(event.weapon);
  if (row.has_skill) json["skill"] = sim.skills.name_of(event.skill);
  if (row.has_text) json["text"] = event.text;
  // The values of these two are enums.
  if (event.type == EventType::ability)
    json["ability"] = sim.abilities.name_of(static_cast<Ability>(event.value));
  if (event.type == EventType::phase_changed) {
    json["phase"] = name_of(static_cast<Phase>(event.value));
    json["winner"] = team_json(event.team);
  }
}

TickJson event_json(const Event& event, const game::Match& match) {
  TickJson json{{"type", name_of(event.type)}};
  add_party(json, "player", event.actor, event, match);
  add_party(json, "target", event.target, event, match);
  add_details(json, event, match.settings().sim);
  return json;
}

}  // namespace

std::string tick_as_json(const game::Match& match) {
  TickJson players = TickJson::array();
  for (const game::Player& player : match.players()) {
    players.push_back(player_json(player, match.settings().sim));
  }
  TickJson events = TickJson::array();
  for (const Event& event : match.events()) {
    if (game::row_of(event.type).in_scenarios) events.push_back(event_json(event, match));
  }

  TickJson line;
  line["tick"] = match.tick();
  line["teams"] = {{"red", match.team_score(Team::red)}, {"blue", match.team_score(Team::blue)}};
  line["players"] = std::move(players);
  line["packs"] = bodies_json(match, EntityKind::pack);
  line["grenades"] = bodies_json(match, EntityKind::grenade);
  line["chickens"] = chickens_json(match);
  line["foxes"] = foxes_json(match.animals());
  line["movers"] = movers_json(match.world());
  line["events"] = std::move(events);
  line["phase"] = name_of(match.phase());
  line["projectiles"] = bodies_json(match, EntityKind::projectile);
  line["objects"] = objects_json(match);
  line["hud"] = hud_json(match);
  return line.dump(-1, ' ', false, TickJson::error_handler_t::replace);
}

}  // namespace tallyho::scenario
