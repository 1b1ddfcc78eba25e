// One load-test bot.
#pragma once

#include "client-stub/tools/bots/behaviour.hpp"
#include "client-stub/tools/bots/counters.hpp"
#include "client-stub/tools/bots/interpolation.hpp"
#include "shared/util/error.hpp"

namespace tallyho::client {

/// A real client, the behaviour that drives it, and what is measured of it.
class Bot {
 public:
  Bot(ClientOptions options, std::shared_ptr<LevelCache> levels,
      std::unique_ptr<Behaviour> behaviour, Seconds now)
      : client_(or_throw(Client::connect(std::move(options), std::move(levels), now))),
        behaviour_(std::move(behaviour)) {}

  /// One frame.
  void update(Seconds now, Counters& counters, Peaks& peaks);

  /// As `sighting_of`, but nothing while this bot has itself just teleported or spawned.
  std::optional<Sighting> look_at(const Bot& other) const;

  const Client& client() const { return *client_; }
  bool has_played() const { return has_played_; }

 private:
  void play();
  void measure(Seconds now, Counters& counters, Peaks& peaks);

  std::unique_ptr<Client> client_;
  std::unique_ptr<Behaviour> behaviour_;
  bool has_played_ = false;
  PositionHistory trail_;
  /// A teleport that is predicted, and that the server has yet to confirm.
  std::optional<protocol::InputNumber> teleport_;

  // As of the last frame.
  std::optional<Seconds> played_at_;
  Seconds snapshot_at_ = 0;
  protocol::Traffic traffic_;
  std::uint64_t snapshots_ = 0;
};

}  // namespace tallyho::client
