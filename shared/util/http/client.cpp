#include "shared/util/http/client.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include "shared/util/address.hpp"
#include "shared/util/error.hpp"

namespace tallyho::http {

Response call(Address server, const Request& request, Seconds timeout) {
  const std::chrono::duration<Seconds> duration(timeout);
  httplib::Client client(to_string(server.ip), server.port);
  client.set_connection_timeout(duration);
  client.set_write_timeout(duration);
  client.set_read_timeout(duration);

  httplib::Request outgoing;
  outgoing.method = request.method;
  outgoing.path = request.path;
  outgoing.body = request.body;
  outgoing.headers = {request.headers.begin(), request.headers.end()};
  if (!request.body.empty()) outgoing.set_header("Content-Type", "application/json");
  if (!request.token.empty()) outgoing.set_header("Authorization", "Bearer " + request.token);

  std::string body;
  const auto fits = [&body] { return body.size() <= max_answer_mib << 20; };
  outgoing.content_receiver = [&](const char* bytes, std::size_t count, auto... /*progress*/) {
    body.append(bytes, count);
    return fits();
  };

  const httplib::Result result = client.send(outgoing);
  const std::string url = fmt::format("http://{}{}", to_string(server), request.path);
  if (!fits())
    throw EnvironmentError(fmt::format("the answer from {} is over {} MiB", url, max_answer_mib));
  if (!result) throw EnvironmentError("no answer from " + url);
  Response response{result->status, std::move(body), result->get_header_value("Content-Type")};
  response.headers = {result->headers.begin(), result->headers.end()};
  return response;
}

}  // namespace tallyho::http
