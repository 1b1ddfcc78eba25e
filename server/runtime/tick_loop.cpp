#include "server/runtime/tick_loop.hpp"

#include <cstdlib>
#include <thread>

#include <fmt/core.h>

#include "server/runtime/tick_schedule.hpp"

namespace tallyho::runtime {
namespace {

constexpr Seconds goodbye_timeout = 0.5;
constexpr std::chrono::milliseconds exit_deadline{1800};

/// What one tick's datagrams from one client take up in the kernel, with room for a late tick.
constexpr int receive_bytes_per_player = 4096;

void stop(TickedServer& server, int tick_rate, const Log& log) {
  log.info("stopping");
  // A stuck reader of the log, or a map in mid-bake, must not keep the process alive.
  std::thread([] {
    std::this_thread::sleep_for(exit_deadline);
    std::_Exit(0);
  }).detach();

  server.begin_stop();
  const Seconds deadline = clock_seconds() + goodbye_timeout;
  do {
    server.tick(clock_seconds());
    sleep_until(clock_now() + to_nanoseconds(1.0 / tick_rate));
  } while (!server.net().idle() && clock_seconds() < deadline);
}

}  // namespace

void run_ticks(TickedServer& server, int tick_rate, const Log& log,
               const std::function<void()>& after_tick) {
  TickSchedule schedule(tick_rate, clock_now());
  RateLimit warnings;
  while (!server.finished() && sleep_until(schedule.deadline())) {
    server.tick(clock_seconds());
    after_tick();
    const Nanoseconds end = clock_now();
    const std::int64_t missed = schedule.advance(end);
    if (missed > 0 || end > schedule.deadline()) server.monitor().note_late_tick(missed);
    if (missed > 0 && warnings.allow(clock_seconds(), {0.2, 3})) {
      log.warn(fmt::format("the server stalled, and has skipped {} ticks", missed));
    }
  }
  stop(server, tick_rate, log);
}

void announce_listening(const net::NetServer& net, const crypto::PublicKey& key, int tick_rate,
                        const Log& log) {
  const int wanted_bytes = net.max_sessions() * receive_bytes_per_player;
  if (net.receive_buffer_bytes() < wanted_bytes / 2) {
    log.warn(fmt::format("a full server will lose inputs: raise the sysctl net.core.rmem_max to {}",
                         wanted_bytes));
  }
  log.info(fmt::format("server key {}", crypto::to_hex(key)));
  log.info(fmt::format("listening on {} at {} Hz for {} players", to_string(net.address()),
                       tick_rate, net.max_sessions()));
}

}  // namespace tallyho::runtime
