// The rig for tests of the network, with a web port.
#pragma once

#include "protocol/transport/websocket/peer.hpp"
#include "server/ops/http_server.hpp"
#include "server/web/web_routes.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/raw_socket.hpp"

namespace tallyho::test {

/// HTTP runs on its own thread in real time, so the rig's clock stands still while it upgrades.
class WebRig : public Rig {
 public:
  explicit WebRig(const RigOptions& options = {}, const web::WebSettings& web = {});

  /// Connects by WebSocket, and runs until the client plays or has been refused.
  TestClient& join_by_web(client::ClientOptions options = {});

  /// A socket that has been upgraded, and that the gateway has judged. `headers` are whole lines.
  RawSocket upgrade(const std::string& headers = "");

  Address web_address() const { return http_.address(); }
  std::uint64_t goodbyes(protocol::Reason reason) const {
    return server.stats().goodbyes[index_of(reason)];
  }

 private:
  /// Runs `request`, and waits until its socket is in the server's queue.
  void await_upgrade(const std::function<void()>& request);

  protocol::UpgradeQueue upgraded_;
  web::WebRoutes routes_;
  http::Server http_;
};

/// A client's frame, masked with zeros. `head` is its first byte: 0x82 for a whole binary message.
std::string frame(std::uint8_t head, std::string_view payload);

/// Reads until the server closes, and gives the code in its last frame, or 0.
protocol::CloseCode read_close_code(const RawSocket& socket);

}  // namespace tallyho::test
