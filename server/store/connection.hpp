// One interface to SQLite and to PostgreSQL.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tallyho::store {

/// How long a statement may wait for a lock or an answer.
constexpr std::chrono::milliseconds statement_timeout{5000};

/// Values travel as text both ways, and no column is nullable.
using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

/// The statements in which the backends differ.
struct Dialect {
  std::string_view begin_read;       ///< sees one moment throughout
  std::string_view begin_write;      ///< waits for other writers, and never fails because of them
  std::string_view begin_migration;  ///< and shuts out every other migration
  std::string_view list_tables;
  std::string_view byte_order;  ///< a collation
};

/// One connection to SQLite or PostgreSQL. After an error, discard it: that rolls back.
class Connection {
 public:
  virtual ~Connection() = default;

  /// For messages. It never holds a password.
  virtual const std::string& name() const = 0;
  virtual const Dialect& dialect() const = 0;

  /// Runs one statement, with a `?` for each of `values`, or several that take none. Throws
  /// InputError when the data is corrupt, and otherwise EnvironmentError.
  virtual Rows run(std::string_view sql, const Row& values) = 0;
  Rows run(std::string_view sql) { return run(sql, {}); }

  using PageVisitor = std::function<void(const Rows&)>;
  /// Runs one query, within a transaction, without holding more than a page of its rows.
  virtual void scan(std::string_view sql, std::size_t page_rows, const PageVisitor& visit) = 0;

  /// Checks that the database is sound, and sets it up for servers. Nothing changes it before
  /// this, so call it once the tables are known to be ours.
  virtual void adopt() = 0;
};

enum class Access : std::uint8_t {
  serve,     ///< makes the database if it is missing, and upgrades it
  existing,  ///< does neither
  read,      ///< and makes do with a PostgreSQL standby
};

bool is_postgres_url(std::string_view location);
/// Taken for a path, a mistyped URL would put its password in a file's name and in the log.
bool is_path(std::string_view location);
/// Throws InputError, without showing it, when it is neither.
void require_location(std::string_view location);

/// `location` is a SQLite file's path, or a postgresql:// or postgres:// URL.
std::unique_ptr<Connection> connect(const std::string& location, Access access);

std::unique_ptr<Connection> connect_sqlite(const std::string& path, Access access);
std::unique_ptr<Connection> connect_postgres(const std::string& url, Access access);

/// A column's value. Throws InputError when it is not a whole number.
std::int64_t integer_in(const Connection& connection, const std::string& value);

}  // namespace tallyho::store
