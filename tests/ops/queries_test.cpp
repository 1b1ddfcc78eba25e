#include <map>

#include <gmock/gmock.h>

#include "client-stub/tools/netsim/udp_socket.hpp"
#include "shared/util/text.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

using namespace std::string_literals;

const std::string ask_info = "\xFF\xFF\xFF\xFFTSource Engine Query\0"s;
const std::string ask_players = "\xFF\xFF\xFF\xFFU";
const std::string ask_rules = "\xFF\xFF\xFF\xFFV";
const std::string no_challenge = "\xFF\xFF\xFF\xFF";

struct ReplyReader {
  std::string bytes;
  std::size_t at = 0;

  std::uint32_t number(int size) {
    std::uint32_t value = 0;
    for (int i = 0; i < size; ++i)
      value |= std::uint32_t{static_cast<std::uint8_t>(bytes.at(at++))} << 8 * i;
    return value;
  }

  std::string text() {
    std::string value;
    while (const char c = bytes.at(at++)) value += c;
    return value;
  }
};

/// A server browser, of a server whose tick the test runs.
class Queries : public ::testing::Test {
 protected:
  /// Everything that comes back.
  std::vector<std::string> replies_to(const std::string& request, const client::UdpSocket& from) {
    from.send(manual.server.net().address(), as_bytes(request));
    const auto traffic = [&] { return manual.server.net().traffic(); };
    const protocol::Traffic before = traffic();
    eventually([&] {
      manual.server.tick(now);
      return traffic().datagrams_received > before.datagrams_received;
    });
    std::vector<std::string> replies;
    eventually([&] {
      while (const auto reply = from.receive()) replies.emplace_back(as_text(reply->bytes));
      return replies.size() == traffic().datagrams_sent - before.datagrams_sent;
    });
    return replies;
  }

  std::string challenge() { return replies_to(ask_info, socket).at(0).substr(5); }

  /// From the byte after the marker, with the parts of a split reply joined.
  ReplyReader ask(const std::string& request) {
    const std::vector<std::string> parts = replies_to(request + challenge(), socket);
    if (parts.size() == 1) return {parts[0], 4};
    std::string whole;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      EXPECT_LE(parts[i].size(), protocol::max_datagram_bytes);
      EXPECT_EQ(parts[i].substr(0, 8), "\xFE\xFF\xFF\xFF" + parts[0].substr(4, 4));
      EXPECT_EQ(parts[i][8], parts.size());
      EXPECT_EQ(parts[i][9], i);
      whole += parts[i].substr(12);
    }
    return {whole, 4};
  }

  ManualServer manual;
  client::UdpSocket socket;
  Seconds now = 100;
};

TEST_F(Queries, InfoNamesTheServerAndCountsItsPlayers) {
  manual.server.queue(game::command::Join{0, {"ada"}});
  manual.server.queue(game::command::Join{64, {.name = "Bot Turnip", .bot = true}});
  ReplyReader info = ask(ask_info);
  EXPECT_EQ(info.number(1), 'I');
  EXPECT_EQ(info.number(1), 17);
  for (const char* text : {"Tallyho", "farm", "tallyho", "Tallyho"}) EXPECT_EQ(info.text(), text);
  info.number(2);
  for (const int byte : std::array<int, 7>{2, 64, 1, 'd', 'l', 0, 0})
    EXPECT_EQ(info.number(1), byte);
  info.text();
  EXPECT_EQ(info.number(1), 0x80);
  EXPECT_EQ(info.number(2), manual.server.net().address().port);
  EXPECT_EQ(info.at, info.bytes.size());
}

TEST_F(Queries, InfoGivesThePublicPortAndFollowsTheSettings) {
  const auto port = [&] {
    now += 2;
    const ReplyReader info = ask(ask_info);
    return ReplyReader{info.bytes, info.bytes.size() - 2}.number(2);
  };
  manual.server.net().set_mapped_port(7001);
  EXPECT_EQ(port(), 7001);
  net::NetSettings settings = manual.config.net;
  settings.public_port = 7002;
  manual.server.net().change_settings(settings);
  EXPECT_EQ(port(), 7002);
}

TEST_F(Queries, ACrowdIsListedUpToTheFormatsLimitWithNamesAsPlainText) {
  const auto name_of_slot = [](int slot) {
    return slot % 2 == 0 ? std::string(awkward_texts[slot % awkward_texts.size()]) : "a\0b\xFF"s;
  };
  for (Slot slot = 0; slot < 300; ++slot) {
    manual.server.queue(game::command::Join{slot, {name_of_slot(slot), Team::spectator}});
  }
  challenge();
  now += 7;
  ReplyReader players = ask(ask_players);
  EXPECT_EQ(players.number(1), 'D');
  ASSERT_EQ(players.number(1), 255);
  for (int slot = 0; slot < 255; ++slot) {
    EXPECT_EQ(players.number(1), slot);
    EXPECT_EQ(trim(players.text()), trim(plain_line(name_of_slot(slot), max_name_bytes)));
    EXPECT_EQ(players.number(4), 0);
    EXPECT_EQ(std::bit_cast<float>(players.number(4)), 7);
  }
  EXPECT_EQ(players.at, players.bytes.size());
}

TEST_F(Queries, RulesAreTheMatchsSettingsAndNoSecret) {
  ReplyReader reply = ask(ask_rules);
  EXPECT_EQ(reply.number(1), 'E');
  std::map<std::string, std::string> rules;
  for (std::uint32_t left = reply.number(2); left > 0; --left) {
    const std::string name = reply.text();
    rules[name] = reply.text();
  }
  EXPECT_EQ(reply.at, reply.bytes.size());
  EXPECT_EQ(rules["movement.speed"], "320");
  EXPECT_EQ(rules["phase"], "warm_up");
  for (const auto& [name, value] : rules) {
    for (const char* section : {"auth.", "http.", "store."})
      EXPECT_FALSE(name.starts_with(section));
  }
}

TEST_F(Queries, AnUnverifiedAddressNeverGetsMoreThanItSent) {
  const std::string anothers = challenge();
  const client::UdpSocket stranger;
  std::size_t answered = 0;
  for (const std::string& request : {ask_info, ask_players, ask_rules}) {
    for (const std::string& tail : {no_challenge, anothers, "\0\0\0\0and more"s}) {
      const std::string whole = request + tail;
      for (std::size_t size = 1; size <= whole.size(); ++size) {
        std::size_t bytes = 0;
        for (const auto& reply : replies_to(whole.substr(0, size), stranger)) bytes += reply.size();
        EXPECT_LE(bytes, size);
        answered += bytes > 0 ? 1 : 0;
      }
    }
  }
  EXPECT_GT(answered, 9);

  now += 61;
  EXPECT_EQ(replies_to(ask_rules + anothers, socket).at(0).size(), 9) << "a challenge expires";
}

TEST_F(Queries, RepliesAreCachedAndLimited) {
  const std::string request = ask_players + challenge();
  manual.server.queue(game::command::Join{0, {"ada"}});
  challenge();
  const auto first = replies_to(request, socket);
  now += 0.5;
  EXPECT_EQ(replies_to(request, socket), first);
  now += 1;
  std::size_t replies = 0;
  for (int i = 0; i < 150; ++i) replies += replies_to(request, socket).size();
  EXPECT_EQ(replies, net::ServerQueries::replies.burst);
  now += 1;
  EXPECT_NE(replies_to(request, socket).at(0), first.at(0));
}

}  // namespace
}  // namespace tallyho::test
