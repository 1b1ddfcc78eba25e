#include "shared/util/http/message.hpp"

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

}  // namespace tallyho::http
