#include "server/web/web_routes.hpp"

#include <algorithm>
#include <array>

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::web {
namespace {

constexpr std::string_view index_name = "index.html";

constexpr const char* page_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'";

/// Whether a header that is a list holds `word`, with or without parameters.
bool lists(std::string_view header, std::string_view word) {
  return std::ranges::any_of(
      split(header, ",;"), [&](std::string_view item) { return equal_ignoring_case(item, word); });
}

/// As RFC 6455 has it, to show that the request was understood. It guards no secret.
std::string accept_key_for(std::string_view key) {
  const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1(as_bytes(text).data(), text.size(), digest.data());
  std::array<std::uint8_t, 32> base64{};
  const int length = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return {base64.begin(), base64.begin() + length};
}

/// Some proxies add the port.
IpAddress parse_forwarded(std::string_view text) {
  if (const auto ip = parse_ip(text)) return *ip;
  std::string_view host = text.substr(0, text.starts_with('[') ? text.find(']') : text.find(':'));
  if (host.starts_with('[')) host.remove_prefix(1);
  if (const auto ip = parse_ip(host)) return *ip;
  throw InputError("X-Forwarded-For: " + quote(text) + " is not an IP address");
}

}  // namespace

Address client_address(Address peer, std::string_view forwarded_for,
                       std::span<const IpRange> trusted_proxies) {
  std::vector<std::string_view> hops = split(forwarded_for, ",");
  for (; !hops.empty() && any_contains(trusted_proxies, peer.ip); hops.pop_back()) {
    peer.ip = parse_forwarded(hops.back());
  }
  return peer;
}

http::Response WebRoutes::handle(const http::Request& request) const {
  if (request.method != "GET" && request.method != "HEAD") return http::wrong_method("GET");
  return request.path == protocol::websocket_path ? upgrade(request) : serve_file(request);
}

http::Response WebRoutes::serve_file(const http::Request& request) const {
  const bool is_index = request.path == "/";
  if (is_index && files_.empty()) {
    return http::plain_text(http::not_found,
                            "This server was built without the web client: run ./dev build web.");
  }
  const auto file = std::ranges::find_if(files_, [&](const PageFile& candidate) {
    return is_index ? candidate.name == index_name
                    : request.path == "/" + std::string(candidate.name);
  });
  if (file == files_.end()) return http::error_response(http::not_found, "no such route");

  // A script's or a style's name holds a hash of its bytes.
  const bool may_change = file->name == index_name || file->name.ends_with(".txt");
  http::Response response{
      .type = http::media_type_of(file->name),
      .headers = {{"Cache-Control", may_change ? "no-cache" : "max-age=31536000, immutable"},
                  {"Content-Security-Policy", page_policy},
                  {"Vary", "Accept-Encoding"}},
      .static_body = file->bytes};
  if (lists(request.header("Accept-Encoding"), "gzip")) {
    response.static_body = file->gzipped;
    response.headers["Content-Encoding"] = "gzip";
  }
  return response;
}

/// Any origin may connect: there is no cookie to borrow, and a page proves its own key.
http::Response WebRoutes::upgrade(const http::Request& request) const {
  constexpr std::size_t key_length = 24;
  if (request.method != "GET" || !lists(request.header("Upgrade"), "websocket") ||
      !lists(request.header("Connection"), "upgrade")) {
    throw InputError("expected a WebSocket; a proxy must pass on Upgrade and Connection");
  }
  if (request.header("Sec-WebSocket-Version") != "13") {
    http::Response refusal = http::error_response(http::upgrade_required, "use WebSocket 13");
    refusal.headers["Sec-WebSocket-Version"] = "13";
    return refusal;
  }
  const std::string_view key = request.header("Sec-WebSocket-Key");
  if (key.size() != key_length) throw InputError("Sec-WebSocket-Key is not 16 bytes in base64");

  const Address from =
      client_address(request.from, request.header("X-Forwarded-For"), settings_.trusted_proxies);
  return {.status = http::switching_protocols,
          .headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Accept", accept_key_for(key)}},
          .on_upgrade = [&upgrades = upgrades_, from](Descriptor socket, ByteView first_bytes) {
            upgrades.push({std::move(socket), from, {first_bytes.begin(), first_bytes.end()}});
          }};
}

}  // namespace tallyho::web
