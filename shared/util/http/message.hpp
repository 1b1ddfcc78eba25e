// HTTP requests and responses, for both the client and the server.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "shared/util/bytes.hpp"
#include "shared/util/io/socket.hpp"

namespace tallyho::http {

enum Status : int {
  switching_protocols = 101,
  ok = 200,
  accepted = 202,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  conflict = 409,
  content_too_large = 413,
  upgrade_required = 426,
  internal_error = 500,
  unavailable = 503,
};

struct LessIgnoringCase {
  bool operator()(const std::string& a, const std::string& b) const;
};

/// By name. One that came several times has its values joined by commas.
using Headers = std::map<std::string, std::string, LessIgnoringCase>;

struct Request {
  std::string method;
  std::string path;
  std::string body;
  std::string token;  ///< of an "Authorization: Bearer" header
  Headers headers;
  Address from;  ///< on a server

  /// Empty when there is none.
  std::string_view header(const std::string& name) const;
};

struct Response {
  int status = ok;
  std::string body;
  std::string type = "application/json";
  Headers headers;
  /// In place of `body`: bytes that outlive the server, and so are sent without a copy.
  std::string_view static_body;
  /// With switching_protocols: takes the socket, and what was read behind the request.
  std::function<void(Descriptor, ByteView)> on_upgrade;
};

/// {"error": cause}
Response error_response(Status status, std::string_view cause);
Response wrong_method(std::string_view allowed);
Response plain_text(Status status, std::string_view line);

/// By the end of its name, for the few kinds that our pages have.
std::string media_type_of(std::string_view file);

}  // namespace tallyho::http
