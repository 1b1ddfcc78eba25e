#include "server/ops/json_api.hpp"

#include <cmath>
#include <numeric>

#include <nlohmann/json.hpp>

#include "server/game/event_table.hpp"
#include "server/level/picture.hpp"
#include "shared/util/io/command_line.hpp"

namespace tallyho::ops {
namespace {

using Json = nlohmann::json;

constexpr int match_result_version = 1;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json skills_json(const Standing& standing, const SkillTable& skills) {
  Json json = Json::object();
  for (std::size_t index = 0; const auto& [xp, level] : standing.skills)
    json[std::string(skills.name_of(static_cast<Skill>(index++)))] = {{"xp", xp}, {"level", level}};
  return json;
}

Json player_json(const PlayerReport& player, const SimSettings& sim, bool for_admin) {
  const Standing& standing = player.standing;
  Json json{{"slot", standing.slot},
            {"name", standing.name},
            {"bot", standing.bot},
            {"team", name_of(standing.team)},
            {"class", sim.classes.name_of(standing.player_class)},
            {"score", standing.score},
            {"kills", standing.kills},
            {"deaths", standing.deaths},
            {"first_aid_xp", standing.skills[0].xp},
            {"first_aid_level", standing.skills[0].level},
            {"skills", skills_json(standing, sim.skills)},
            {"ping_ms", player.round_trip_ms}};
  if (!for_admin) return json;
  json["address"] = player.account.empty() ? "" : to_string(player.address);
  json["account"] = player.account;
  json["muted"] = player.muted;
  json["loss"] = std::round(double{player.loss} * 1e4) / 1e4;
  json["speed"] = std::lround(player.speed);
  json["speed_cap"] = player.speed_cap ? Json(std::lround(*player.speed_cap)) : Json();
  return json;
}

Json status_json(const Report& report, bool for_admin) {
  const Metrics& metrics = report.metrics;
  Json players = Json::array();
  for (const PlayerReport& player : report.players)
    players.push_back(player_json(player, *report.sim, for_admin));
  Json seconds_left;
  if (report.phase_end) {
    seconds_left = std::max<Tick>(*report.phase_end - report.tick, 0) / metrics.tick_rate;
  }
  Json json{{"name", report.info->name},
            {"version", program_version()},
            {"state", name_of(metrics.service)},
            {"map", report.map},
            {"mode", report.mode},
            {"tick", report.tick},
            {"tick_rate", metrics.tick_rate},
            {"phase", name_of(report.phase)},
            {"seconds_left", seconds_left},
            {"teams", {{"red", report.red_score}, {"blue", report.blue_score}}},
            {"max_players", metrics.max_players}};
  json["players"] = std::move(players);
  if (!for_admin) return json;
  json["rotation"] = report.info->rotation;
  json["rotation_entry"] = report.info->rotation_entry;
  Json& recent = json["recent"] = Json::array();
  for (const RecentPlayer& player : report.recent) {
    recent.push_back({{"name", player.name},
                      {"account", player.account},
                      {"address", to_string(player.address.ip)},
                      {"left_at", player.left_at}});
  }
  return json;
}

void append_point(Json& points, Vec3 point) {
  points.push_back(std::lround(point.x));
  points.push_back(std::lround(point.y));
}

Json outline_json(std::span<const Vec3> corners) {
  Json points = Json::array();
  for (const Vec3 corner : corners) append_point(points, corner);
  return points;
}

Json offset_json(Vec3 offset) {
  return {std::lround(offset.x), std::lround(offset.y), std::lround(offset.z)};
}

Json mover_json(const Mover& mover, ActuatorKind kind, const level::Overlay::Shape& shape) {
  Json outlines = Json::array();
  for (const Polygon& outline : shape.outlines) {
    Json& points = outlines.emplace_back(Json::array());
    for (const Vec3d corner : outline) append_point(points, to_float(corner));
  }
  const auto [low, high] =
      std::ranges::minmax(mover.path, {}, [](const Keyframe& it) { return it.offset.z; });
  return {{"kind", name_of(kind)},
          {"colour", shape.colour},
          {"outlines", outlines},
          {"start", offset_json(mover.path.front().offset)},
          {"heights", {std::lround(low.offset.z), std::lround(high.offset.z)}}};
}

/// A row rather than an object, as there may be thousands.
Json entity_json(const Entity& entity) {
  const auto& [id, status, pose] = entity;
  Json row{id,
           name_of(status.kind),
           status.generation << 8 | status.warps,
           name_of(status.team),
           status.state,
           status.health,
           std::lround(to_degrees(pose.yaw)),
           pose.firing};
  append_point(row, pose.position);
  row.push_back(std::lround(pose.position.z));
  return row;
}

Json hud_json(const HudItem& item) {
  return {
      {"kind", name_of(item.kind)}, {"text", item.text},
      {"team", name_of(item.team)}, {"progress", item.progress < 0 ? Json() : Json(item.progress)},
      {"entity", item.entity},      {"box", outline_json({{item.box.min, item.box.max}})}};
}

Json feed_json(const Feed& feed, const SkillTable& skills) {
  Json items = Json::array();
  for (const auto& [number, event] : feed) {
    if (number == 0) continue;
    items.push_back({{"number", number},
                     {"type", name_of(event.type)},
                     {"line", game::row_of(event.type).feed.pattern_for(event)},
                     {"actor", event.actor},
                     {"target", event.target},
                     {"team", name_of(event.team)},
                     {"value", event.value},
                     {"skill", skills[event.skill].shown_name()},
                     {"text", event.text}});
  }
  return items;
}

Json load_json(const Metrics& metrics) {
  const auto& counts = metrics.tick_time.counts;
  return {{"ticks", std::accumulate(counts.begin(), counts.end(), std::uint64_t{0})},
          {"tick_seconds", metrics.tick_time.sum},
          {"slowest_tick_seconds", metrics.slowest_tick},
          {"sent_bytes", metrics.traffic.bytes_sent},
          {"received_bytes", metrics.traffic.bytes_received}};
}

}  // namespace

std::string public_status_json(const Report& report) { return dump(status_json(report, false)); }

std::string admin_status_json(const Report& report) { return dump(status_json(report, true)); }

std::string scene_json(const Scene& scene) {
  Json json = status_json(scene.report, true);
  json["epoch"] = scene.report.epoch;
  json["run"] = scene.run;
  json["load"] = load_json(scene.report.metrics);
  json["feed"] = feed_json(scene.feed, scene.report.sim->skills);
  Json& hud = json["hud"] = Json::array();
  for (const HudItem& item : scene.hud) hud.push_back(hud_json(item));
  Json& entities = json["entities"] = Json::array();
  for (const Entity& entity : scene.entities) entities.push_back(entity_json(entity));
  Json& movers = json["movers"] = Json::array();
  for (const PlacedMover& mover : scene.movers) movers.push_back(offset_json(mover.offset));
  Json& paths = json["paths"] = Json::object();
  std::span<const Vec3> corners = scene.corners;
  for (const FoxPath& path : scene.paths) {
    paths[std::to_string(path.fox)] = outline_json(corners.first(path.corners));
    corners = corners.subspan(path.corners);
  }
  return dump(json);
}

std::string level_json(const game::Arena& arena, protocol::Epoch epoch, std::string_view mode) {
  using enum level::PictureStyle;
  const auto style = mode == game::built_in_mode ? bare : bare_without_farm;
  Json json{{"epoch", epoch}, {"plan", level::draw_picture(arena.level, arena.world, style)}};
  Json& polygons = json["navmesh"] = Json::array();
  for (const auto& polygon : arena.nav_mesh.polygons()) polygons.push_back(outline_json(polygon));
  const Geometry& geometry = arena.world.geometry();
  const level::Overlay overlay = level::overlay_of(geometry);
  Json& movers = json["movers"] = Json::array();
  for (const Mover& mover : geometry.movers) {
    const ActuatorKind kind = geometry.actuators[mover.actuator].kind;
    movers.push_back(mover_json(mover, kind, overlay.movers[movers.size()]));
  }
  Json& legend = json["legend"] = Json::array();
  for (const auto& [name, colour] : overlay.legend)
    legend.push_back({{"name", name}, {"colour", colour}});
  return dump(json);
}

std::string match_result_json(const MatchResult& result) {
  const Report& report = result.report;
  Json players = Json::array();
  const auto add = [&](const PlayerReport& player, bool has_left) {
    Json& json = players.emplace_back(player_json(player, *report.sim, false));
    for (const char* key : {"ping_ms", "first_aid_xp", "first_aid_level"}) json.erase(key);
    json["account"] = player.account;
    json["left"] = has_left;
  };
  for (const PlayerReport& player : report.players) add(player, false);
  for (const PlayerReport& player : result.leavers) add(player, true);
  Json json{{"version", match_result_version},
            {"id", result.id},
            {"server", report.info->name},
            {"map", report.map},
            {"mode", report.mode},
            {"started_at", result.started_at},
            {"ended_at", result.ended_at},
            {"winner", result.winner == Team::spectator ? Json() : Json(name_of(result.winner))},
            {"teams", {{"red", report.red_score}, {"blue", report.blue_score}}}};
  json["players"] = std::move(players);
  if (const auto& game_server = result.game_server) {
    json["agones"] = {{"name", game_server->name},
                      {"labels", game_server->labels},
                      {"annotations", game_server->annotations}};
  }
  return dump(json);
}

}  // namespace tallyho::ops
