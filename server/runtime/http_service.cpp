#include "server/runtime/http_service.hpp"

#include <filesystem>

#include <fmt/core.h>

namespace tallyho::app {
namespace {

constexpr std::size_t made_token_bytes = 16;

ops::Identity identity_of(const Config& config) {
  ops::Identity identity{config.net.name};
  for (const std::string& map : config.maps) {
    identity.rotation.push_back(std::filesystem::path(map).stem());
  }
  return identity;
}

}  // namespace

HttpService::HttpService(const Config& config, const Log& log, ops::Desk& desk) {
  const std::optional<protocol::Address> wanted = ops::address_of(config.http);
  if (!wanted) return;
  const bool made = config.http.admin_token.empty();
  const std::string token = made ? crypto::random_hex(made_token_bytes) : config.http.admin_token;
  site_.emplace(desk, identity_of(config), token);
  server_.emplace(*wanted, [this](const http::Request& request) { return site_->handle(request); });

  log.info("HTTP at " + to_string(server_->address()));
  // A browser keeps the fragment to itself, so the token reaches no proxy's log.
  log.info(fmt::format("live view: http://{}/{}", to_string(ops::reachable(server_->address())),
                       made ? "#token=" + token : ""));
}

std::optional<protocol::Address> HttpService::address() const {
  return server_ ? std::optional(server_->address()) : std::nullopt;
}

}  // namespace tallyho::app
