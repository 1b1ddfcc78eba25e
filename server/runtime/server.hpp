// The server, and its tick.
#pragma once

#include "server/ops/result_sender.hpp"
#include "server/runtime/admin.hpp"
#include "server/runtime/event_log.hpp"
#include "server/runtime/recording.hpp"
#include "server/runtime/rotation.hpp"
#include "server/runtime/script_requests.hpp"
#include "server/runtime/stored_accounts.hpp"
#include "server/runtime/tick_loop.hpp"

namespace tallyho::runtime {

/// All the parts of a served match, wired together.
class Server final : public TickedServer {
 public:
  /// A reload calls `load`; without one it goes back to `config`. Throws InputError or
  /// EnvironmentError when any part cannot start.
  Server(const Config& config, const Log& log, ConfigLoader load = nullptr);

  /// If the config asks for it. Call it before the first tick.
  void start_recording() { recorder_ = make_recorder(config_, match_, net_, log_); }

  /// Logs that players may connect.
  void announce_start() const;

  void tick(Seconds now) override;

  /// As `admin reload`, with the answer going to the log.
  void reload(const std::string& by);
  /// Sets these until the process ends, and then starts afresh on the rotation's first map if
  /// anything has to wait for a new match. `on_set` comes between the two.
  void set_up(SettingList values, std::function<void()> on_set, Rotation::RequestCallback on_ready);

  /// No other match follows this one.
  void make_match_last() { last_match_ = true; }
  /// Whether one who joined now would have a match to play.
  bool takes_players() const;
  /// Whether the last match is over, or the server has drained.
  bool finished() const;
  void begin_stop() override;

  /// Whether the database or the backend has yet to take something.
  bool has_undelivered() const;
  /// After the last tick: gives both a moment, and leaves the rest in the spool. False, and logged,
  /// if anything is lost.
  bool close();

  /// Applies a command in the next tick.
  void queue(game::MatchCommand command) { commands_.push_back(std::move(command)); }

  /// For the results of matches.
  void set_game_server(ops::GameServer game_server) { game_server_ = std::move(game_server); }

  /// As it is in force.
  const Config& config() const { return config_; }
  net::NetServer& net() { return net_; }
  const net::NetServer& net() const override { return net_; }
  protocol::UpgradeQueue& upgrades() { return net_.upgrades(); }
  ops::Monitor& monitor() override { return monitor_; }

 private:
  void gather_commands(Seconds now);
  void rotate(Seconds now);
  void apply(const ConfigChange& change, Seconds now);
  void share_config();
  void run_admin_command();
  void simulate();
  void apply_commands();
  void publish(Seconds now);
  void end_tick(const ops::TickTimer& timer);
  bool is_last_match() const { return last_match_ || admin_.draining(); }
  void announce_map() const;

  Config config_;
  const Log& log_;
  Reconfigurer reconfigurer_;
  Rotation rotation_;
  crypto::KeyPair key_;
  store::ProfileService profiles_;
  StoredAccounts accounts_;
  game::Match match_;
  game::CommandQueue commands_;
  net::NetServer net_;
  bots::BotManager bots_;
  std::vector<game::UserCommand> inputs_;  ///< kept only for its memory
  EventLog event_log_;
  ops::Monitor monitor_;
  ops::ResultCollector result_collector_;
  ops::ResultSender results_;
  std::optional<ops::GameServer> game_server_;
  Admin admin_;
  ScriptRequests script_requests_{match_, net_, admin_, log_};
  std::vector<std::shared_ptr<ops::AdminQueue::Ticket>> answered_;  ///< in this tick
  std::unique_ptr<record::Recorder> recorder_;
  bool last_match_ = false;
  bool stopping_ = false;
};

}  // namespace tallyho::runtime
