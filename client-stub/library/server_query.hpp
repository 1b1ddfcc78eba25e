// Asks a server what a server browser shows of it, by A2S_INFO, without joining.
#pragma once

#include "protocol/transport/client_transports.hpp"

namespace tallyho::client {

struct ServerInfo {
  std::string name;
  std::string level_name;
  std::string version;
  int players = 0;
  int max_players = 0;
  int bots = 0;
  bool needs_password = false;
  Seconds round_trip = 0;
};

/// Nothing unless the datagram is a whole answer. Its text is not yet cleaned.
std::optional<ServerInfo> decode_server_info(ByteView datagram);

/// One query, which is sent again until it is answered or has timed out. No call blocks.
class ServerQuery {
 public:
  static Result<ServerQuery> open(Address server);

  /// The first call sends the query.
  void update(Seconds now);

  const std::optional<ServerInfo>& answer() const { return answer_; }
  bool timed_out() const { return !socket_ && !answer_; }

 private:
  explicit ServerQuery(std::unique_ptr<protocol::DatagramSocket> socket)
      : socket_(std::move(socket)) {}

  void ask();

  std::unique_ptr<protocol::DatagramSocket> socket_;  ///< null once it is over
  Bytes challenge_;
  std::optional<Seconds> last_update_;
  Seconds clock_ = 0;  ///< since the first update
  Seconds asked_at_ = 0;
  std::optional<ServerInfo> answer_;
};

}  // namespace tallyho::client
