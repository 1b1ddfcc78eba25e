#include "server/net/gateway/server_queries.hpp"

#include <algorithm>
#include <bit>

#include "shared/util/io/command_line.hpp"
#include "shared/util/text.hpp"

namespace tallyho::net {
namespace {

constexpr std::string_view info_request{"\xFF\xFF\xFF\xFFTSource Engine Query\0", 25};
constexpr std::string_view players_request = "\xFF\xFF\xFF\xFFU";
constexpr std::string_view rules_request = "\xFF\xFF\xFF\xFFV";

constexpr std::uint32_t whole_marker = 0xFFFFFFFF;
constexpr std::uint32_t split_marker = 0xFFFFFFFE;
constexpr std::size_t split_header_bytes = 12;
constexpr std::size_t split_payload_bytes = protocol::max_datagram_bytes - split_header_bytes;

constexpr std::size_t max_listed_players = 255;  // the count is one byte
constexpr std::size_t max_query_text_bytes = 128;
constexpr std::size_t query_rate_buckets = 1024;
constexpr Seconds query_cache_time = 1;

/// Starts a datagram afresh. Numbers are little-endian, and text ends with a zero.
class QueryWriter {
 public:
  QueryWriter(Bytes& bytes, std::uint32_t marker) : bytes_(bytes) {
    bytes_.clear();
    u32(marker);
  }

  QueryWriter& u8(std::size_t value) {
    bytes_.push_back(static_cast<std::uint8_t>(value));
    return *this;
  }
  QueryWriter& u16(std::size_t value) { return u8(value).u8(value >> 8); }
  QueryWriter& u32(std::uint32_t value) { return u16(value).u16(value >> 16); }
  QueryWriter& raw(ByteView bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return *this;
  }
  QueryWriter& text(std::string_view text) {
    return raw(as_bytes(plain_line(text, max_query_text_bytes))).u8(0);
  }

 private:
  Bytes& bytes_;
};

std::size_t bot_count(const game::MatchView& match) {
  return std::ranges::count_if(match.players(), &game::Player::is_bot);
}

}  // namespace

ServerQueries::ServerQueries(const NetSettings& settings, const game::MatchView& match,
                             const Gateway& gateway, NetStats& stats, bool needs_password)
    : settings_(settings),
      match_(match),
      gateway_(gateway),
      stats_(stats),
      needs_password_(needs_password),
      rules_(values_of(match.settings())),
      joined_at_(max_slots),
      address_rates_(query_rate_buckets) {}

void ServerQueries::refresh(bool needs_password) {
  needs_password_ = needs_password;
  rules_ = values_of(match_.settings());
  cache_ = {};
}

bool ServerQueries::answer(Address from, ByteView datagram, const protocol::Reply& reply,
                           Seconds now) {
  const std::optional<Query> query = parse(datagram);
  if (!query) return false;
  const bool verified = gateway_.cookies().accepts(query->challenge, from, now);
  if (verified && allow_reply(from, now)) {
    send(reply_on(query->topic, now), reply);
  } else if (!verified && challenge_rate_.allow(now, challenges)) {
    QueryWriter(datagram_, whole_marker).u8('A').u32(gateway_.cookies().issue(from, now));
    reply(datagram_);
  } else {
    stats_.reject(Rejection::over_rate);
  }
  return true;
}

std::optional<ServerQueries::Query> ServerQueries::parse(ByteView datagram) {
  if (as_text(datagram) == info_request) return Query{Topic::info};
  constexpr std::array requests{info_request, players_request, rules_request};
  for (std::size_t topic = 0; topic < requests.size(); ++topic) {
    const std::string_view request = requests[topic];
    if (datagram.size() < request.size() + 4 || !as_text(datagram).starts_with(request)) continue;
    Query query{static_cast<Topic>(topic)};
    for (int i = 0; i < 4; ++i)
      query.challenge |= std::uint32_t{datagram[request.size() + i]} << 8 * i;
    return query;
  }
  return std::nullopt;
}

bool ServerQueries::allow_reply(Address to, Seconds now) {
  RateLimit& own = address_rates_[gateway_.cookies().hash(to.ip) % address_rates_.size()];
  return (is_exempt(settings_, to.ip) || own.allow(now, replies_per_address)) &&
         reply_rate_.allow(now, replies);
}

void ServerQueries::note_events(Seconds now) {
  for (const Event& event : match_.events()) {
    if (event.type == EventType::joined) joined_at_[event.actor] = now;
    if (event.type == EventType::joined || event.type == EventType::left) {
      for (Cached& cached : cache_) cached.until = now;
    }
  }
}

ByteView ServerQueries::reply_on(Topic topic, Seconds now) {
  auto& [reply, until] = cache_[index_of(topic)];
  if (now < until) return reply;
  until = now + query_cache_time;
  switch (topic) {
    case Topic::info: write_info(reply); break;
    case Topic::players: write_players(reply, now); break;
    case Topic::rules: write_rules(reply); break;
  }
  return reply;
}

void ServerQueries::write_info(Bytes& reply) const {
  constexpr int query_version = 17;
  constexpr int no_steam_app = 0;
  constexpr int dedicated = 'd';
  constexpr int on_linux = 'l';
  constexpr int no_anti_cheat = 0;
  constexpr int port_follows = 0x80;
  QueryWriter out(reply, whole_marker);
  out.u8('I').u8(query_version).text(settings_.name).text(match_.arena()->level.name);
  out.text("tallyho").text("Tallyho").u16(no_steam_app);
  out.u8(std::min(match_.players().size(), max_listed_players));
  out.u8(std::min<std::size_t>(settings_.max_players, max_listed_players));
  out.u8(std::min(bot_count(match_), max_listed_players));
  out.u8(dedicated).u8(on_linux).u8(needs_password_ ? 1 : 0).u8(no_anti_cheat);
  const int port = settings_.public_port != 0
                       ? settings_.public_port
                       : mapped_port_.value_or(gateway_.udp().address().port);
  out.text(program_version()).u8(port_follows).u16(port);
}

void ServerQueries::write_players(Bytes& reply, Seconds now) const {
  const std::size_t count = std::min(match_.players().size(), max_listed_players);
  QueryWriter out(reply, whole_marker);
  out.u8('D').u8(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Standing& standing = match_.players()[i].standing;
    const auto seconds = static_cast<float>(now - joined_at_[standing.slot]);
    out.u8(i).text(standing.name).u32(standing.score).u32(std::bit_cast<std::uint32_t>(seconds));
  }
}

void ServerQueries::write_rules(Bytes& reply) const {
  const auto progress = std::to_array<std::pair<std::string_view, std::string>>(
      {{"phase", std::string(name_of(match_.phase()))},
       {"players", std::to_string(match_.players().size())},
       {"bots", std::to_string(bot_count(match_))},
       {"max_players", std::to_string(settings_.max_players)},
       {"red_score", std::to_string(match_.team_score(Team::red))},
       {"blue_score", std::to_string(match_.team_score(Team::blue))}});
  QueryWriter out(reply, whole_marker);
  out.u8('E').u16(progress.size() + rules_.size());
  for (const auto& [name, value] : progress) out.text(name).text(value);
  for (const auto& [name, value] : rules_) out.text(name).text(value);
}

void ServerQueries::send(ByteView answer, const protocol::Reply& reply) {
  if (answer.size() <= protocol::max_datagram_bytes) return reply(answer);
  // The top bit of the id would mean that the reply is compressed.
  split_id_ = (split_id_ + 1) & 0x7FFFFFFF;
  const std::size_t parts = (answer.size() + split_payload_bytes - 1) / split_payload_bytes;
  for (std::size_t part = 0; part < parts; ++part) {
    const ByteView rest = answer.subspan(part * split_payload_bytes);
    QueryWriter out(datagram_, split_marker);
    out.u32(split_id_).u8(parts).u8(part).u16(split_payload_bytes);
    out.raw(rest.first(std::min(rest.size(), split_payload_bytes)));
    reply(datagram_);
  }
}

}  // namespace tallyho::net
