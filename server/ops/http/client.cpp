#include "server/ops/http/client.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include "shared/base/error.hpp"
#include "shared/base/ip_range.hpp"

namespace tallyho::http {

Response call(protocol::Address server, const Request& request, Seconds patience) {
  const std::chrono::duration<Seconds> timeout(patience);
  httplib::Client client(ip_text(server.ip), server.port);
  client.set_connection_timeout(timeout);
  client.set_write_timeout(timeout);
  client.set_read_timeout(timeout);

  httplib::Request outgoing;
  outgoing.method = request.method;
  outgoing.path = request.path;
  outgoing.body = request.body;
  if (!request.body.empty()) outgoing.set_header("Content-Type", "application/json");
  if (!request.token.empty()) outgoing.set_header("Authorization", "Bearer " + request.token);

  const httplib::Result result = client.send(outgoing);
  if (!result) {
    throw EnvironmentError(
        fmt::format("no answer from http://{}{}", to_string(server), request.path));
  }
  return {result->status, result->body, result->get_header_value("Content-Type"),
          result->get_header_value("Allow")};
}

}  // namespace tallyho::http
