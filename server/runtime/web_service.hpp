// Starts the web port from the configuration.
#pragma once

#include "server/ops/http_server.hpp"
#include "server/runtime/log.hpp"
#include "server/web/web_routes.hpp"

namespace tallyho::runtime {

/// The web client and its WebSocket, served where the settings say for as long as this lives.
class WebService {
 public:
  /// Logs the link. Throws InputError or EnvironmentError when the address cannot be had.
  WebService(const web::WebSettings& settings, const Log& log, protocol::UpgradeQueue& upgrades);

 private:
  web::WebRoutes routes_;
  std::optional<http::Server> server_;
};

}  // namespace tallyho::runtime
