// Starts the HTTP server from the configuration.
#pragma once

#include "server/ops/http_routes.hpp"
#include "server/runtime/config.hpp"

namespace tallyho::runtime {

/// The HTTP routes, served where the settings say for as long as this object lives.
class HttpService {
 public:
  /// Logs the address. Throws InputError or EnvironmentError when it cannot be had.
  HttpService(const Config& config, const Log& log, ops::OpsChannels& channels);

  /// Empty when HTTP is off.
  std::optional<Address> address() const;

 private:
  std::optional<ops::HttpRoutes> routes_;
  std::optional<http::Server> server_;
};

}  // namespace tallyho::runtime
