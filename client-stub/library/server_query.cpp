#include "client-stub/library/server_query.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::client {
namespace {

constexpr std::string_view info_request{"\xFF\xFF\xFF\xFFTSource Engine Query\0", 25};
constexpr std::string_view info_header = "\xFF\xFF\xFF\xFFI";
constexpr std::string_view challenge_header =
    "\xFF\xFF\xFF\xFF"
    "A";
constexpr std::size_t challenge_bytes = 4;

constexpr Seconds query_resend_time = 0.5;
constexpr Seconds query_timeout = 3;
constexpr int max_datagrams_per_update = 16;

class InfoReader {
 public:
  explicit InfoReader(std::string_view bytes) : rest_(bytes) {}

  bool whole() const { return whole_; }
  void skip(std::size_t bytes) { take(bytes); }
  int byte() {
    const std::string_view taken = take(1);
    return taken.empty() ? 0 : static_cast<unsigned char>(taken.front());
  }
  std::string text() {
    const std::string_view taken = take(rest_.find('\0'));
    skip(1);
    return std::string(taken);
  }

 private:
  std::string_view take(std::size_t bytes) {
    whole_ = whole_ && bytes <= rest_.size();
    return whole_ ? std::exchange(rest_, rest_.substr(bytes)).substr(0, bytes) : "";
  }

  std::string_view rest_;
  bool whole_ = true;
};

}  // namespace

std::optional<ServerInfo> decode_server_info(ByteView datagram) {
  if (!as_text(datagram).starts_with(info_header)) return std::nullopt;
  InfoReader in(as_text(datagram).substr(info_header.size()));
  ServerInfo info;
  in.skip(1);  // the query's version
  info.name = in.text();
  info.level_name = in.text();
  in.text();   // the game's folder,
  in.text();   // its name,
  in.skip(2);  // and its number on Steam
  info.players = in.byte();
  info.max_players = in.byte();
  info.bots = in.byte();
  in.skip(2);  // the kind of server, and its system
  info.needs_password = in.byte() != 0;
  in.skip(1);  // anti-cheat
  info.version = in.text();
  return in.whole() ? std::optional(info) : std::nullopt;
}

Result<ServerQuery> ServerQuery::open(Address server) {
  auto socket = protocol::open_datagram_socket(reachable(server));
  if (!socket) return Failure(socket.error());
  return ServerQuery(std::move(*socket));
}

void ServerQuery::update(Seconds now) {
  if (!socket_) return;
  if (!last_update_) ask();
  // A pause of the caller's must not use up the server's time to answer.
  clock_ +=
      std::clamp(now - std::exchange(last_update_, now).value_or(now), 0.0, query_timeout / 4);

  bool challenged = false;
  for (int count = 0; count < max_datagrams_per_update && !answer_; ++count) {
    const auto datagram = socket_->receive();
    if (!datagram) break;
    answer_ = decode_server_info(*datagram);
    if (as_text(*datagram).starts_with(challenge_header) &&
        datagram->size() == challenge_header.size() + challenge_bytes) {
      challenged = challenged || challenge_.empty();
      challenge_.assign(datagram->end() - challenge_bytes, datagram->end());
    }
  }
  if (answer_) answer_->round_trip = clock_ - asked_at_;
  if (answer_ || clock_ >= query_timeout) {
    socket_.reset();
  } else if (challenged || clock_ - asked_at_ >= query_resend_time) {
    ask();
  }
}

void ServerQuery::ask() {
  socket_->send(as_bytes(std::string(info_request).append(as_text(challenge_))));
  asked_at_ = clock_;
}

}  // namespace tallyho::client
