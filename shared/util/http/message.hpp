// HTTP requests and responses, for both the client and the server.
#pragma once

#include <string>

namespace tallyho::http {

enum Status : int {
  ok = 200,
  bad_request = 400,
  unauthorized = 401,
  not_found = 404,
  method_not_allowed = 405,
  conflict = 409,
  content_too_large = 413,
  internal_error = 500,
  unavailable = 503,
};

struct Request {
  std::string method;
  std::string path;
  std::string body;
  std::string token;  ///< of an "Authorization: Bearer" header
};

struct Response {
  int status = ok;
  std::string body;
  std::string type = "application/json";
  std::string allow;  ///< with method_not_allowed: the method that is
};

/// {"error": cause}
Response error_response(Status status, std::string_view cause);

}  // namespace tallyho::http
