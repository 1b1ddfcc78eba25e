#include "server/ops/monitor.hpp"

#include <algorithm>
#include <numeric>

#include "server/game/event_table.hpp"

namespace tallyho::ops {
namespace {

/// The feed is kept for this long after the live view last asked for it.
constexpr int watch_ms = 5000;

}  // namespace

Monitor::Monitor(const game::MatchView& match, const net::NetServer& net,
                 const store::ProfileService* profiles)
    : match_(match), net_(net), profiles_(profiles) {
  set_info({});
  metrics_.tick_rate = match.settings().sim.tick_rate;
  metrics_.max_players = net.max_sessions();
  channels_.metrics.offer(metrics_);
}

void Monitor::set_info(ServerInfo info) {
  info_ = std::make_shared<ServerInfo>(std::move(info));
  sim_ = std::make_shared<SimSettings>(match_.settings().sim);
}

const RecentPlayer* Monitor::find_recent(std::string_view account) const {
  const auto found = std::ranges::find(recent_, account, &RecentPlayer::account);
  return found != recent_.end() ? &*found : nullptr;
}

void Monitor::note_events() {
  for (const net::ConnectionEvent& event : net_.connection_events()) note_connection(event);
  for (const Event& event : match_.events()) {
    ++metrics_.events[index_of(event.type)];
    if (!is_watched() || game::row_of(event.type).feed.pattern_for(event).empty()) continue;
    FeedItem& item = feed_[++feed_count_ % feed_.size()];
    item.number = feed_count_;
    item.event = event;
  }
}

void Monitor::note_connection(const net::ConnectionEvent& event) {
  if (event.account.empty()) return;
  std::erase_if(recent_, [&](const RecentPlayer& one) { return one.account == event.account; });
  if (event.kind != net::ConnectionEvent::Kind::ended) return;
  if (recent_.size() == max_recent_players) recent_.pop_back();
  recent_.insert(recent_.begin(), {event.name, event.account, event.address, store::unix_now()});
}

void Monitor::note_late_tick(std::int64_t skipped) {
  ++metrics_.late_ticks;
  metrics_.overruns += skipped;
}

void Monitor::end_tick(const TickTimer& timer, ServiceState service) {
  count_time(timer);
  metrics_.service = service;
  metrics_.bots = static_cast<int>(std::ranges::count_if(match_.players(), &game::Player::is_bot));
  metrics_.players = static_cast<int>(match_.players().size()) - metrics_.bots;
  metrics_.traffic = net_.traffic();
  metrics_.net = net_.stats();
  if (match_.tick() % metrics_.tick_rate == 0) sample();

  channels_.metrics.offer(metrics_);
  channels_.report.serve([this](Report& report) { fill(report); });
  channels_.console_report.serve([this](Report& report) { fill(report); });
  channels_.scene.serve([this](Scene& scene) {
    fill(scene.report);
    fill_scene(scene, match_);
    scene.run = run_;
    scene.feed = feed_;
    watched_until_ = match_.tick() + match_.settings().sim.ticks(watch_ms);
  });
}

void Monitor::count_time(const TickTimer& timer) {
  const auto& times = timer.times();
  for (std::size_t i = 0; i < times.size(); ++i) metrics_.phase_time[i] += times[i];
  const Seconds whole = std::accumulate(times.begin(), times.end(), 0.0);
  const Seconds to_flush = whole - times[index_of(TickPhase::publish)];
  metrics_.tick_time.add(to_flush);
  slowest_tick_ = std::max(slowest_tick_, to_flush);
  if (whole * metrics_.tick_rate > 1) ++metrics_.overruns;
  metrics_.last_tick = timer.end();
}

void Monitor::sample() {
  metrics_.slowest_tick = std::exchange(slowest_tick_, 0);
  if (profiles_ != nullptr) metrics_.store = profiles_->health();
  net_.for_each_session([this](const net::SessionInfo& session) {
    if (!session.playing) return;
    metrics_.round_trip.add(session.round_trip.mean_ms / 1000.0);
    metrics_.loss.add(session.loss);
  });
}

void Monitor::fill(Report& report) const {
  report.metrics = metrics_;
  report.sim = sim_;
  report.info = info_;
  report.recent = recent_;
  fill_report(report, match_, net_);
}

}  // namespace tallyho::ops
