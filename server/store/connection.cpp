#include "server/store/connection.hpp"

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {

bool is_postgres_url(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

bool is_path(std::string_view location) {
  const auto holds = [&](const char* text) { return location.find(text) != std::string::npos; };
  return !location.empty() && !holds("://") && !holds("password=") && !(holds(":") && holds("@"));
}

void require_location(std::string_view location) {
  if (!is_postgres_url(location) && !is_path(location))
    throw InputError("the database must be a file's path, or a URL that starts postgresql://");
}

std::unique_ptr<Connection> connect(const std::string& location, Access access) {
  require_location(location);
  return is_path(location) ? connect_sqlite(location, access) : connect_postgres(location, access);
}

std::int64_t integer_in(const Connection& connection, const std::string& value) {
  if (const auto integer = parse_integer(value)) return *integer;
  throw InputError(connection.name(), 0, "holds " + quote(value) + " where a number belongs");
}

}  // namespace tallyho::store
