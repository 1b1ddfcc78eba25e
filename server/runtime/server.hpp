// The server, and its tick.
#pragma once

#include "server/ops/monitor.hpp"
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
  /// Throws InputError or EnvironmentError when any part cannot start.
  Server(const Config& config, const Log& log, Tick first_tick = 0);

  /// If the config asks for it. Call it before the first tick.
  void start_recording() { recorder_ = make_recorder(config_, match_, net_, log_); }

  /// Logs that players may connect.
  void announce_start() const;

  void tick(Seconds now) override;

  /// No other match follows this one.
  void make_match_last() { last_match_ = true; }
  /// Whether the last match is over, or the server has drained.
  bool finished() const override;
  void begin_stop() override;

  /// Applies a command in the next tick.
  void queue(game::MatchCommand command) { commands_.push_back(std::move(command)); }

  const net::NetServer& net() const override { return net_; }
  protocol::UpgradeQueue& upgrades() { return net_.upgrades(); }
  store::ProfileService& profiles() { return profiles_; }
  ops::Monitor& monitor() override { return monitor_; }

 private:
  void gather_commands(Seconds now);
  void rotate();
  void run_admin_command();
  void simulate();
  void apply_commands();
  void publish(Seconds now);
  void end_tick(const ops::TickTimer& timer);
  bool is_last_match() const { return last_match_ || admin_.draining(); }
  void announce_map();

  const Config& config_;
  const Log& log_;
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
  Admin admin_;
  ScriptRequests script_requests_{match_, net_, admin_, log_};
  std::shared_ptr<ops::AdminQueue::Ticket> admin_ticket_;  ///< of this tick
  std::unique_ptr<record::Recorder> recorder_;
  bool last_match_ = false;
  bool stopping_ = false;
};

}  // namespace tallyho::runtime
