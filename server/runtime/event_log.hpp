// The log lines for connections and for the match's events.
#pragma once

#include "server/net/net_server.hpp"
#include "server/runtime/log.hpp"

namespace tallyho::runtime {

/// The line that the log gives an event; empty for one that is too small or too frequent to log.
std::string describe_event(const Event& event, const game::MatchView& match);

/// Writes what happens on the server to the log, at a rate that strangers cannot raise.
class EventLog {
 public:
  explicit EventLog(const Log& log) : log_(log) {}

  /// After each step.
  void record(const game::MatchView& match, const net::NetServer& net, Seconds now);

 private:
  void record(const net::ConnectionEvent& event, Seconds now);
  void log_refusal(std::string_view line, const LogFields& fields, Seconds now);
  void summarise(const net::NetStats& stats);

  const Log& log_;
  RateLimit refusals_;
  std::uint64_t unlogged_refusals_ = 0;
  Seconds next_summary_ = 0;
  net::NetStats summarised_;
};

}  // namespace tallyho::runtime
