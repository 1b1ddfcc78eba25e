#include "tests/support/postgres.hpp"

#include <csignal>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

#include "shared/sim/math/random.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"
#include "tests/support/raw_socket.hpp"

namespace tallyho::test {
namespace {

constexpr int nobody_id = 65534;
constexpr int port_attempts = 20;

/// Debian keeps the server's programs off the PATH, in a folder for each version.
std::string postgres_program(const std::string& name) {
  std::error_code absent;
  for (const auto& version : std::filesystem::directory_iterator("/usr/lib/postgresql", absent)) {
    if (exists(version.path() / "bin/initdb")) return version.path() / "bin" / name;
  }
  return name;
}

void run_to_success(std::vector<std::string> command) {
  const Outcome outcome = Process(std::move(command)).finish();
  if (outcome.exit_code != 0) {
    throw EnvironmentError("PostgreSQL failed (./dev test installs it): " + outcome.err);
  }
}

std::vector<int> children_of(int parent) {
  std::vector<int> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto id = parse_integer(entry.path().filename().string());
    std::string stat;  // "id (name) state parent ..."
    if (!id || !std::getline(std::ifstream(entry.path() / "stat"), stat)) continue;
    const auto fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), " ");
    if (fields.size() > 1 && parse_integer(fields[1]) == parent) {
      children.push_back(static_cast<int>(*id));
    }
  }
  return children;
}

/// Neither server will run as root. The death signal ends it should the test crash.
std::vector<std::string> without_root() {
  std::vector<std::string> command{"setpriv", "--pdeathsig=QUIT"};
  if (geteuid() == 0) {
    command.insert(command.end(), {fmt::format("--reuid={}", nobody_id),
                                   fmt::format("--regid={}", nobody_id), "--clear-groups"});
  }
  return command;
}

}  // namespace

Postgres::Postgres() {
  const std::string password_file = folder_.write("password", password);
  for (const std::string& path : {folder_.path(), password_file}) {
    if (geteuid() == 0 && chown(path.c_str(), nobody_id, nobody_id) != 0) {
      throw EnvironmentError("cannot give away " + path);
    }
  }
  run_to_success(unprivileged(
      "initdb", {"--pgdata=data", "--username=tallyho", "--pwfile=password", "--auth=scram-sha-256",
                 "--encoding=UTF8", "--locale=C", "--no-sync", "--wal-segsize=1"}));
  // Below the ports that the kernel hands out, so that none takes ours while we are stopped.
  Random random(getpid());
  for (int attempt = 0; attempt < port_attempts; ++attempt) {
    port_ = 10000 + random.below(10000);
    if (try_to_start()) return;
  }
  throw EnvironmentError("PostgreSQL did not start: " + server_->err());
}

Postgres::~Postgres() {
  if (!server_) return;
  thaw();
  // Unlike a kill, this lets it end its children and free its shared memory.
  server_->signal(SIGQUIT);
  eventually([&] { return !server_->running(); });
}

std::string Postgres::new_database(const std::string& options) {
  const std::string name = fmt::format("test_{}", ++database_count_);
  run_to_success({postgres_program("psql"), "--no-psqlrc", url(), "--command",
                  fmt::format("CREATE DATABASE {} {}", name, options)});
  return url_of(name);
}

void Postgres::stop() {
  thaw();
  server_->signal(SIGINT);
  server_->finish();
}

void Postgres::start() {
  if (!try_to_start()) throw EnvironmentError("PostgreSQL did not start: " + server_->err());
}

void Postgres::freeze() { signal_all(SIGSTOP); }
void Postgres::thaw() { signal_all(SIGCONT); }

std::string Postgres::url_of(const std::string& database) const {
  return fmt::format("postgresql://tallyho:{}@127.0.0.1:{}/{}", password, port_, database);
}

std::vector<std::string> Postgres::unprivileged(const std::string& program,
                                                const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = without_root();
  command.insert(command.end(),
                 {"env", "--chdir=" + folder_.path(), "LC_ALL=C", postgres_program(program)});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

bool Postgres::try_to_start() {
  server_.emplace(unprivileged(
      "postgres", {"-D", "data", fmt::format("--port={}", port_), "--listen_addresses=127.0.0.1",
                   "--unix_socket_directories=", "--fsync=off", "--shared_buffers=16MB",
                   "--dynamic_shared_memory_type=mmap"}));
  const auto is_ready = [&] {
    return server_->err().find("ready to accept connections") != std::string::npos;
  };
  return eventually([&] { return !server_->running() || is_ready(); }) && server_->running();
}

void Postgres::signal_all(int number) {
  if (!server_->running()) return;
  server_->signal(number);
  for (const int child : children_of(server_->id())) kill(child, number);
}

PgBouncer::PgBouncer(const Postgres& postgres) {
  const RawSocket placeholder;
  const std::uint16_t port = placeholder.reserve_port();
  const std::string users =
      folder_.write("users", fmt::format(R"("tallyho" "{}")", Postgres::password) + "\n");
  std::vector<std::string> command = without_root();
  command.emplace_back("/usr/sbin/pgbouncer");
  command.push_back(folder_.write(
      "pgbouncer.ini",
      fmt::format("[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
                  "listen_port = {}\nunix_socket_dir =\npool_mode = transaction\n"
                  "auth_type = scram-sha-256\nauth_file = {}\n",
                  postgres.port(), port, users)));
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::others_exec,
                               std::filesystem::perm_options::add);
  Process& server = server_.emplace(command);
  eventually(
      [&] { return !server.running() || server.err().find("process up") != std::string::npos; });
  if (!server.running()) throw EnvironmentError("PgBouncer did not start: " + server.err());
  url_ = fmt::format("postgresql://tallyho:{}@127.0.0.1:{}/postgres", Postgres::password, port);
}

}  // namespace tallyho::test
