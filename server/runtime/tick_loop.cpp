#include "server/runtime/tick_loop.hpp"

#include <cstdlib>
#include <thread>

#include <fmt/core.h>

#include "server/runtime/tick_schedule.hpp"

namespace tallyho::runtime {
namespace {

constexpr Seconds goodbye_timeout = 0.5;
constexpr Seconds exit_time = 1.8;
/// Under the 10 s that Docker and our systemd unit allow.
constexpr Seconds exit_time_unsaved = 8;
/// For the log's thread to write its last lines.
constexpr Seconds log_time = 0.2;

/// What one tick's datagrams from one client take up in the kernel, with room for a late tick.
constexpr int receive_bytes_per_player = 4096;

/// A stuck reader of the log, a map in mid-bake or a silent backend must not keep the process
/// alive.
void exit_after(Seconds time, ExitCode code) {
  std::thread([time, code] {
    std::this_thread::sleep_for(std::chrono::duration<Seconds>(time));
    std::_Exit(static_cast<int>(code));
  }).detach();
}

void see_clients_off(TickedServer& server, int tick_rate) {
  server.begin_stop();
  const Seconds deadline = clock_seconds() + goodbye_timeout;
  do {
    server.tick(clock_seconds());
    sleep_until(clock_now() + to_nanoseconds(1.0 / tick_rate));
    // A live view, too, needs a moment to see that this is no crash.
  } while ((!server.net().idle() || server.monitor().is_watched()) && clock_seconds() < deadline);
}

}  // namespace

std::jthread watch_for_early_stop(const Log& log) {
  return std::jthread([&log](const std::stop_token& started) {
    constexpr Seconds poll_period = 0.005;
    while (sleep_until(clock_now() + to_nanoseconds(poll_period))) {
      if (started.stop_requested()) return;
    }
    log.info("stopping before the start is complete");
    std::this_thread::sleep_for(std::chrono::duration<Seconds>(log_time));
    std::_Exit(0);
  });
}

ExitCode run_ticks(TickedServer& server, int tick_rate, const Log& log,
                   const TickLoopCallbacks& callbacks) {
  TickSchedule schedule(tick_rate, clock_now());
  RateLimit warnings;
  while (sleep_until(schedule.deadline())) {
    server.tick(clock_seconds());
    if (!callbacks.after_tick()) break;
    const Nanoseconds end = clock_now();
    const std::int64_t missed = schedule.advance(end);
    if (missed > 0 || end > schedule.deadline()) server.monitor().note_late_tick(missed);
    if (missed > 0 && warnings.allow(clock_seconds(), {0.2, 3})) {
      log.warn(fmt::format("the server stalled, and has skipped {} ticks", missed));
    }
  }

  log.info("stopping");
  const Seconds deadline = clock_seconds() + exit_time;
  exit_after(exit_time_unsaved, ExitCode::environment_failed);
  see_clients_off(server, tick_rate);
  const ExitCode code = callbacks.close();
  exit_after(std::max(deadline - clock_seconds(), log_time), code);
  return code;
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
