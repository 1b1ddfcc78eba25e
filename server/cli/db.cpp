#include <cstdlib>
#include <iostream>

#include <fmt/core.h>

#include "server/cli/subcommands.hpp"
#include "server/store/archive.hpp"
#include "server/store/profile.hpp"
#include "shared/util/error.hpp"

namespace tallyho::cli {
namespace {

struct DbOptions {
  std::optional<std::string> location;
  std::string file;
  std::string account;
};

std::string location_of(const DbOptions& options) {
  const char* from_environment = std::getenv("TALLYHO_STORE_DB");
  const std::string_view fallback =
      from_environment != nullptr ? from_environment : store::default_database;
  return options.location.value_or(std::string(fallback));
}

ExitCode report_unknown(const store::Database& database, const std::string& account) {
  fmt::print(stderr, "{} has no profile in {}\n", account, database.name());
  return ExitCode::check_failed;
}

ExitCode run_backup(const DbOptions& options) {
  if (!store::is_path(options.file)) {
    throw InputError(
        "a backup is a file. To fill PostgreSQL from one, use db restore FILE --db URL");
  }
  store::Database database(location_of(options), store::Access::read);
  const std::size_t count = store::back_up(database, options.file);
  fmt::print(stderr, "copied {} to {} (profiles: {})\n", database.name(), options.file, count);
  return ExitCode::success;
}

ExitCode run_restore(const DbOptions& options) {
  const auto [name, profiles, replaced] = store::restore(options.file, location_of(options));
  fmt::print(stderr, "restored {} to {} (profiles: {})\n", options.file, name, profiles);
  if (!replaced.empty()) fmt::print(stderr, "what it replaced is kept as {}\n", replaced);
  return ExitCode::success;
}

ExitCode run_export(const DbOptions& options) {
  store::Database database(location_of(options), store::Access::read);
  if (options.account.empty()) {
    store::export_all(database, std::cout);
  } else if (!store::export_account(database, options.account, std::cout)) {
    return report_unknown(database, options.account);
  }
  return ExitCode::success;
}

ExitCode run_forget(const DbOptions& options) {
  const std::string account = store::parse_account(options.account);
  store::Database database(location_of(options), store::Access::existing);
  if (!database.forget(account)) return report_unknown(database, account);
  fmt::print(stderr, "forgot {}\n", account);
  return ExitCode::success;
}

}  // namespace

void add_db_command(Subcommand root) {
  const auto options = std::make_shared<DbOptions>();
  Subcommand db = root.subcommand("db", "Look after the profile database");
  const auto add = [&](const std::string& name, auto run, const std::string& help) {
    Subcommand command = db.subcommand(name, help);
    command.option(
        "--db PATH-OR-URL", [options](std::string_view text) { options->location = text; },
        fmt::format("A SQLite file or a postgresql:// URL [$TALLYHO_STORE_DB, or {}]",
                    store::default_database));
    command.on_run([options, run] { return run(*options); });
    return command;
  };
  add("backup", run_backup, "Copy the database to a SQLite file that a server can start on")
      .argument("FILE", options->file, "The copy, which must not exist yet");
  add("restore", run_restore,
      "Replace a stopped server's SQLite file with a backup, or fill an empty PostgreSQL database")
      .argument("BACKUP", options->file, "A file from db backup");
  add("export", run_export, "Print the profiles and bans as JSON")
      .option(
          "--account ACCOUNT",
          [options](std::string_view text) { options->account = store::parse_account(text); },
          "Only this one: key:HEX or token:SUBJECT");
  add("forget", run_forget, "Delete an account's profile")
      .argument("ACCOUNT", options->account, "key:HEX or token:SUBJECT");
}

}  // namespace tallyho::cli
