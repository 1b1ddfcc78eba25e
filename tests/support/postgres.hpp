// A real PostgreSQL for tests.
#pragma once

#include <optional>
#include <string>

#include "tests/support/process.hpp"

namespace tallyho::test {

/// A throwaway PostgreSQL server on loopback, with its data in a temporary folder. Making one
/// takes a second or two, so let a test do several things with it.
class Postgres {
 public:
  /// In every URL, so that tests can check that it is never shown.
  static constexpr std::string_view password = "not-for-any-log";

  /// Returns once it is running. Throws EnvironmentError when PostgreSQL is not installed.
  Postgres();
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;
  ~Postgres();

  /// Of a database that is empty at first.
  std::string url() const { return url_of("postgres"); }

  int port() const { return port_; }

  /// Makes another empty database, and returns its URL. `options` follow CREATE DATABASE.
  std::string new_database(const std::string& options = {});

  /// Shuts down, cutting every connection. `start` brings it back with its data, on its port.
  void stop();
  void start();

  /// Pauses every process, so that connections stay open and nothing answers.
  void freeze();
  void thaw();

 private:
  std::string url_of(const std::string& database) const;
  std::vector<std::string> unprivileged(const std::string& program,
                                        const std::vector<std::string>& arguments) const;
  bool try_to_start();
  void signal_all(int number);

  TempFolder folder_;
  int port_ = 0;
  int database_count_ = 0;
  std::optional<Process> server_;
};

/// A PgBouncer in front of it, which lends out connections by the transaction.
class PgBouncer {
 public:
  explicit PgBouncer(const Postgres& postgres);

  /// Of the same database as Postgres::url.
  const std::string& url() const { return url_; }

 private:
  TempFolder folder_;
  std::string url_;
  std::optional<Process> server_;
};

}  // namespace tallyho::test
