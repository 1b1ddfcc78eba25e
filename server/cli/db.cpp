#include <cstdlib>
#include <iostream>

#include <fmt/core.h>

#include "server/cli/subcommands.hpp"
#include "server/store/archive.hpp"
#include "server/store/profile.hpp"

namespace tallyho::cli {
namespace {

struct DbOptions {
  std::optional<std::string> location;
  std::string file;
  std::string account;
};

store::Database open_database(const DbOptions& options) {
  const char* from_environment = std::getenv("TALLYHO_STORE_DB");
  const std::string_view fallback =
      from_environment != nullptr ? from_environment : store::default_database;
  return {options.location.value_or(std::string(fallback)), store::Access::existing};
}

ExitCode report_unknown(const store::Database& database, const std::string& account) {
  fmt::print(stderr, "{} has no profile in {}\n", account, database.name());
  return ExitCode::check_failed;
}

ExitCode run_backup(const DbOptions& options) {
  store::Database database = open_database(options);
  const std::size_t count = store::back_up(database, options.file);
  fmt::print(stderr, "copied {} to {} (profiles: {})\n", database.name(), options.file, count);
  return ExitCode::success;
}

ExitCode run_export(const DbOptions& options) {
  store::Database database = open_database(options);
  if (options.account.empty()) {
    store::export_all(database, std::cout);
  } else if (!store::export_account(database, options.account, std::cout)) {
    return report_unknown(database, options.account);
  }
  return ExitCode::success;
}

ExitCode run_forget(const DbOptions& options) {
  const std::string account = store::parse_account(options.account);
  store::Database database = open_database(options);
  if (!database.forget(account)) return report_unknown(database, account);
  fmt::print(stderr, "forgot {}\n", account);
  return ExitCode::success;
}

}  // namespace

void add_db_command(Subcommand root) {
  const auto options = std::make_shared<DbOptions>();
  Subcommand db = root.subcommand("db", "Look after the profile database, even while servers run");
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
  add("export", run_export, "Print the profiles and bans as JSON")
      .option(
          "--account ACCOUNT",
          [options](std::string_view text) { options->account = store::parse_account(text); },
          "Only this one: key:HEX or token:SUBJECT");
  add("forget", run_forget, "Delete an account's profile")
      .argument("ACCOUNT", options->account, "key:HEX or token:SUBJECT");
}

}  // namespace tallyho::cli
