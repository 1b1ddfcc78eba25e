#include "server/runtime/web_service.hpp"

#include <fmt/core.h>

namespace tallyho::runtime {

WebService::WebService(const web::WebSettings& settings, const Log& log,
                       protocol::UpgradeQueue& upgrades)
    : routes_(settings, web::page_files(), upgrades) {
  const std::optional<Address> wanted = web::address_of(settings);
  if (!wanted) return;
  server_.emplace(*wanted, [this](const http::Request& request) {
    return http::at_once(routes_.handle(request));
  });
  if (web::page_files().empty())
    log.warn("this build takes WebSockets, but has no page to serve: run ./dev build web");
  log.info(fmt::format("play at http://{}/", to_string(reachable(server_->address()))));
}

}  // namespace tallyho::runtime
