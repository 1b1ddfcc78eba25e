// Copies of the game's state, made on the tick thread for another to put into words.
#pragma once

#include "server/net/net_server.hpp"
#include "server/ops/metrics.hpp"

namespace tallyho::ops {

struct PlayerReport {
  Standing standing;
  Address address;
  std::string account;  ///< empty for one with no client: a bot, or a player in a recording
  bool muted = false;
  int round_trip_ms = 0;
  float loss = 0;
  float speed = 0;  ///< horizontal
  std::optional<float> speed_cap;
};

/// One who has left.
struct RecentPlayer {
  std::string name;
  std::string account;
  Address address;
  store::UnixTime left_at = 0;
};

constexpr std::size_t max_recent_players = 50;

/// What the API says of the server that neither the match nor the network knows.
struct ServerInfo {
  std::string name;
  std::vector<std::string> rotation;  ///< the maps' short names
  std::string rotation_entry;         ///< the one that is being played
};

struct Report {
  Metrics metrics;
  std::shared_ptr<const ServerInfo> info;
  std::vector<RecentPlayer> recent;  ///< the last to leave first
  std::string map;
  std::string mode;
  std::weak_ptr<const game::Arena> arena;
  protocol::Epoch epoch = 0;
  Tick tick = 0;
  Phase phase = Phase::warm_up;
  std::optional<Tick> phase_end;
  int red_score = 0;
  int blue_score = 0;
  std::vector<PlayerReport> players;
  std::shared_ptr<const SimSettings> sim;  ///< for the names in its tables
};

struct FoxPath {
  EntityId fox = no_entity;
  std::size_t corners = 0;  ///< how many of Scene::corners are its, after those of the last path
};

struct FeedItem {
  std::uint64_t number = 0;  ///< from 1; 0 is an empty item
  Event event;
};

/// The last few events worth telling, each at its number modulo the size.
using Feed = std::array<FeedItem, 64>;

/// What the live view shows.
struct Scene {
  Report report;
  std::string run;  ///< differs after a restart
  std::vector<Entity> entities;
  std::vector<FoxPath> paths;
  std::vector<Vec3> corners;
  std::vector<PlacedMover> movers;
  std::vector<HudItem> hud;  ///< those that are for everybody
  Feed feed;
};

void fill_report(Report& report, const game::MatchView& match, const net::NetServer& net);
void fill_scene(Scene& scene, const game::MatchView& match);

}  // namespace tallyho::ops
