// The monotonic clock, and sleeping until a deadline or a stop signal.
#pragma once

#include <cstdint>

#include "shared/util/ticks.hpp"

namespace tallyho {

using Nanoseconds = std::int64_t;

constexpr Seconds to_seconds(Nanoseconds time) { return static_cast<Seconds>(time) / 1e9; }
constexpr Nanoseconds to_nanoseconds(Seconds time) { return static_cast<Nanoseconds>(time * 1e9); }

/// The monotonic clock.
Nanoseconds clock_now();
inline Seconds clock_seconds() { return to_seconds(clock_now()); }

/// Holds SIGINT and SIGTERM back from this thread, and from those that it starts, for `sleep_until`
/// to pick up. Call it before starting any.
void hold_stop_signals();

/// The same for a server, which SIGHUP, SIGUSR1, SIGUSR2 and a terminal that it has lost do not
/// end.
void hold_server_signals();

/// False when a stop signal has come instead.
bool sleep_until(Nanoseconds deadline);

/// Whether SIGHUP has come since the last call.
bool take_hangup();

}  // namespace tallyho
