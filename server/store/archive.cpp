#include "server/store/archive.hpp"

#include <filesystem>
#include <ostream>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/store/profile_json.hpp"
#include "server/store/schema.hpp"
#include "server/store/tables.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/socket.hpp"
#include "shared/util/platform/files.hpp"

namespace tallyho::store {
namespace {

namespace fs = std::filesystem;

constexpr int export_version = 1;

/// Writes a record a line as it goes, so that a large database need not fit in memory.
class Exporter {
 public:
  explicit Exporter(std::ostream& out) : out_(&out) {
    out << R"({"version":)" << export_version << R"(,"profiles":[)";
  }

  void add(std::span<const Profile> profiles) {
    for (const Profile& profile : profiles) write(to_json(profile));
  }

  /// `bans` are in order of kind. The list of mutes is there only if it has any.
  void finish(std::span<const Ban> bans) {
    BanKind kind = BanKind::ban;
    begin_list(kind);
    for (const Ban& ban : bans) {
      if (std::exchange(kind, ban.kind) != ban.kind) begin_list(kind);
      write(to_json(ban));
    }
    if (!(*out_ << "\n]}\n" << std::flush)) throw EnvironmentError("the export cannot be written");
  }

 private:
  void begin_list(BanKind kind) {
    *out_ << "\n],\"" << name_of(kind) << "\":[";
    list_is_empty_ = true;
  }

  void write(const nlohmann::json& record) {
    *out_ << (list_is_empty_ ? "\n" : ",\n")
          << record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    list_is_empty_ = false;
  }

  std::ostream* out_;
  bool list_is_empty_ = true;
};

/// As one transaction, into tables that are empty. Returns the count of profiles.
std::size_t copy_rows(Database& from, Connection& to) {
  std::size_t count = 0;
  to.run(to.dialect().begin_write);
  const auto bans = from.scan([&](std::span<const Profile> page) {
    add_to_profiles(to, page);
    count += page.size();
  });
  for (const Ban& ban : bans) write_ban(to, {ban, BanAction::replace});
  to.run("UPDATE tallyho SET ban_revision = ban_revision + 1");
  to.run("COMMIT");
  return count;
}

void require_unused(Connection& target) {
  if (migrations_applied(target) == 0) return;
  const Rows any = target.run("SELECT 1 FROM profiles LIMIT 1");
  if (!any.empty() || !read_bans(target).empty())
    throw InputError(target.name(), 0, "is not empty: restore into a new database");
  const Rows servers = target.run(
      "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
      "AND application_name = 'tallyho' AND pid <> pg_backend_pid()");
  if (!servers.empty()) throw InputError(target.name(), 0, "is in use: stop its servers first");
}

Restored restore_to_postgres(Database& backup, const std::string& url) {
  const auto target = connect_postgres(url, Access::existing);
  require_unused(*target);
  target->adopt();
  migrate(*target);
  return {target->name(), copy_rows(backup, *target)};
}

/// Every SQLite connection to a server's database holds a lock on part of it. This works on a file
/// that is corrupt too, as one that is being replaced may be. None when there is no file.
Descriptor lock_unused(const fs::path& file, const std::string& name) {
  Descriptor opened(open(file.c_str(), O_RDWR | O_CLOEXEC));
  if (!opened && errno != ENOENT) or_throw(Result<>(unwritable(name, errno_code())));
  struct flock whole {};
  whole.l_type = F_WRLCK;
  if (opened && fcntl(opened.get(), F_OFD_SETLK, &whole) != 0)
    throw InputError(name, 0, "is in use: stop its servers first");
  return opened;
}

/// With the files that SQLite keeps beside it, which would otherwise be taken for the next one's.
/// Returns its new name, or nothing if there was nothing to move.
std::string move_aside(const std::string& file) {
  const std::string stem =
      fmt::format("{}.replaced-{:%Y%m%dT%H%M%SZ}", file, fmt::gmtime(unix_now()));
  std::string kept = stem;
  for (int number = 2; fs::exists(kept) || fs::exists(kept + "-wal"); ++number)
    kept = fmt::format("{}-{}", stem, number);
  bool has_moved = false;
  for (const char* suffix : {"", "-wal", "-shm", "-journal"}) {
    if (!fs::exists(file + suffix)) continue;
    fs::rename(file + suffix, kept + suffix);
    has_moved = true;
  }
  return has_moved ? kept : "";
}

/// So that a server can still open what root has restored for it.
void copy_ownership(const fs::path& model, const std::string& file) {
  struct stat status {};
  if (stat(model.c_str(), &status) != 0) return;
  if (chown(file.c_str(), status.st_uid, status.st_gid) == 0 && S_ISREG(status.st_mode))
    chmod(file.c_str(), (status.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
}

Restored restore_to_sqlite(Database& backup, const std::string& path) {
  const fs::path file = fs::weakly_canonical(fs::absolute(path));
  if (fs::exists(file) && fs::equivalent(file, backup.name()))
    throw InputError(path, 0, "is the backup itself");
  const Descriptor lock = lock_unused(file, path);
  const std::string draft = fmt::format("{}.restoring-{}", file.string(), crypto::random_hex(4));
  Restored restored{path, back_up(backup, draft)};
  copy_ownership(lock ? file : file.parent_path(), draft);
  restored.replaced = move_aside(file);
  fs::rename(draft, file);
  return restored;
}

}  // namespace

std::size_t back_up(Database& database, const std::string& path) {
  std::size_t count = 0;
  const bool created = or_throw(create_whole_file(path, [&](const std::string& draft) {
    const auto copy = connect_sqlite(draft, Access::existing);
    migrate(*copy);
    count = copy_rows(database, *copy);
    return Result<>();
  }));
  if (!created) throw InputError(path, 0, "already exists, and a backup never overwrites");
  return count;
}

Restored restore(const std::string& backup, const std::string& target) {
  if (!is_path(backup)) throw InputError("the backup must be a file that db backup has made");
  require_location(target);
  Database source(backup, Access::read);
  return is_path(target) ? restore_to_sqlite(source, target) : restore_to_postgres(source, target);
}

void export_all(Database& database, std::ostream& out) {
  Exporter exporter(out);
  exporter.finish(database.scan([&](std::span<const Profile> page) { exporter.add(page); }));
}

bool export_account(Database& database, const std::string& account, std::ostream& out) {
  const auto profiles = database.profiles({&account, 1});
  auto bans = database.bans();
  std::erase_if(bans, [&](const Ban& ban) { return ban.target != account; });
  Exporter exporter(out);
  exporter.add(profiles);
  exporter.finish(bans);
  return !profiles.empty() || !bans.empty();
}

}  // namespace tallyho::store
