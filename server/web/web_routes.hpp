// All that the public web port answers: the web client's files, and its WebSocket.
#pragma once

#include <span>

#include "protocol/transport/websocket/websocket_transport.hpp"
#include "server/web/web_settings.hpp"
#include "shared/util/http/message.hpp"

namespace tallyho::web {

struct PageFile {
  std::string_view name;
  std::string_view bytes;
  std::string_view gzipped;
};

/// Those of the web client, which the build embeds. Empty until `./dev build web` has made them.
std::span<const PageFile> page_files();

/// Whose request it is. Each proxy adds whom it heard from to `forwarded_for`, so that is read from
/// its end for as long as it names trusted ones. Throws InputError for what is no address there.
Address client_address(Address peer, std::string_view forwarded_for,
                       std::span<const IpRange> trusted_proxies);

class WebRoutes {
 public:
  /// `upgrades` must outlive this.
  WebRoutes(WebSettings settings, std::span<const PageFile> files, protocol::UpgradeQueue& upgrades)
      : settings_(std::move(settings)), files_(files), upgrades_(upgrades) {}

  /// Throws InputError for a bad request.
  http::Response handle(const http::Request& request) const;

 private:
  http::Response serve_file(const http::Request& request) const;
  http::Response upgrade(const http::Request& request) const;

  WebSettings settings_;
  std::span<const PageFile> files_;
  protocol::UpgradeQueue& upgrades_;
};

}  // namespace tallyho::web
