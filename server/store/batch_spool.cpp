#include "server/store/batch_spool.hpp"

#include <fcntl.h>
#include <spdlog/logger.h>
#include <unistd.h>

#include "server/store/profile_json.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::store {
namespace {

constexpr int spool_version = 1;
constexpr std::size_t max_spool_bytes = 1024 * mebibyte;

nlohmann::json batch_json(const Batch& batch) {
  nlohmann::json json{{"number", batch.number}};
  nlohmann::json& increments = json["increments"] = nlohmann::json::array();
  for (const Profile& increment : batch.increments) increments.push_back(to_json(increment));
  nlohmann::json& changes = json["ban_changes"] = nlohmann::json::array();
  for (const auto& [ban, action] : batch.ban_changes)
    changes.push_back(
        {{"action", name_of(action)}, {"list", name_of(ban.kind)}, {"ban", to_json(ban)}});
  return json;
}

Batch batch_from(const nlohmann::json& json, const std::string& writer) {
  Batch batch{writer, json.at("number").get<std::int64_t>()};
  for (const nlohmann::json& increment : json.at("increments"))
    batch.increments.push_back(profile_from(increment));
  for (const nlohmann::json& change : json.at("ban_changes")) {
    const auto kind = or_throw(parse_name<BanKind>(change.at("list").get<std::string>()));
    batch.ban_changes.push_back(
        {ban_from(change.at("ban"), kind),
         or_throw(parse_name<BanAction>(change.at("action").get<std::string>()))});
  }
  return batch;
}

/// Throws with the cause when it cannot be used.
std::vector<Batch> read_batches(const std::string& path, const std::string& database) {
  const auto json = nlohmann::json::parse(read_text_file(path, max_spool_bytes));
  if (json.at("version") != spool_version) throw InputError("it is from a newer release");
  if (json.at("database") != database) {
    throw InputError(fmt::format("it is for {}. If that has moved here, change \"database\" in it",
                                 json["database"].dump()));
  }
  std::vector<Batch> batches;
  for (const nlohmann::json& batch : json.at("batches"))
    batches.push_back(batch_from(batch, json.at("writer").get<std::string>()));
  return batches;
}

}  // namespace

std::unique_ptr<LockedFile> BatchSpool::lock(const std::string& writer) const {
  const std::filesystem::path path = folder_.path_of(writer, ".lock");
  create_directories(absolute(path).parent_path());
  return LockedFile::open(path, O_RDONLY | O_CREAT);
}

void BatchSpool::replay(Database& database, spdlog::logger& log) const {
  for (const std::string& writer : folder_.ids()) {
    const std::string path = folder_.path_of(writer);
    std::unique_ptr<LockedFile> held;
    std::vector<Batch> batches;
    try {
      held = lock(writer);
      if (!held) continue;
      // Its server, or another that is starting, may have finished with it meanwhile.
      if (std::filesystem::exists(path)) batches = read_batches(path, database_);
    } catch (const std::exception& error) {
      log.warn("{} is left in the spool: {}", path, error.what());
      continue;
    }
    for (const Batch& batch : batches) database.apply(batch, unix_now());
    folder_.remove(writer);
    unlink(held->path().c_str());
    if (!batches.empty()) log.info("the database now has what waited in {}", path);
  }
}

void BatchSpool::keep(std::span<const Batch> batches) {
  const std::scoped_lock guard(mutex_);
  if (!closed_) write(batches);
}

void BatchSpool::note_written(std::int64_t number) {
  const std::scoped_lock guard(mutex_);
  if (!closed_ && number >= last_kept_) write({});
}

void BatchSpool::close(std::span<const Batch> batches) {
  const std::scoped_lock guard(mutex_);
  closed_ = true;
  write(batches);
  release();
}

void BatchSpool::write(std::span<const Batch> batches) {
  if (batches.empty()) {
    if (lock_) folder_.remove(writer_);
    return release();
  }
  if (!lock_) lock_ = lock(writer_);
  nlohmann::json json{{"version", spool_version}, {"database", database_}, {"writer", writer_}};
  for (const Batch& batch : batches) json["batches"].push_back(batch_json(batch));
  folder_.put(writer_, json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  last_kept_ = batches.back().number;
}

void BatchSpool::release() {
  if (const auto held = std::exchange(lock_, nullptr)) unlink(held->path().c_str());
}

}  // namespace tallyho::store
