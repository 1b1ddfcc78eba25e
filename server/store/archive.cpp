#include "server/store/archive.hpp"

#include <ostream>

#include "server/store/profile_json.hpp"
#include "server/store/schema.hpp"
#include "server/store/tables.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/platform/files.hpp"

namespace tallyho::store {
namespace {

constexpr int export_version = 1;

/// Writes a record a line as it goes, so that a large database need not fit in memory.
class Exporter {
 public:
  explicit Exporter(std::ostream& out) : out_(&out) {
    out << R"({"version":)" << export_version << R"(,"profiles":[)";
  }

  void add(std::span<const Profile> profiles) {
    for (const Profile& profile : profiles) {
      nlohmann::json record{
          {"account", profile.account}, {"name", profile.name}, {"updated_at", profile.updated_at}};
      for (const Counter& counter : counters) record[counter.name] = profile.totals.*counter.field;
      const Totals& totals = profile.totals;
      if (!totals.added_skill_xp.empty()) record["skills"] = totals.added_skill_xp;
      if (!totals.values.empty()) record["values"] = to_json(totals.values);
      write(record);
    }
  }

  void finish(std::span<const Ban> bans) {
    *out_ << "\n],\"bans\":[";
    list_is_empty_ = true;
    for (const Ban& ban : bans) {
      nlohmann::json record{
          {"target", ban.target}, {"reason", ban.reason}, {"expires_at", nullptr}};
      if (ban.expires_at) record["expires_at"] = *ban.expires_at;
      write(record);
    }
    if (!(*out_ << "\n]}\n" << std::flush)) throw EnvironmentError("the export cannot be written");
  }

 private:
  void write(const nlohmann::json& record) {
    *out_ << (list_is_empty_ ? "\n" : ",\n")
          << record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    list_is_empty_ = false;
  }

  std::ostream* out_;
  bool list_is_empty_ = true;
};

}  // namespace

std::size_t back_up(Database& database, const std::string& path) {
  std::size_t count = 0;
  const bool created = or_throw(create_whole_file(path, [&](const std::string& draft) {
    const auto copy = connect_sqlite(draft, Access::existing);
    migrate(*copy);
    copy->run(copy->dialect().begin_write);
    const auto bans = database.scan([&](std::span<const Profile> page) {
      add_to_profiles(*copy, page);
      count += page.size();
    });
    for (const Ban& ban : bans) write_ban(*copy, ban);
    copy->run("COMMIT");
    return Result<>();
  }));
  if (!created) throw InputError(path, 0, "already exists, and a backup never overwrites");
  return count;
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
