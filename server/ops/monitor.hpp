// Gathers metrics and reports at the end of each tick.
#pragma once

#include "server/ops/admin_command.hpp"
#include "server/ops/http_settings.hpp"
#include "server/ops/mailbox.hpp"
#include "server/ops/report.hpp"

namespace tallyho::ops {

/// All that the tick thread shares with the threads of HTTP and the console.
struct OpsChannels {
  Latest<Metrics> metrics;
  OnRequest<Report> report;
  OnRequest<Report> console_report;
  OnRequest<Scene> scene;
  Latest<std::vector<AdminToken>> tokens;
  AdminQueue commands;
};

/// Watches the server from the tick thread, and leaves what it sees in OpsChannels.
class Monitor {
 public:
  /// `profiles` is null on a server without a store.
  Monitor(const game::MatchView& match, const net::NetServer& net,
          const store::ProfileService* profiles);

  /// At the start, and after a change of map or of settings.
  void set_info(ServerInfo info);
  void set_results(ResultCounts counts) { metrics_.results = counts; }

  /// Before the events of the match and of the network are cleared.
  void note_events();

  /// The tick ended after the next was due, and `skipped` more were given up.
  void note_late_tick(std::int64_t skipped);

  void end_tick(const TickTimer& timer, ServiceState service);

  /// Whether a live view has asked lately.
  bool is_watched() const { return match_.tick() < watched_until_; }

  /// The player of that account among those who have left lately, or null.
  const RecentPlayer* find_recent(std::string_view account) const;
  void fill(Report& report) const;

  OpsChannels& channels() { return channels_; }

 private:
  void note_connection(const net::ConnectionEvent& event);
  void count_time(const TickTimer& timer);
  void sample();

  const game::MatchView& match_;
  std::shared_ptr<const SimSettings> sim_;
  const net::NetServer& net_;
  const store::ProfileService* profiles_;
  std::shared_ptr<const ServerInfo> info_;
  std::string run_ = crypto::random_hex(8);
  std::vector<RecentPlayer> recent_;
  Metrics metrics_;
  Seconds slowest_tick_ = 0;
  Feed feed_;
  std::uint64_t feed_count_ = 0;
  Tick watched_until_ = 0;
  OpsChannels channels_;
};

}  // namespace tallyho::ops
