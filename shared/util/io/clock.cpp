#include "shared/util/io/clock.hpp"

#include <algorithm>
#include <csignal>
#include <ctime>

namespace tallyho {
namespace {

constexpr Nanoseconds one_second = 1'000'000'000;

sigset_t set_of(std::initializer_list<int> numbers) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : numbers) sigaddset(&signals, number);
  return signals;
}

sigset_t stop_signals() { return set_of({SIGINT, SIGTERM}); }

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

void hold_server_signals() {
  hold_stop_signals();
  const sigset_t hangup = set_of({SIGHUP});
  pthread_sigmask(SIG_BLOCK, &hangup, nullptr);
  for (const int number : {SIGUSR1, SIGUSR2, SIGTTIN}) std::signal(number, SIG_IGN);
}

bool take_hangup() {
  const sigset_t hangup = set_of({SIGHUP});
  const timespec no_wait{};
  return sigtimedwait(&hangup, nullptr, &no_wait) == SIGHUP;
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
