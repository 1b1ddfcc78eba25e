// Runs a server in real time, from its first tick to its last goodbye.
#pragma once

#include <functional>

#include "server/net/net_server.hpp"
#include "server/ops/monitor.hpp"
#include "server/runtime/log.hpp"

namespace tallyho::runtime {

/// A server of a match, or of a recording. The caller supplies the time.
class TickedServer {
 public:
  virtual ~TickedServer() = default;

  virtual void tick(Seconds now) = 0;
  /// Whether it has nothing left to serve.
  virtual bool finished() const = 0;

  /// Says goodbye to everybody. Go on ticking until the net is idle, for as long as that is worth.
  virtual void begin_stop() = 0;

  virtual const net::NetServer& net() const = 0;
  virtual ops::Monitor& monitor() = 0;
};

/// Until a stop signal comes, or the server has finished. It then sees the clients off, and makes
/// sure that the process ends within 2 s.
void run_ticks(
    TickedServer& server, int tick_rate, const Log& log,
    const std::function<void()>& after_tick = [] {});

/// Logs that clients may connect.
void announce_listening(const net::NetServer& net, const crypto::PublicKey& key, int tick_rate,
                        const Log& log);

}  // namespace tallyho::runtime
