#pragma once

#include <map>

#include "client-stub/bots/behaviour.hpp"
#include "client-stub/bots/histogram.hpp"
#include "shared/math/random.hpp"

namespace tallyho::client {

struct SwarmOptions {
  ClientOptions client;  ///< each bot gets its own name, class and key
  int count = 16;
  float joins_per_second = 200;
  std::uint64_t seed = 1;
};

/// Rates are over the time that bots spent playing since `start_measuring`.
struct SwarmTotals {
  int connected = 0;
  int dropped = 0;
  std::map<std::string, int> endings;  ///< why bots were refused or dropped
  ClientStats clients;

  Seconds client_seconds = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t bytes_down = 0;
  std::uint64_t bytes_up = 0;
  double speed_sum = 0;
  std::uint64_t speed_samples = 0;
  Histogram entity_age_ms{1, 10000};
};

/// Many bots on one thread, each a real client with a socket of its own.
class Swarm {
 public:
  Swarm(SwarmOptions options, BehaviourMaker make_behaviour, Seconds now);

  /// One frame of every bot.
  void update(Seconds now);

  /// Whether each bot has either played or failed.
  bool settled() const { return totals_.connected + refused_ == options_.count; }
  bool all_ended() const { return totals_.dropped + refused_ == options_.count; }
  void start_measuring() { measuring_ = true; }

  /// The server's, once it is known.
  int tick_rate() const { return tick_rate_; }
  SwarmTotals totals() const;

 private:
  struct Bot {
    std::unique_ptr<Client> client;  ///< null once it has ended
    std::unique_ptr<Behaviour> behaviour;
    bool has_played = false;
    Seconds next_survey = 0;
    // As of the last frame.
    protocol::Traffic traffic;
    std::uint64_t snapshots = 0;
  };

  void add_bot(Seconds now);
  void run(Bot& bot, Seconds now);
  void measure(Bot& bot, Seconds now);
  void retire(Bot& bot);

  SwarmOptions options_;
  BehaviourMaker make_behaviour_;
  Random seeds_;
  std::shared_ptr<LevelCache> levels_ = std::make_shared<LevelCache>();
  std::vector<Bot> bots_;
  SwarmTotals totals_;
  Seconds started_;
  Seconds last_frame_;
  int refused_ = 0;
  int tick_rate_ = 64;
  bool measuring_ = false;
};

}  // namespace tallyho::client
