#pragma once

#include "server/ops/http_routes.hpp"
#include "server/runtime/config.hpp"

namespace tallyho::app {

/// The site, served where the settings say for as long as this object lives.
class HttpService {
 public:
  /// Logs the address. Throws InputError or EnvironmentError when it cannot be had.
  HttpService(const Config& config, const Log& log, ops::Desk& desk);

  /// Empty when HTTP is off.
  std::optional<protocol::Address> address() const;

 private:
  std::optional<ops::Site> site_;
  std::optional<http::Server> server_;
};

}  // namespace tallyho::app
