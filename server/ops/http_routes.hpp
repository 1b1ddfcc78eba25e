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
  using WrongTokenCallback = std::function<void(const http::Request&)>;

  /// `made_token` is taken for as long as the channels hold no other. It may be empty.
  HttpRoutes(OpsChannels& channels, std::string made_token, WrongTokenCallback on_wrong_token);
  HttpRoutes(const HttpRoutes&) = delete;
  HttpRoutes& operator=(const HttpRoutes&) = delete;

  http::Reply handle(const http::Request& request);

 private:
  enum class Access : std::uint8_t { open, admin };

  struct Route {
    std::string_view method;
    Access access = Access::admin;
    std::function<http::Reply(const http::Request&, const AdminToken&)> handler;
  };

  void get(std::string path, Access access, std::function<http::Reply()> reply);
  std::optional<AdminToken> find_token(const std::string& secret) const;
  http::Response health() const;
  http::Response readiness() const;
  http::Reply post_command(AdminCommand command);
  http::Reply level();

  OpsChannels& channels_;
  std::string made_token_;
  WrongTokenCallback on_wrong_token_;
  std::map<std::string, Route, std::less<>> routes_;
  std::optional<protocol::Epoch> drawn_epoch_;
  std::shared_future<std::string> drawing_;
};

}  // namespace tallyho::ops
