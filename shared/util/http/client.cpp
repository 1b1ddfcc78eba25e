#include "shared/util/http/client.hpp"

#include <regex>

#include <fmt/core.h>
#include <httplib.h>

#include "shared/util/address.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::http {

namespace {

void set_timeouts(httplib::Client& client, Seconds timeout) {
  const std::chrono::duration<Seconds> duration(timeout);
  client.set_connection_timeout(duration);
  client.set_write_timeout(duration);
  client.set_read_timeout(duration);
}

httplib::Request outgoing_of(const Request& request) {
  httplib::Request outgoing;
  outgoing.method = request.method;
  outgoing.path = request.path;
  outgoing.body = request.body;
  outgoing.headers = {request.headers.begin(), request.headers.end()};
  if (!request.body.empty()) outgoing.set_header("Content-Type", "application/json");
  if (!request.token.empty()) outgoing.set_header("Authorization", "Bearer " + request.token);
  return outgoing;
}

}  // namespace

Response call(Address server, const Request& request, Seconds timeout) {
  httplib::Client client(to_string(server.ip), server.port);
  set_timeouts(client, timeout);
  httplib::Request outgoing = outgoing_of(request);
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

Result<Url> parse_url(std::string_view text) {
  constexpr std::size_t max_url_bytes = 2048;
  static const std::regex form(
      R"((https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?)([/?][!"$-~]*)?)");
  std::match_results<std::string_view::const_iterator> parts;
  if (text.size() > max_url_bytes || !std::regex_match(text.begin(), text.end(), parts, form) ||
      parse_integer(parts.str(2)) > 65535) {
    return input_failure("expected http://HOST:PORT/PATH or https://, with no user and no spaces");
  }
  return Url{parts.str(1), (parts.str(3).starts_with('/') ? "" : "/") + parts.str(3)};
}

int call_for_status(const std::string& origin, const Request& request, Seconds timeout) {
  httplib::Client client(origin);
  set_timeouts(client, timeout);
  client.set_url_encode(false);
  httplib::Request outgoing = outgoing_of(request);
  std::optional<int> status;
  outgoing.response_handler = [&status](const httplib::Response& head) {
    status = head.status;
    return false;
  };
  const httplib::Result result = client.send(outgoing);
  // The handler is not called for an answer that can have no body.
  if (result) return result->status;
  if (status) return *status;
  throw EnvironmentError(fmt::format("no answer from {}: {}", origin, to_string(result.error())));
}

struct LineStream::Parts {
  httplib::Client client;
  std::string path;
  std::string url;
};

LineStream::LineStream(Address server, std::string path, Seconds connect_timeout)
    : parts_(new Parts{httplib::Client(to_string(server.ip), server.port), std::move(path)}) {
  parts_->url = fmt::format("http://{}{}", to_string(server), parts_->path);
  set_timeouts(parts_->client, connect_timeout);
  parts_->client.set_read_timeout(std::chrono::hours(24));
}

LineStream::~LineStream() = default;

void LineStream::read(const std::function<void(std::string_view)>& on_line) {
  int status = ok;
  std::string rest;
  const auto on_head = [&](const httplib::Response& head) { return (status = head.status) == ok; };
  const auto on_bytes = [&](const char* bytes, std::size_t count) {
    rest.append(bytes, count);
    for (std::size_t end = rest.find('\n'); end != std::string::npos; end = rest.find('\n')) {
      on_line(std::string_view(rest).substr(0, end));
      rest.erase(0, end + 1);
    }
    return rest.size() <= max_line_bytes;
  };
  if (parts_->client.Get(parts_->path, on_head, on_bytes)) return;
  throw EnvironmentError(status != ok ? fmt::format("{} got {}", parts_->path, status)
                                      : "no answer from " + parts_->url);
}

void LineStream::interrupt() { parts_->client.stop(); }

}  // namespace tallyho::http
