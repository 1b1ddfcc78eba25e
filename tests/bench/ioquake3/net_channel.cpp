#include "tests/bench/ioquake3/net_channel.hpp"

#include <bit>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"
#include "tests/bench/ioquake3/bit_stream.hpp"

namespace tallyho::ioquake3 {
namespace {

static_assert(std::endian::native == std::endian::little, "headers are copied as they are sent");

/// In place of a sequence number, this marks a packet of the handshake.
constexpr std::string_view connectionless = "\xff\xff\xff\xff";
constexpr std::uint32_t fragment_flag = 1U << 31;
/// A fragment of any other length is the last of its message.
constexpr std::size_t full_fragment_bytes = 1300;
constexpr int handshake_retry_ms = 1000;

template <typename Integer>
void append_integer(std::string& datagram, Integer value) {
  datagram.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename Integer>
Integer take_integer(std::string_view& datagram) {
  Integer value = 0;
  if (datagram.size() < sizeof value) throw_malformed("a truncated packet header");
  std::memcpy(&value, datagram.data(), sizeof value);
  datagram.remove_prefix(sizeof value);
  return value;
}

[[noreturn]] void throw_socket_error(std::string_view action, int error) {
  if (error == ECONNREFUSED) throw EnvironmentError("no server is listening on that port");
  throw EnvironmentError(fmt::format("cannot {}: {}", action, std::strerror(error)));
}

sockaddr socket_address(std::uint32_t host, int port) {
  return std::bit_cast<sockaddr>(sockaddr_in{.sin_family = AF_INET,
                                             .sin_port = htons(static_cast<std::uint16_t>(port)),
                                             .sin_addr = {htonl(host)}});
}

int open_socket(int id, int server_port) {
  // The server limits the handshakes from each address, so client N sends from 127.0.1.N.
  const sockaddr local = socket_address(0x7f000100 + id, 0);
  const sockaddr server = socket_address(INADDR_LOOPBACK, server_port);
  const int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
  if (descriptor < 0 || bind(descriptor, &local, sizeof local) != 0 ||
      connect(descriptor, &server, sizeof server) != 0) {
    const int error = errno;
    if (descriptor >= 0) close(descriptor);
    throw_socket_error("open a loopback socket", error);
  }
  return descriptor;
}

/// Asks for the most snapshots and bytes that the server allows, so that it sends one each tick.
std::string user_info(int id, std::int32_t challenge) {
  return fmt::format(R"("\protocol\71\snaps\1000\rate\90000\model\sarge)"
                     R"(\name\load{0}\qport\{0}\cl_guid\{0:032}\challenge\{1}")",
                     id, challenge);
}

}  // namespace

NetChannel::NetChannel(int id, int server_port) : id_(id), socket_(open_socket(id, server_port)) {}

NetChannel::~NetChannel() { close(socket_); }

Traffic NetChannel::take_traffic() { return std::exchange(traffic_, {}); }

void NetChannel::continue_handshake(int now_ms) {
  if (now_ms < next_request_ms_) return;
  next_request_ms_ = now_ms + handshake_retry_ms;
  const std::string request = challenge_
                                  ? "connect " + compress_adaptively(user_info(id_, *challenge_))
                                  : fmt::format("getchallenge {} Quake3Arena", id_);
  send_datagram(std::string(connectionless) + request);
}

void NetChannel::on_handshake_reply(std::string_view text) {
  const auto words = split(text, " ");
  if (words.size() >= 2 && words[0] == "challengeResponse") {
    const auto challenge = parse_integer(words[1]);
    if (!challenge) throw_malformed("a challenge that is not a number");
    challenge_ = static_cast<std::int32_t>(*challenge);
    next_request_ms_ = 0;
  } else if (challenge_ && text.starts_with("connectResponse")) {
    connected_ = true;
  } else {
    throw EnvironmentError(
        fmt::format("the server refused client {}: {}", id_, plain_line(text, text.size())));
  }
}

void NetChannel::send(std::string_view message) {
  const auto challenge = static_cast<std::uint32_t>(challenge_.value());
  std::string datagram;
  append_integer(datagram, ++outgoing_sequence_);
  append_integer(datagram, static_cast<std::uint16_t>(id_));
  // The server drops a packet that does not prove knowledge of the challenge in this way.
  append_integer(datagram, challenge ^ (outgoing_sequence_ * challenge));
  send_datagram(datagram.append(message));
}

void NetChannel::send_datagram(const std::string& datagram) {
  if (::send(socket_, datagram.data(), datagram.size(), 0) < 0) throw_socket_error("send", errno);
  traffic_.bytes_up += static_cast<double>(datagram.size());
  ++traffic_.packets_up;
}

std::optional<std::string_view> NetChannel::receive() {
  while (true) {
    const ssize_t size = recv(socket_, datagram_.data(), datagram_.size(), 0);
    if (size < 0 && errno == EAGAIN) return std::nullopt;
    if (size < 0) throw_socket_error("receive", errno);
    traffic_.bytes_down += static_cast<double>(size);
    ++traffic_.packets_down;

    const std::string_view datagram(datagram_.data(), size);
    if (datagram.starts_with(connectionless)) {
      on_handshake_reply(datagram.substr(connectionless.size()));
    } else if (const auto message = on_sequenced(datagram)) {
      return message;
    }
  }
}

std::optional<std::string_view> NetChannel::on_sequenced(std::string_view datagram) {
  const auto header = take_integer<std::uint32_t>(datagram);
  const std::uint32_t sequence = header & ~fragment_flag;
  take_integer<std::uint32_t>(datagram);  // The proof of the challenge, which loopback can spare.
  if (sequence <= incoming_sequence_) return std::nullopt;

  if ((header & fragment_flag) != 0) {
    const auto offset = take_integer<std::uint16_t>(datagram);
    const auto length = take_integer<std::uint16_t>(datagram);
    if (std::exchange(fragment_sequence_, sequence) != sequence) fragments_.clear();
    // Fragments are never sent again, so a gap loses the whole message.
    if (offset != fragments_.size()) return std::nullopt;
    fragments_ += datagram.substr(0, length);
    if (length == full_fragment_bytes) return std::nullopt;
    datagram = fragments_;
  }
  incoming_sequence_ = sequence;
  return datagram;
}

}  // namespace tallyho::ioquake3
