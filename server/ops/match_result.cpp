#include "server/ops/match_result.hpp"

#include <fmt/chrono.h>

namespace tallyho::ops {

std::optional<MatchResult> ResultCollector::collect(const game::MatchView& match,
                                                    const net::NetServer& net,
                                                    const Monitor& monitor) {
  for (const net::ConnectionEvent& event : net.connection_events()) note_leaver(event);
  std::optional<MatchResult> result;
  for (const Event& event : match.events()) {
    if (event.type != EventType::phase_changed) continue;
    if (static_cast<Phase>(event.value) == Phase::scoreboard) result = finish(event.team, monitor);
    started_at_ = store::unix_now();
    leavers_.clear();
  }
  return result;
}

void ResultCollector::note_leaver(const net::ConnectionEvent& event) {
  if (!event.standing || event.standing->team == Team::spectator) return;
  std::erase_if(leavers_, [&](const PlayerReport& one) { return one.account == event.account; });
  if (leavers_.size() == max_leavers) leavers_.erase(leavers_.begin());
  leavers_.push_back({.standing = *event.standing, .account = event.account});
}

MatchResult ResultCollector::finish(Team winner, const Monitor& monitor) {
  const store::UnixTime now = store::unix_now();
  MatchResult result{fmt::format("{:%Y%m%dT%H%M%SZ}-{}", fmt::gmtime(now), crypto::random_hex(8)),
                     started_at_, now, winner};
  monitor.fill(result.report);
  std::erase_if(leavers_, [&](const PlayerReport& leaver) {
    return std::ranges::count(result.report.players, leaver.account, &PlayerReport::account) > 0;
  });
  result.leavers = leavers_;
  return result;
}

}  // namespace tallyho::ops
