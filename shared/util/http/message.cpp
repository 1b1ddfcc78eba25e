#include "shared/util/http/message.hpp"

#include <strings.h>

#include "shared/util/text.hpp"

namespace tallyho::http {

Response error_response(Status status, std::string_view cause) {
  constexpr std::size_t max_cause_bytes = 1024;
  std::string body = R"({"error":")";
  for (const char c : plain_line(cause, max_cause_bytes)) {
    if (c == '"' || c == '\\') body += '\\';
    body += c;
  }
  return {status, body + "\"}"};
}

Response wrong_method(std::string_view allowed) {
  Response refusal = error_response(method_not_allowed, "use " + std::string(allowed));
  refusal.headers["Allow"] = allowed;
  return refusal;
}

Response plain_text(Status status, std::string_view line) {
  return {status, std::string(line) + "\n", media_type_of(".txt")};
}

std::string media_type_of(std::string_view file) {
  if (file.ends_with(".html")) return "text/html; charset=utf-8";
  if (file.ends_with(".css")) return "text/css; charset=utf-8";
  if (file.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (file.ends_with(".svg")) return "image/svg+xml";
  if (file.ends_with(".wasm")) return "application/wasm";
  return "text/plain; charset=utf-8";
}

bool LessIgnoringCase::operator()(const std::string& a, const std::string& b) const {
  return strcasecmp(a.c_str(), b.c_str()) < 0;
}

std::string_view Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? std::string_view(found->second) : "";
}

}  // namespace tallyho::http
