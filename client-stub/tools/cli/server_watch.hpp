// Polls a server's metrics during a load test.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "client-stub/tools/cli/server_reading.hpp"
#include "shared/util/address.hpp"

namespace tallyho::client {

/// Reads a server's /metrics each second, on a thread of its own so that no bot waits for it.
class ServerWatch {
 public:
  /// Reads once, and throws EnvironmentError if that fails.
  explicit ServerWatch(Address http);

  void start_measuring();
  /// Those since the last call.
  std::vector<report::ServerInterval> take_stretches();

  /// Reads once more, and stops. Returns the whole time since `start_measuring`, if it could be
  /// read.
  std::optional<report::ServerInterval> finish();
  /// After `finish`: why the last read that failed did so, or empty.
  const std::string& trouble() const { return trouble_; }

 private:
  ServerReading read() const;
  void watch(const std::stop_token& stop);
  void advance_to(const ServerReading& reading);

  Address http_;
  Seconds started_;

  // The thread's own, until it stops.
  ServerReading latest_;
  std::optional<ServerReading> first_measured_;
  std::string trouble_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool measuring_ = false;
  std::vector<report::ServerInterval> stretches_;

  std::jthread thread_;
};

}  // namespace tallyho::client
