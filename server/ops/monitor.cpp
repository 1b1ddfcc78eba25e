#include "server/ops/monitor.hpp"

#include <numeric>

namespace tallyho::ops {
namespace {

/// The feed is kept for this long after the live view last asked for it.
constexpr int watch_ms = 5000;

bool is_news(EventType type) {
  using enum EventType;
  constexpr std::array news{joined,         left,        chat,     team_chat,     phase_changed,
                            killed,         revived,     level_up, pack_credited, chicken_delivered,
                            chicken_caught, chicken_lost};
  return std::ranges::find(news, type) != news.end();
}

}  // namespace

Monitor::Monitor(const game::Match& match, const net::NetServer& net,
                 const store::ProfileService& profiles)
    : match_(match), net_(net), profiles_(profiles) {
  figures_.tick_rate = match.settings().sim.tick_rate;
  figures_.max_players = static_cast<int>(net.lobby().sessions().size());
  desk_.figures.offer(figures_);
}

void Monitor::note_events() {
  for (const Event& event : match_.events()) {
    ++figures_.events[index_of(event.type)];
    if (match_.tick() >= watched_until_ || !is_news(event.type)) continue;
    FeedItem& item = feed_[++feed_count_ % feed_.size()];
    item.number = feed_count_;
    item.event = event;
  }
}

void Monitor::note_late_tick(std::int64_t skipped) {
  ++figures_.late_ticks;
  figures_.overruns += skipped;
}

void Monitor::end_tick(const TickTimer& timer, Service service) {
  count_time(timer);
  figures_.service = service;
  figures_.players = static_cast<int>(match_.players().size());
  figures_.traffic = net_.listener().host().traffic();
  figures_.net = net_.stats();
  if (match_.tick() % figures_.tick_rate == 0) sample();

  desk_.figures.offer(figures_);
  desk_.report.serve([this](Report& report) { fill(report); });
  desk_.scene.serve([this](Scene& scene) {
    fill(scene.report);
    fill_scene(scene, match_);
    scene.feed = feed_;
    watched_until_ = match_.tick() + match_.settings().sim.ticks(watch_ms);
  });
}

void Monitor::count_time(const TickTimer& timer) {
  const auto& times = timer.times();
  for (std::size_t i = 0; i < times.size(); ++i) figures_.phase_time[i] += times[i];
  const Seconds whole = std::accumulate(times.begin(), times.end(), 0.0);
  const Seconds to_flush = whole - times[index_of(TickPhase::publish)];
  figures_.tick_time.add(to_flush);
  slowest_tick_ = std::max(slowest_tick_, to_flush);
  if (whole * figures_.tick_rate > 1) ++figures_.overruns;
  figures_.last_tick = timer.end();
}

void Monitor::sample() {
  figures_.slowest_tick = std::exchange(slowest_tick_, 0);
  figures_.store = profiles_.health();
  for (const auto& session : net_.lobby().sessions()) {
    if (!session || !session->stream) continue;
    figures_.round_trip.add(session->link.round_trip_ms() / 1000.0);
    figures_.loss.add(session->stream->view.log().loss());
  }
}

void Monitor::fill(Report& report) const {
  report.figures = figures_;
  fill_report(report, match_, net_.lobby());
}

}  // namespace tallyho::ops
