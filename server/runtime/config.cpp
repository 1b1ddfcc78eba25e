#include "server/runtime/config.hpp"

#include <limits>

#include "server/store/database.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::app {
namespace {

Setting file_setting_for(const Setting& secret) {
  const auto path = std::make_shared<std::string>();
  const auto parse = [path, parse_secret = secret.parse](std::string_view text) {
    *path = text;
    if (!path->empty()) parse_secret(read_secret_file(*path));
  };
  return {secret.key + "_file",
          "A file that holds " + secret.key + ".",
          "",
          SettingType::text,
          parse,
          [path] { return *path; }};
}

}  // namespace

Config::Config() : database(store::default_database) {}

void describe(SettingTable& table, Config& config) {
  describe(table, config.net);
  table.add("server.maps", config.maps, "The rotation: level files, or farm for the built-in one.");
  table.add("server.seed", config.seed, {0, std::numeric_limits<int>::max()},
            "Seeds the match's dice; 0 picks one at random.");
  table.add("server.key_file", config.key_file,
            "The server's key, made on first start. Clients may pin it.");
  describe(table, config.auth);
  table.add_secret("store.db", config.database,
                   "Where profiles are kept: a SQLite file (tallyho-data/profiles.db, made on "
                   "first start) or a postgresql:// URL.");
  describe(table, config.http);
  describe(table, config.log);
  describe(table, config.record);
  describe(table, config.level);
  describe(table, config.match);

  for (const Setting& setting : std::vector(table.all())) {
    if (setting.secret) table.add(file_setting_for(setting));
  }
}

}  // namespace tallyho::app
