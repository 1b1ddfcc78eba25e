#include "tests/net/web_rig.hpp"

#include <stdexcept>

#include "tests/support/process.hpp"

namespace tallyho::test {

WebRig::WebRig(const RigOptions& options, const web::WebSettings& web)
    : Rig(options),
      routes_(web, {}, upgraded_),
      http_({loopback_ip, 0}, [this](const http::Request& request) {
        return http::at_once(routes_.handle(request));
      }) {}

void WebRig::await_upgrade(const std::function<void()>& request) {
  std::optional<protocol::UpgradeQueue::Upgrade> upgrade;
  request();
  eventually([&] { return (upgrade = upgraded_.try_pop()).has_value(); });
  if (!upgrade) throw std::runtime_error("the socket was not upgraded");
  server.upgrades().push(std::move(*upgrade));
}

TestClient& WebRig::join_by_web(client::ClientOptions options) {
  options.connection.server = protocol::websocket_connector(web_address());
  TestClient& player = add({}, std::move(options));
  await_upgrade([&] { player.client->send(); });
  run_until([&] { return player.client->playing() || player.ending(); });
  return player;
}

RawSocket WebRig::upgrade(const std::string& headers) {
  RawSocket socket;
  await_upgrade([&] {
    socket.connect(web_address())
        .send(
            "GET /socket HTTP/1.1\r\nHost: a\r\nConnection: keep-alive, Upgrade\r\n"
            "Upgrade: WebSocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n" +
            headers + "\r\n");
  });
  run_tick();
  return socket;
}

std::string frame(std::uint8_t head, std::string_view payload) {
  std::string bytes{static_cast<char>(head)};
  if (payload.size() < 126) {
    bytes += static_cast<char>(0x80 | payload.size());
  } else {
    bytes += {'\xFE', static_cast<char>(payload.size() >> 8), static_cast<char>(payload.size())};
  }
  return bytes.append(4, '\0').append(payload);
}

protocol::CloseCode read_close_code(const RawSocket& socket) {
  std::string all;
  for (std::string more; !(more = socket.receive()).empty();) all += more;
  const ByteView last = as_bytes(all).last(4);
  if (last[0] != 0x88 || last[1] != 2) return 0;
  return static_cast<protocol::CloseCode>(last[2] << 8 | last[3]);
}

}  // namespace tallyho::test
