#include <filesystem>
#include <limits>
#include <thread>

#include <sqlite3.h>
#include <unistd.h>

#include "server/store/connection.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t smallest_page_bytes = 512;
constexpr std::size_t max_finding_bytes = 120;

constexpr Dialect sqlite_dialect{
    .begin_read = "BEGIN",
    .begin_write = "BEGIN IMMEDIATE",
    .begin_migration = "BEGIN IMMEDIATE",
    .list_tables = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')",
    .byte_order = "BINARY"};

struct CloseSqlite {
  void operator()(sqlite3* handle) const { sqlite3_close(handle); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

using Statement = std::unique_ptr<sqlite3_stmt, CloseSqlite>;

/// SQLite would open a read-only file without complaint, and fail only at the first write.
void require_writable(const fs::path& file, const std::string& name) {
  const auto refuse = [&](const std::string& cause) {
    throw EnvironmentError(located(name, 0, "cannot be written: " + cause));
  };
  std::error_code error;
  create_directories(file.parent_path(), error);
  if (error) refuse(error.message());
  if (access(file.parent_path().c_str(), W_OK) != 0) refuse("its folder is read-only");
  const fs::file_status found = status(file, error);
  if (!exists(found)) return;
  // The mode is looked at too, so that it also holds back root.
  constexpr auto write = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (access(file.c_str(), W_OK) != 0 || (found.permissions() & write) == fs::perms::none) {
    refuse("the file is read-only");
  }
}

void require_plausible(const fs::path& file, const std::string& name, Access access) {
  std::error_code error;
  const fs::file_status found = status(file, error);
  if (!exists(found)) {
    if (access != Access::serve) throw InputError(name, 0, "there is no such database");
  } else if (!is_regular_file(found)) {
    throw InputError(name, 0, "is not a file");
  } else if (const auto size = file_size(file); size > 0 && size < smallest_page_bytes) {
    // SQLite would take a file of one byte for an empty database, and write over it.
    throw InputError(name, 0, "is corrupt, or not a database");
  }
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(const std::string& path, Access access) : name_(path) {
    // An absolute path is never one of SQLite's special names, such as ":memory:".
    const fs::path file = fs::absolute(path);
    require_plausible(file, name_, access);
    if (access == Access::serve) require_writable(file, name_);
    std::error_code ignored;
    const bool has_log = fs::exists(file.string() + "-wal", ignored);

    sqlite3* handle = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | (access == Access::serve ? SQLITE_OPEN_CREATE : 0);
    const int result = sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
    handle_.reset(handle);
    check(result);
    sqlite3_busy_timeout(handle, static_cast<int>(statement_timeout.count()));
    // Closing folds a leftover write-ahead log into the file, which may yet be refused.
    if (has_log) fold_log_on_close(false);
    run("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON", {});
  }

  ~SqliteConnection() override {
    if (sqlite3_total_changes(handle_.get()) > 0) fold_log_on_close(true);
  }

  const std::string& name() const override { return name_; }
  const Dialect& dialect() const override { return sqlite_dialect; }

  Rows run(std::string_view sql, const Row& values) override {
    require_file();
    Rows rows;
    while (!sql.empty()) {
      const Statement statement = prepare_first(sql);
      if (!statement) continue;
      bind(statement.get(), values);
      rows = step(statement.get(), std::numeric_limits<std::size_t>::max());
    }
    return rows;
  }

  void scan(std::string_view sql, std::size_t page_rows, const PageVisitor& visit) override {
    const Statement statement = prepare_first(sql);
    // Past its last row, a statement starts again.
    for (bool has_more = true; has_more;) {
      const Rows page = step(statement.get(), page_rows);
      has_more = page.size() == page_rows;
      if (!page.empty()) visit(page);
    }
  }

  void adopt() override {
    const std::string finding = run("PRAGMA quick_check(1)", {}).at(0).at(0);
    if (finding != "ok") {
      throw InputError(name_, 0, "is corrupt: " + plain_line(finding, max_finding_bytes));
    }
    use_write_ahead_log();
    fold_log_on_close(true);
  }

 private:
  void check(int result) const {
    if (result == SQLITE_OK || result == SQLITE_DONE) return;
    const std::string cause = sqlite3_errmsg(handle_.get());
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) {
      throw InputError(name_, 0, "is corrupt, or not a database: " + cause);
    }
    throw EnvironmentError(located(name_, 0, cause));
  }

  /// SQLite would go on writing to a file that no longer has a name.
  void require_file() const {
    int has_moved = 0;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (has_moved != 0)
      throw EnvironmentError(located(name_, 0, "has been deleted or replaced while in use"));
  }

  /// Takes it off the front of `sql`. Null for one that is only white space.
  Statement prepare_first(std::string_view& sql) const {
    sqlite3_stmt* prepared = nullptr;
    const char* rest = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()), &prepared,
                             &rest));
    sql.remove_prefix(rest - sql.data());
    return Statement(prepared);
  }

  void bind(sqlite3_stmt* statement, const Row& values) const {
    int index = 0;
    for (const std::string& value : values) {
      check(sqlite3_bind_text(statement, ++index, value.data(), static_cast<int>(value.size()),
                              SQLITE_STATIC));
    }
  }

  Rows step(sqlite3_stmt* statement, std::size_t most_rows) const {
    Rows rows;
    while (rows.size() < most_rows) {
      if (const int result = sqlite3_step(statement); result != SQLITE_ROW) {
        check(result);
        break;
      }
      Row& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
        row.emplace_back(text != nullptr ? text : "");
      }
    }
    return rows;
  }

  /// With it, a backup does not hold up the server. Switching does not wait for locks by itself.
  void use_write_ahead_log() {
    const auto deadline = std::chrono::steady_clock::now() + statement_timeout;
    const auto attempt = [&] {
      return sqlite3_exec(handle_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    };
    int result = SQLITE_OK;
    while ((result = attempt()) == SQLITE_BUSY && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    check(result);
  }

  void fold_log_on_close(bool fold) {
    sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, fold ? 0 : 1, nullptr);
  }

  std::string name_;
  std::unique_ptr<sqlite3, CloseSqlite> handle_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const std::string& path, Access access) {
  return std::make_unique<SqliteConnection>(path, access);
}

}  // namespace tallyho::store
