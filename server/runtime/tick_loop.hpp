// Runs a server in real time, from its first tick to its last goodbye.
#pragma once

#include <functional>
#include <thread>

#include "server/net/net_server.hpp"
#include "server/ops/monitor.hpp"
#include "server/runtime/log.hpp"
#include "shared/util/io/command_line.hpp"

namespace tallyho::runtime {

/// A server of a match, or of a recording. The caller supplies the time.
class TickedServer {
 public:
  virtual ~TickedServer() = default;

  virtual void tick(Seconds now) = 0;

  /// Says goodbye to everybody. Go on ticking until the net is idle, for as long as that is worth.
  virtual void begin_stop() = 0;

  virtual const net::NetServer& net() const = 0;
  virtual ops::Monitor& monitor() = 0;
};

/// Until it is destroyed, a stop signal ends the process at once: a large level takes long to bake.
/// Call `hold_server_signals` first.
std::jthread watch_for_early_stop(const Log& log);

struct TickLoopCallbacks {
  /// False to stop.
  std::function<bool()> after_tick = [] { return true; };
  /// Once the clients have been seen off: saves what there is to save.
  std::function<ExitCode()> close = [] { return ExitCode::success; };
};

/// Until a stop signal comes, or the callback says so. It then sees the clients off, and makes sure
/// that the process ends with the code that it returns, within 2 s unless the disk is slow.
ExitCode run_ticks(TickedServer& server, int tick_rate, const Log& log,
                   const TickLoopCallbacks& callbacks = {});

/// Logs that clients may connect.
void announce_listening(const net::NetServer& net, const crypto::PublicKey& key, int tick_rate,
                        const Log& log);

}  // namespace tallyho::runtime
