#include "server/ops/json_api.hpp"

#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/game/event_table.hpp"
#include "server/level/picture.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/command_line.hpp"
#include "shared/util/text.hpp"

namespace tallyho::ops {
namespace {

using Json = nlohmann::json;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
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

/// The members of a request's object, each of which must be taken once.
class Fields {
 public:
  explicit Fields(std::string_view body)
      : json_(trim(body).empty() ? Json::object() : Json::parse(body, nullptr, false)) {
    if (!json_.is_object()) throw InputError("the body is not a JSON object");
  }

  bool has(const char* name) const { return json_.contains(name); }

  std::string text(const char* name, std::size_t max_bytes) {
    const Json value = take(name);
    if (!value.is_string()) throw InputError(name, 0, "expected a string");
    const auto& given = value.get_ref<const std::string&>();
    if (given.size() > max_bytes) {
      throw InputError(name, 0, fmt::format("longer than {} bytes", max_bytes));
    }
    std::string line(trim(plain_line(given, max_bytes)));
    if (line.empty()) throw InputError(name, 0, "is empty");
    return line;
  }

  int integer(const char* name, Range<int> range) {
    const Json value = take(name);
    if (!value.is_number_integer() || value < range.min || value > range.max) {
      throw InputError(name, 0,
                       fmt::format("expected a whole number from {} to {}", range.min, range.max));
    }
    return value.get<int>();
  }

  std::string player() {
    if (has("player") && json_["player"].is_number()) {
      return std::to_string(integer("player", {0, max_slots - 1}));
    }
    return text("player", max_word_bytes);
  }

  std::string target() { return store::parse_ban_target(text("target", max_word_bytes)); }
  std::string map() { return text("map", max_word_bytes); }
  std::string reason() { return has("reason") ? text("reason", store::max_ban_reason_bytes) : ""; }

  void refuse_the_rest() const {
    if (!json_.empty()) throw InputError("unknown field " + quote(json_.begin().key()));
  }

 private:
  static constexpr std::size_t max_word_bytes = 256;

  Json take(const char* name) {
    if (!has(name)) throw InputError(name, 0, "is missing");
    Json value = std::move(json_[name]);
    json_.erase(name);
    return value;
  }

  Json json_;
};

void parse_ban(AdminCommand& command, Fields& fields) {
  if (fields.has("player") == fields.has("target")) {
    throw InputError("a ban needs either a player or a target");
  }
  if (fields.has("player")) command.player = fields.player();
  if (fields.has("target")) command.target = fields.target();
  if (fields.has("minutes")) command.minutes = fields.integer("minutes", {1, max_ban_minutes});
  command.reason = fields.reason();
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

AdminCommand parse_admin_command(AdminAction action, std::string_view body) {
  Fields fields(body);
  AdminCommand command{action};
  switch (action) {
    case AdminAction::say: command.text = fields.text("text", max_chat_bytes); break;
    case AdminAction::kick:
      command.player = fields.player();
      command.reason = fields.reason();
      break;
    case AdminAction::mute:
    case AdminAction::unmute: command.player = fields.player(); break;
    case AdminAction::ban: parse_ban(command, fields); break;
    case AdminAction::unban: command.target = fields.target(); break;
    case AdminAction::map: command.map = fields.map(); break;
    case AdminAction::bans:
    case AdminAction::drain: break;
  }
  fields.refuse_the_rest();
  return command;
}

std::string result_json(AdminAction action, const AdminResult& result) {
  if (action != AdminAction::bans) return dump({{"message", result.message}});
  Json bans = Json::array();
  for (const store::Ban& ban : result.bans) {
    bans.push_back(
        {{"target", ban.target}, {"reason", ban.reason}, {"expires_at", or_null(ban.expires_at)}});
  }
  return dump({{"bans", bans}});
}

std::string agones_list_json(const std::vector<std::string>& values) {
  return dump({{"values", values}});
}

}  // namespace tallyho::ops
