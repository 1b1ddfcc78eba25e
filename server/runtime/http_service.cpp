#include "server/runtime/http_service.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tallyho::runtime {
namespace {

constexpr std::size_t made_token_bytes = 16;
constexpr Rate wrong_token_lines{0.2, 10};

/// At a rate that strangers cannot raise. Each line counts those that were passed over.
ops::HttpRoutes::WrongTokenCallback wrong_token_logger(const Log& log) {
  return [&log, limit = RateLimit(),
          skipped = std::uint64_t{0}](const http::Request& request) mutable {
    if (!limit.allow(clock_seconds(), wrong_token_lines)) {
      ++skipped;
      return;
    }
    const std::string from = to_string(request.from.ip);
    log.warn(fmt::format("Wrong_Token: from {} for {}{}", from, request.path,
                         skipped > 0 ? fmt::format(", after {} more", skipped) : ""),
             {{"event", "wrong_token"}, {"from", from}, {"path", request.path}});
    skipped = 0;
  };
}

}  // namespace

HttpService::HttpService(const Config& config, const Log& log, ops::OpsChannels& channels) {
  const std::optional<Address> wanted = ops::address_of(config.http);
  if (!wanted) return;
  channels.tokens.set(config.http.all_tokens());
  const bool made = config.http.all_tokens().empty();
  const std::string token = made ? crypto::random_hex(made_token_bytes) : "";
  routes_.emplace(channels, token, wrong_token_logger(log));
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
