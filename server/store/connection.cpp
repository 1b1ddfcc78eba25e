#include "server/store/connection.hpp"

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {

std::unique_ptr<Connection> connect(const std::string& location, Access access) {
  if (location.starts_with("postgresql://") || location.starts_with("postgres://")) {
    return connect_postgres(location);
  }
  // Taken for a path, a mistyped URL would put its password in a file's name and in the log.
  const auto holds = [&](const char* text) { return location.find(text) != std::string::npos; };
  if (location.empty() || holds("://") || holds("password=") || (holds(":") && holds("@"))) {
    throw InputError("the database must be a file's path, or a URL that starts postgresql://");
  }
  return connect_sqlite(location, access);
}

std::int64_t integer_in(const Connection& connection, const std::string& value) {
  if (const auto integer = parse_integer(value)) return *integer;
  throw InputError(connection.name(), 0, "holds " + quote(value) + " where a number belongs");
}

}  // namespace tallyho::store
