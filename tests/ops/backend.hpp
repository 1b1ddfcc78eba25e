// A studio's backend, for the results of matches.
#pragma once

#include <deque>
#include <mutex>

#include "server/ops/http_server.hpp"

namespace tallyho::test {

class Backend {
 public:
  /// Its first answers have the statuses in `refusals`.
  explicit Backend(std::uint16_t port = 0, std::deque<int> refusals = {})
      : refusals_(std::move(refusals)),
        server_({loopback_ip, port},
                [this](const http::Request& request) { return http::at_once(handle(request)); }) {}

  static std::string url_at(std::uint16_t port) {
    return "http://127.0.0.1:" + std::to_string(port) + "/results?key=1";
  }
  std::uint16_t port() const { return server_.address().port; }

  /// Those that it has accepted.
  std::vector<http::Request> taken() const {
    const std::lock_guard lock(mutex_);
    return taken_;
  }

 private:
  http::Response handle(const http::Request& request) {
    const std::lock_guard lock(mutex_);
    if (request.method != "POST" || request.path != "/results") return {http::not_found};
    if (refusals_.empty()) {
      taken_.push_back(request);
      return {http::accepted, "<html>not JSON"};
    }
    const int status = refusals_.front();
    refusals_.pop_front();
    return {status};
  }

  mutable std::mutex mutex_;
  std::deque<int> refusals_;
  std::vector<http::Request> taken_;
  http::Server server_;
};

}  // namespace tallyho::test
