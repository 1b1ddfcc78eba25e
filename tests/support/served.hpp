#pragma once

#include "tests/support/process.hpp"

namespace tallyho::test {

/// A real tallyho-server, listening on free loopback ports, with its data in a folder of its own.
class Served : public Process {
 public:
  /// Returns once it is listening.
  explicit Served(const std::vector<std::string>& flags = {},
                  std::vector<std::string> environment = {});

  /// "127.0.0.1:PORT"
  const std::string& address() const { return address_; }

  /// Waits until the log holds `text`.
  bool logs(std::string_view text) const;

  /// The word that follows `text` in the log, once it is there.
  std::string word_after(std::string_view text) const;

  /// Runs tallyho-client against this server, with --json.
  Outcome client(std::vector<std::string> arguments) const;
  /// The same command, for a Process that runs beside the test.
  std::vector<std::string> client_command(std::vector<std::string> arguments) const;

  /// Sends SIGTERM, and waits.
  Outcome stop();

 private:
  std::string address_;
};

}  // namespace tallyho::test
