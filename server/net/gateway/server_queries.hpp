// Answers server browsers.
#pragma once

#include <array>

#include "server/game/match_view.hpp"
#include "server/net/gateway/gateway.hpp"

namespace tallyho::net {

/// Answers Steam's server queries, A2S_INFO, A2S_PLAYER and A2S_RULES, on the game port.
///
/// Until a sender has returned a challenge it gets only the challenge, which is no longer than its
/// request, so forging a victim's address gains nothing.
class ServerQueries {
 public:
  static constexpr Rate replies_per_address{5, 20};
  static constexpr Rate replies{200, 100};
  static constexpr Rate challenges{4000, 400};

  enum class Topic : std::uint8_t { info, players, rules };

  struct Query {
    Topic topic = Topic::info;
    std::uint32_t challenge = 0;
  };

  static std::optional<Query> parse(ByteView datagram);

  ServerQueries(const NetSettings& settings, const game::MatchView& match, const Gateway& gateway,
                NetStats& stats, bool needs_password);

  /// After any settings have changed.
  void refresh(bool needs_password);
  /// For when server.public_port is 0.
  void set_mapped_port(std::uint16_t port) { mapped_port_ = port; }

  /// False when the datagram is not a query.
  bool answer(Address from, ByteView datagram, const protocol::Reply& reply, Seconds now);
  /// Once a tick, after the step.
  void note_events(Seconds now);

 private:
  struct Cached {
    Bytes reply;
    Seconds until = std::numeric_limits<Seconds>::lowest();
  };

  bool allow_reply(Address to, Seconds now);
  ByteView reply_on(Topic topic, Seconds now);
  void write_info(Bytes& reply) const;
  void write_players(Bytes& reply, Seconds now) const;
  void write_rules(Bytes& reply) const;
  void send(ByteView answer, const protocol::Reply& reply);

  const NetSettings& settings_;
  const game::MatchView& match_;
  const Gateway& gateway_;
  NetStats& stats_;
  bool needs_password_;
  std::optional<std::uint16_t> mapped_port_;
  SettingList rules_;  ///< only the match's: the host's settings and secrets are in other tables
  std::vector<Seconds> joined_at_;  ///< by slot
  std::array<Cached, 3> cache_;     ///< by topic
  RateLimit challenge_rate_;
  RateLimit reply_rate_;
  std::vector<RateLimit> address_rates_;  ///< by the hash of an address
  std::uint32_t split_id_ = 0;
  Bytes datagram_;
};

}  // namespace tallyho::net
