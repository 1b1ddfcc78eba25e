// The WebAssembly build's way to a server: a WebSocket that the page opens for it.
#include "protocol/transport/client_transports.hpp"

#include <deque>
#include <utility>

#include "protocol/transport/websocket/client_transport.hpp"
#include "protocol/transport/websocket/peer.hpp"
#include "shared/util/platform/wasm/host.hpp"
#include "shared/util/text.hpp"

namespace tallyho::protocol {
namespace {

class PageSocket final : public WebSocket {
 public:
  explicit PageSocket(int handle) : handle_(handle) {}
  /// The server takes this code for a broken connection, after which the player may resume.
  ~PageSocket() override { close(close_code_of(Reason::timed_out)); }

  void poll() override {
    while (handle_ && inbox_.size() < max_messages_per_poll && read_message()) continue;
    if (!handle_) return;
    const int state = socket_state(*handle_);
    // A refusal can open and close between two polls.
    opened_ |= state == open_state || reason_of_close(static_cast<CloseCode>(state)).has_value() ||
               !inbox_.empty();
    if (state > open_state) closed_ = static_cast<CloseCode>(state);
  }

  std::optional<ByteView> next_message() override {
    if (inbox_.empty()) return std::nullopt;
    taken_ = std::move(inbox_.front());
    inbox_.pop_front();
    return taken_;
  }

  void send(ByteView message) override {
    if (!handle_ || closed_) return;
    socket_send(*handle_, message.data(), message.size());
    traffic_ += {.bytes_sent = message.size(), .datagrams_sent = 1};
  }

  void close(CloseCode code) override {
    if (const auto handle = std::exchange(handle_, std::nullopt)) socket_close(*handle, code);
  }

  void flush() override {}
  bool has_opened() const override { return opened_; }
  std::optional<CloseCode> closed() const override {
    return inbox_.empty() ? closed_ : std::nullopt;
  }
  std::size_t unsent_bytes() const override { return handle_ ? socket_buffered(*handle_) : 0; }
  Traffic traffic() const override { return traffic_; }

 private:
  static constexpr int open_state = 1;
  static constexpr std::size_t max_messages_per_poll = 1024;

  bool read_message() {
    Bytes message(max_datagram_bytes);
    const int length = socket_receive(*handle_, message.data(), message.size());
    if (length < 0) return false;
    if (std::cmp_greater(length, max_server_message_bytes)) {
      closed_ = close_code_of(Reason::bad_message);
      close(*closed_);
      return false;
    }
    const bool copied = std::cmp_less_equal(length, message.size());
    message.resize(length);
    if (!copied) socket_receive(*handle_, message.data(), message.size());
    traffic_ += {.bytes_received = message.size(), .datagrams_received = 1};
    inbox_.push_back(std::move(message));
    return true;
  }

  std::optional<int> handle_;
  bool opened_ = false;
  std::optional<CloseCode> closed_;
  std::deque<Bytes> inbox_;
  Bytes taken_;
  Traffic traffic_;
};

}  // namespace

Result<Connector> connector_for(std::string_view address) {
  if (!address.starts_with("ws://") && !address.starts_with("wss://"))
    return input_failure(quote(address) + " is not a ws:// or wss:// URL");
  return Connector([url = std::string(address)](Seconds) -> Result<UniqueClientTransport> {
    const int handle = socket_open(url.data(), url.size());
    if (handle < 0) return environment_failure("the page cannot open a WebSocket to " + quote(url));
    return client_transport_over(std::make_unique<PageSocket>(handle));
  });
}

Result<std::unique_ptr<DatagramSocket>> open_datagram_socket(Address /*server*/) {
  return environment_failure("a browser cannot send datagrams, so it cannot query a server");
}

}  // namespace tallyho::protocol
