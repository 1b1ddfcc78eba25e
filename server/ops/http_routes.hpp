// What each HTTP path answers, and who may ask.
#pragma once

#include <future>
#include <map>

#include "server/ops/http_server.hpp"
#include "server/ops/json_api.hpp"
#include "server/ops/monitor.hpp"

namespace tallyho::ops {

/// The HTTP routes. It runs on the HTTP server's thread, and knows the game only through
/// OpsChannels.
class HttpRoutes {
 public:
  HttpRoutes(OpsChannels& channels, std::string admin_token);
  HttpRoutes(const HttpRoutes&) = delete;
  HttpRoutes& operator=(const HttpRoutes&) = delete;

  http::Reply handle(const http::Request& request);

 private:
  enum class Access : std::uint8_t { open, admin };

  struct Route {
    std::string_view method;
    Access access = Access::admin;
    http::Server::Handler handler;
  };

  void get(std::string path, Access access, std::function<http::Reply()> reply);
  http::Response health() const;
  http::Response readiness() const;
  http::Reply post_command(AdminCommand command);
  http::Reply level();

  OpsChannels& channels_;
  std::string admin_token_;
  std::map<std::string, Route, std::less<>> routes_;
  std::optional<protocol::Epoch> drawn_epoch_;
  std::shared_future<std::string> drawing_;
};

}  // namespace tallyho::ops
