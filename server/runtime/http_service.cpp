#include "server/runtime/http_service.hpp"

#include <fmt/core.h>

namespace tallyho::runtime {
namespace {

constexpr std::size_t made_token_bytes = 16;

}  // namespace

HttpService::HttpService(const Config& config, const Log& log, ops::OpsChannels& channels) {
  const std::optional<Address> wanted = ops::address_of(config.http);
  if (!wanted) return;
  const bool made = config.http.admin_token.empty();
  const std::string token = made ? crypto::random_hex(made_token_bytes) : config.http.admin_token;
  routes_.emplace(channels, token);
  server_.emplace(*wanted,
                  [this](const http::Request& request) { return routes_->handle(request); });

  log.info("HTTP at " + to_string(server_->address()));
  // A browser keeps the fragment to itself, so the token reaches no proxy's log.
  log.info(fmt::format("live view: http://{}/{}", to_string(reachable(server_->address())),
                       made ? "#token=" + token : ""));
}

std::optional<Address> HttpService::address() const {
  return server_ ? std::optional(server_->address()) : std::nullopt;
}

}  // namespace tallyho::runtime
