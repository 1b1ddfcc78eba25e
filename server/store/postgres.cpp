#include <array>
#include <cstdlib>

#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include "server/store/connection.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

// The timeouts free the rows that a vanished server had locked. Settings and locks last for one
// transaction, so that a pooler may sit in between. The lock's number is "tallyho" in ASCII.
constexpr Dialect postgres_dialect{
    .begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    .begin_write =
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '4s';"
        "SET LOCAL idle_in_transaction_session_timeout = '10s'",
    .begin_migration =
        "BEGIN ISOLATION LEVEL READ COMMITTED;"
        "SET LOCAL idle_in_transaction_session_timeout = '10s';"
        "SELECT pg_advisory_xact_lock(x'74616c6c79686f'::bigint)",
    .list_tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
    .byte_order = R"("C")"};

struct FreePostgres {
  void operator()(PGconn* connection) const { PQfinish(connection); }
  void operator()(PGresult* result) const { PQclear(result); }
  void operator()(PQconninfoOption* options) const { PQconninfoFree(options); }
};

/// An unescaped `/`, `?` or `@` in a password makes libpq read part of it as a host, a port or a
/// user, which it would then name in its errors.
bool has_stray_at_sign(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  const std::size_t last = url.rfind('@');
  return last != std::string_view::npos && url.find_first_of("/?@") != last;
}

/// The URL without its password or options. libpq's complaints about a URL quote it, so none of
/// them is passed on.
std::string public_name(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, FreePostgres> options(
      PQconninfoParse(url.c_str(), nullptr));
  if (!options || has_stray_at_sign(url)) {
    throw InputError(
        "the database's URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/NAME, with "
        "%40 for @, %2F for /, %3F for ? and %25 for % within a part");
  }
  const auto part = [&](std::string_view before, std::string_view key, std::string_view after) {
    for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
      if (option->keyword == key && option->val != nullptr) {
        return fmt::format("{}{}{}", before, option->val, after);
      }
    }
    return std::string();
  };
  // With its "@HOST" forgotten, a URL's password stands where the port would.
  std::string port = part(":", "port", "");
  if (port.find_first_not_of(":,0123456789") != std::string::npos) {
    throw InputError("the database's URL is malformed: its port is not a number");
  }
  return "postgresql://" + part("", "user", "@") + part("", "host", "") + port +
         part("/", "dbname", "");
}

std::string with_numbered_placeholders(std::string_view sql) {
  std::string numbered;
  int count = 0;
  for (const char letter : sql) {
    if (letter == '?') {
      numbered.append("$").append(std::to_string(++count));
    } else {
      numbered += letter;
    }
  }
  return numbered;
}

Rows rows_of(const PGresult* result) {
  Rows rows(PQntuples(result));
  for (int row = 0; row < PQntuples(result); ++row) {
    for (int column = 0; column < PQnfields(result); ++column) {
      rows[row].emplace_back(PQgetvalue(result, row, column));
    }
  }
  return rows;
}

/// libpq's plain calls wait for ever on a frozen server, so this one polls, with a deadline.
class PostgresConnection final : public Connection {
 public:
  PostgresConnection(const std::string& url, Access access) : name_(public_name(url)) {
    // Of several hosts, libpq would otherwise settle for a standby. It ignores a null value.
    const bool needs_primary =
        access != Access::read && std::getenv("PGTARGETSESSIONATTRS") == nullptr;
    // The URL overrides what comes before it here.
    const std::array<const char*, 6> keys{"connect_timeout", "application_name",
                                          "target_session_attrs", "dbname", "client_encoding"};
    const std::array<const char*, 6> values{"5", "tallyho", needs_primary ? "read-write" : nullptr,
                                            url.c_str(), "UTF8"};
    handle_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    check(PQstatus(handle_.get()) == CONNECTION_OK && PQsetnonblocking(handle_.get(), 1) == 0);
    PQsetNoticeProcessor(
        handle_.get(), [](void*, const char*) {}, nullptr);
  }

  const std::string& name() const override { return name_; }
  const Dialect& dialect() const override { return postgres_dialect; }

  Rows run(std::string_view sql, const Row& values) override {
    const Deadline deadline = std::chrono::steady_clock::now() + statement_timeout;
    send(with_numbered_placeholders(sql), values);
    while (const int unsent = PQflush(handle_.get())) {
      check(unsent > 0);
      await(POLLIN | POLLOUT, deadline);
    }
    Rows rows;
    while (true) {
      while (PQisBusy(handle_.get()) != 0) await(POLLIN, deadline);
      const std::unique_ptr<PGresult, FreePostgres> result(PQgetResult(handle_.get()));
      if (!result) return rows;
      const ExecStatusType status = PQresultStatus(result.get());
      check(status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK);
      rows = rows_of(result.get());
    }
  }

  void scan(std::string_view sql, std::size_t page_rows, const PageVisitor& visit) override {
    run(fmt::format("DECLARE pages NO SCROLL CURSOR FOR {}", sql), {});
    const std::string fetch = fmt::format("FETCH {} FROM pages", page_rows);
    for (Rows page = run(fetch, {}); !page.empty(); page = run(fetch, {})) visit(page);
    run("CLOSE pages", {});
  }

  /// In another encoding, one player's name could make a whole batch fail for ever.
  void adopt() override {
    const std::string encoding = run("SHOW server_encoding", {}).at(0).at(0);
    if (encoding != "UTF8" && encoding != "SQL_ASCII") {
      throw InputError(name_, 0, "has the encoding " + encoding + ", but needs UTF8");
    }
  }

 private:
  void check(bool succeeded) const {
    if (succeeded) return;
    const auto lines = split(PQerrorMessage(handle_.get()), "\n");
    throw EnvironmentError(located(name_, 0, lines.empty() ? "the connection failed" : lines[0]));
  }

  void send(const std::string& sql, const Row& values) {
    if (values.empty()) return check(PQsendQuery(handle_.get(), sql.c_str()) == 1);
    std::vector<const char*> texts;
    texts.reserve(values.size());
    for (const std::string& value : values) texts.push_back(value.c_str());
    check(PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(texts.size()), nullptr,
                            texts.data(), nullptr, nullptr, 0) == 1);
  }

  void await(short events, Deadline deadline) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) {
      throw EnvironmentError(
          located(name_, 0, fmt::format("no answer in {} ms", statement_timeout.count())));
    }
    pollfd socket{.fd = PQsocket(handle_.get()), .events = events};
    poll(&socket, 1, static_cast<int>(left.count()));
    check(PQconsumeInput(handle_.get()) == 1);
  }

  std::string name_;
  std::unique_ptr<PGconn, FreePostgres> handle_;
};

}  // namespace

std::unique_ptr<Connection> connect_postgres(const std::string& url, Access access) {
  return std::make_unique<PostgresConnection>(url, access);
}

}  // namespace tallyho::store
