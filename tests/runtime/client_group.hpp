// Real clients for tests of the whole server.
#pragma once

#include <deque>

#include "client-stub/library/client.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/clock.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::test {

/// Clients inside the test, playing in real time on servers outside it.
class ClientGroup {
 public:
  struct Member {
    std::unique_ptr<client::Client> client;
    std::function<Input()> drive = [] { return Input{}; };
    int packs_thrown = 0;

    bool settled() const { return client->ended() || (client->playing() && standing() != nullptr); }
    int xp() const { return standing()->skills[0].xp; }
    const Standing* standing() const {
      const auto& all = client->scoreboard().standings;
      return all.contains(client->slot()) ? &all.at(client->slot()) : nullptr;
    }
  };

  /// Returns once the client plays, or has been refused.
  Member& join(const ServerProcess& server, client::ClientOptions options = {}) {
    options.connection.server = or_throw(protocol::connector_for(server.address()));
    options.connection.timeout = 60;
    Member& member = members_.emplace_back();
    member.client = or_throw(
        client::Client::connect(options, std::make_shared<client::LevelCache>(), clock_seconds()));
    play_until([&] { return member.settled(); });
    return member;
  }

  bool play_until(const std::function<bool()>& done) {
    return eventually([&] {
      for (Member& member : members_) update(member);
      return done();
    });
  }

 private:
  static void update(Member& member) {
    member.client->receive(clock_seconds());
    while (member.client->wants_input()) {
      member.packs_thrown += member.client->advance(member.drive()).fired.contains(Ability::pack);
    }
    member.client->send();
  }

  std::deque<Member> members_;
};

}  // namespace tallyho::test
