// A blocking HTTP client.
#pragma once

#include <memory>

#include "shared/util/address.hpp"
#include "shared/util/http/message.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::http {

constexpr std::size_t max_answer_mib = 64;

/// Sends a request, with any body as JSON, and waits. Throws EnvironmentError, naming the address,
/// when the answer is too long, or when connecting, sending or receiving stalls for `timeout`.
Response call(Address server, const Request& request, Seconds timeout);

struct Url {
  std::string origin;  ///< "https://example.com:8443"
  std::string path;    ///< with any query
};

/// Takes http:// or https://, with no user or password. The error does not show the text.
Result<Url> parse_url(std::string_view text);

/// As `call`, to `origin`, whose certificate is checked. It reads no more of the answer than its
/// status, and follows no redirect.
int call_for_status(const std::string& origin, const Request& request, Seconds timeout);

/// A GET whose answer is lines that keep coming.
class LineStream {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{4} << 20;

  LineStream(Address server, std::string path, Seconds connect_timeout);
  ~LineStream();

  /// Returns when the answer ends. Throws EnvironmentError when it fails, or is not a 200.
  void read(const std::function<void(std::string_view)>& on_line);
  /// From any thread: makes a `read` that is under way fail.
  void interrupt();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tallyho::http
