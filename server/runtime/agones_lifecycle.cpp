#include "server/runtime/agones_lifecycle.hpp"

#include <fmt/core.h>

#include "server/store/profile.hpp"

namespace tallyho::runtime {
namespace {

constexpr std::string_view metadata_prefix = "tallyho/";

/// The spool goes with the pod, so a server waits this long for the database and the backend.
constexpr Seconds max_delivery_wait = 300;
/// Enough for a write that is merely under way.
constexpr Seconds usual_delivery_time = 1;

/// A matchmaker may keep other things in the list, for which nobody would ever come.
std::vector<std::string> seats_in(std::vector<std::string> values) {
  std::erase_if(values, [](const std::string& value) { return !store::has_account_prefix(value); });
  return values;
}

}  // namespace

SettingList settings_from(const ops::GameServer& game_server, const Config& config) {
  std::map<std::string, std::string> values;
  for (const auto* metadata : {&game_server.labels, &game_server.annotations}) {
    for (const auto& [name, value] : *metadata) {
      if (name.starts_with(metadata_prefix)) values[name.substr(metadata_prefix.size())] = value;
    }
  }
  if (const auto mode = values.extract("mode")) values["match.mode"] = mode.mapped();
  if (const auto map = values.extract("map")) {
    const auto known = std::ranges::find_if(config.maps, [&](const std::string& entry) {
      return RotationEntry(entry).name() == map.mapped();
    });
    values["server.maps"] = known != config.maps.end() ? *known : map.mapped();
  }
  return {values.begin(), values.end()};
}

AgonesLifecycle::AgonesLifecycle(std::uint16_t port, Server& server, const Log& log)
    : server_(server),
      log_(log),
      agones_(
          port, [&log](std::string_view line) { log.info(line); },
          [&log](std::string_view line) { log.warn(line); }) {
  server.make_match_last();
  // A player can be quicker than the word of their allocation, so each waits a moment for it.
  if (server.config().agones.wait_for_allocation)
    server.net().hold_joins({{protocol::Reason::restarting, "this server has not been allocated"}});
}

bool AgonesLifecycle::update(Seconds now) {
  if (const auto game_server = agones_.take_change()) on_change(*game_server, now);
  agones_.beat(server_.net(), server_.takes_players() && !finished_at_);
  if (!finished_at_) {
    if (!has_failed_ && !server_.finished() && !is_abandoned(now)) return true;
    finished_at_ = now;
    server_.begin_stop();
  }
  const Seconds waited = now - *finished_at_;
  if (waited > usual_delivery_time && !std::exchange(has_told_of_wait_, true))
    log_.warn("Agones: waiting for the database and the backend before shutting down");
  return server_.has_undelivered() && waited < max_delivery_wait;
}

void AgonesLifecycle::on_change(const ops::GameServer& game_server, Seconds now) {
  if (game_server.port) server_.net().set_mapped_port(*game_server.port);
  server_.net().set_seats(seats_in(game_server.players));
  server_.set_game_server(game_server);
  if (!game_server.is_allocated) return;
  // A later allocation only sends more players, to the match that there is.
  const auto stamp = game_server.annotations.find("agones.dev/last-allocated");
  const std::string allocation = stamp != game_server.annotations.end() ? stamp->second : "";
  if (!occupied_at_) on_allocated(game_server);
  if (std::exchange(allocation_, allocation) != allocation || !occupied_at_) occupied_at_ = now;
}

void AgonesLifecycle::on_allocated(const ops::GameServer& game_server) {
  log_.info("Agones: allocated");
  net::NetServer& net = server_.net();
  SettingList values = settings_from(game_server, server_.config());
  if (values.empty()) return net.release_joins();
  // Nobody may come in before any password is set. Then they only wait a moment for the map.
  if (net.session_count() == 0)
    net.hold_joins({{protocol::Reason::restarting, "this server is being set up"}});
  const auto on_ready = [this](const Result<>& ready) {
    if (ready) return server_.net().release_joins();
    has_failed_ = true;
    log_.error("Agones: the allocation cannot be served: " + ready.error().message);
  };
  server_.set_up(
      std::move(values), [&net] { net.hold_joins(std::nullopt); }, on_ready);
}

bool AgonesLifecycle::is_abandoned(Seconds now) {
  const int empty_ms = server_.config().agones.empty_ms;
  if (!occupied_at_ || empty_ms == 0) return false;
  if (server_.net().session_count() > 0) occupied_at_ = now;
  if (now - *occupied_at_ < empty_ms / 1000.0) return false;
  log_.info(fmt::format("Agones: nobody has been here for {} s", empty_ms / 1000.0));
  return true;
}

}  // namespace tallyho::runtime
