#include "shared/util/io/clock.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>

namespace tallyho {
namespace {

constexpr Nanoseconds one_second = 1'000'000'000;

std::atomic<bool> holds_hangups = false;
std::atomic<bool> has_hangup = false;

sigset_t held_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  if (holds_hangups) sigaddset(&signals, SIGHUP);
  return signals;
}

}  // namespace

Nanoseconds clock_now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * one_second + time.tv_nsec;
}

void hold_stop_signals() {
  const sigset_t signals = held_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

void hold_server_signals() {
  holds_hangups = true;
  hold_stop_signals();
  for (const int number : {SIGUSR1, SIGUSR2, SIGTTIN}) std::signal(number, SIG_IGN);
}

bool take_hangup() { return has_hangup.exchange(false); }

bool sleep_until(Nanoseconds deadline) {
  const sigset_t signals = held_signals();
  // At least once, so that a program that is always behind can still be stopped.
  do {
    const Nanoseconds wait = std::max<Nanoseconds>(deadline - clock_now(), 0);
    const timespec timeout{wait / one_second, wait % one_second};
    const int number = sigtimedwait(&signals, nullptr, &timeout);
    if (number == SIGHUP) has_hangup = true;
    if (number == SIGINT || number == SIGTERM) return false;
  } while (clock_now() < deadline);
  return true;
}

}  // namespace tallyho
