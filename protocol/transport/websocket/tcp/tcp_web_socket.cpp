#include "protocol/transport/websocket/tcp/tcp_web_socket.hpp"

#include <array>
#include <cerrno>

#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "protocol/transport/websocket/client_transport.hpp"

namespace tallyho::protocol {
namespace {

constexpr std::size_t bytes_per_read = 8192;
/// A server reads once, and leaves the rest of a flood to TCP's flow control.
constexpr int client_reads_per_poll = 64;
constexpr std::size_t max_response_bytes = 8192;

/// Nagle's algorithm would hold each tick's bytes back until the last tick's were acknowledged.
Descriptor without_delay(Descriptor socket) {
  const int yes = 1;
  setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  return socket;
}

}  // namespace

TcpWebSocket::TcpWebSocket(Descriptor socket, ByteView first_bytes)
    : socket_(without_delay(std::move(socket))),
      framing_(WebSocketFraming::Role::server, max_datagram_bytes),
      reads_per_poll_(1) {
  framing_.read(first_bytes);
}

TcpWebSocket::TcpWebSocket(Descriptor socket, std::string request)
    : socket_(without_delay(std::move(socket))),
      framing_(WebSocketFraming::Role::client, max_server_message_bytes),
      reads_per_poll_(client_reads_per_poll),
      response_(std::in_place) {
  framing_.output().assign(request.begin(), request.end());
}

/// To close with bytes unread is to reset, which may lose the other side what we last sent.
TcpWebSocket::~TcpWebSocket() {
  std::array<std::uint8_t, bytes_per_read> unread;
  recv(socket_.get(), unread.data(), unread.size(), MSG_DONTWAIT);
}

void TcpWebSocket::poll() {
  for (int count = 0; count < reads_per_poll_ && !broken_ && read_once(); ++count) continue;
  int unsent = 0;
  ioctl(socket_.get(), SIOCOUTQNSD, &unsent);
  unsent_in_kernel_ = unsent;
}

/// Returns whether more may be waiting.
bool TcpWebSocket::read_once() {
  std::array<std::uint8_t, bytes_per_read> buffer;
  const ssize_t count = recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (count <= 0) {
    broken_ = count == 0 || errno != EAGAIN;
    return false;
  }
  const ByteView bytes = ByteView(buffer).first(count);
  if (response_) {
    read_response(bytes);
  } else {
    traffic_.bytes_received += bytes.size();
    framing_.read(bytes);
  }
  return bytes.size() == buffer.size();
}

/// The status is all that matters, as the link's own handshake proves who has answered.
void TcpWebSocket::read_response(ByteView bytes) {
  constexpr std::string_view blank_line = "\r\n\r\n";
  response_->append(bytes.begin(), bytes.end());
  const std::size_t end = response_->find(blank_line);
  if (end == std::string::npos) {
    broken_ = response_->size() > max_response_bytes;
  } else if (!response_->starts_with("HTTP/1.1 101")) {
    broken_ = true;
  } else {
    const ByteView frames = as_bytes(*response_).subspan(end + blank_line.size());
    traffic_.bytes_received += frames.size();
    framing_.read(frames);
    response_.reset();
  }
}

void TcpWebSocket::send(ByteView message) {
  framing_.send(message);
  ++traffic_.datagrams_sent;
}

/// A failure shows in the next read, after whatever came before it.
void TcpWebSocket::flush() {
  Bytes& output = framing_.output();
  if (output.empty()) return;
  const ssize_t count =
      ::send(socket_.get(), output.data(), output.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count <= 0) return;
  traffic_.bytes_sent += count;
  output.erase(output.begin(), output.begin() + count);
}

std::optional<CloseCode> TcpWebSocket::closed() const {
  if (framing_.has_message()) return std::nullopt;
  if (framing_.closed()) return framing_.closed();
  return broken_ ? std::optional(close_code::abnormal) : std::nullopt;
}

Traffic TcpWebSocket::traffic() const {
  Traffic total = traffic_;
  total.datagrams_received = framing_.frames_read();
  return total;
}

}  // namespace tallyho::protocol
