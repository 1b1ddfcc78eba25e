// Runs the real server.
#pragma once

#include "shared/util/http/message.hpp"
#include "tests/support/process.hpp"

namespace tallyho::test {

/// A real tallyho-server, listening on free loopback ports, with its data in a folder of its own.
class ServerProcess : public Process {
 public:
  /// Returns once it is listening. `launcher` is a command that runs the rest of its words.
  explicit ServerProcess(const std::vector<std::string>& flags = {},
                         std::vector<std::string> environment = {},
                         const std::string& subcommand = "serve",
                         const std::vector<std::string>& launcher = {});

  /// "127.0.0.1:PORT"
  const std::string& address() const { return address_; }

  /// "127.0.0.1:PORT"
  std::string http_address() const { return word_after("HTTP at "); }

  /// The admin token that the server made. Not for a server that was given one.
  std::string token() const { return word_after("#token="); }

  http::Response get(const std::string& path, const std::string& token = {}) const;
  http::Response post(const std::string& path, const std::string& body,
                      const std::string& token = {}) const;

  /// Runs `tallyho-server admin` with the token that the server made.
  Outcome admin(std::vector<std::string> words) const;

  /// One sample of /metrics, such as `tallyho_goodbyes_total{reason="full"}`.
  double metric(const std::string& sample) const;

  /// Waits until the log holds `text`.
  bool logs(std::string_view text) const;

  /// How often the log holds it now.
  int count_logged(std::string_view text) const;

  /// The word that follows `text` in the log, once it is there.
  std::string word_after(std::string_view text) const;

  /// Runs tallyho-client against this server, with --json.
  Outcome client(std::vector<std::string> arguments) const;
  /// The same command, for a Process that runs beside the test.
  std::vector<std::string> client_command(std::vector<std::string> arguments) const;

  /// Sends SIGTERM, and waits.
  Outcome stop();

 private:
  http::Response call(const http::Request& request) const;

  std::string address_;
};

/// `flags`, and a --set for each of `settings`.
std::vector<std::string> with_settings(std::vector<std::string> flags,
                                       const std::vector<std::string>& settings);

/// Those of a server on the smallest of levels.
std::vector<std::string> on_small_map(const std::vector<std::string>& settings = {});

}  // namespace tallyho::test
