#include "shared/util/io/clock.hpp"

#include <algorithm>
#include <csignal>
#include <ctime>

namespace tallyho {
namespace {

constexpr Nanoseconds one_second = 1'000'000'000;

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

Nanoseconds clock_now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * one_second + time.tv_nsec;
}

void hold_stop_signals() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

bool sleep_until(Nanoseconds deadline) {
  const sigset_t signals = stop_signals();
  // At least once, so that a program that is always behind can still be stopped.
  do {
    const Nanoseconds wait = std::max<Nanoseconds>(deadline - clock_now(), 0);
    const timespec timeout{wait / one_second, wait % one_second};
    if (sigtimedwait(&signals, nullptr, &timeout) > 0) return false;
  } while (clock_now() < deadline);
  return true;
}

}  // namespace tallyho
