// All the bots of a load test: joining, churn, and their totals.
#pragma once

#include <deque>
#include <map>
#include <utility>

#include "client-stub/tools/bots/bot.hpp"
#include "client-stub/tools/bots/histogram.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::client {

/// An error of this many units stands for any larger one, and for a player who is not shown at all.
constexpr double max_interpolation_error = 1000;

using TokenMaker = std::function<std::string(const std::string& name, const crypto::PublicKey&)>;

struct SwarmOptions {
  ClientOptions client;  ///< each bot gets its own name, class and key
  int count = 16;
  float joins_per_second = 200;
  float churn_per_second = 0;  ///< bots that leave and are replaced, once measuring has started
  std::uint64_t seed = 1;
  TokenMaker make_token;    ///< may be empty
  std::string level_cache;  ///< a folder, or empty
  /// How many of the bots read what they are sent of others, and so can be asked what they show.
  /// For a thousand, that would be most of the generator's work. The server cannot tell them apart.
  int observers = INT32_MAX;
};

struct Share {
  std::uint64_t count = 0;
  std::uint64_t samples = 0;

  void add(bool counts) {
    count += counts ? 1 : 0;
    ++samples;
  }
};

/// The counters and the histograms cover the time since `start_measuring`; the rest, the whole run.
struct SwarmTotals : Counters {
  int connected = 0;  ///< not counting replacements
  int dropped = 0;
  int refused = 0;
  int churned = 0;
  std::map<std::string, int> endings;  ///< why bots were refused or dropped
  ClientStats clients;

  Histogram entity_age_ms{1, 10000};
  Histogram interpolation_error{1.0 / 32, max_interpolation_error};
  std::uint64_t unseen_players = 0;  ///< of those samples, the ones that were not shown at all
  Share visible_missing;             ///< of players in sight at any distance
  Share hidden_withheld;             ///< of enemies who are out of sight and earshot
};

/// Many bots on one thread, each a real client with a socket of its own.
class Swarm {
 public:
  Swarm(SwarmOptions options, BehaviourMaker make_behaviour, Seconds now);

  /// One frame of every bot.
  void update(Seconds now);

  /// Whether each bot has either played or failed.
  bool settled() const { return totals_.connected + totals_.refused >= options_.count; }
  bool all_ended() const { return totals_.dropped + totals_.refused == options_.count; }
  void start_measuring() { unmeasured_ = counters_; }

  // The server's, once they are known.
  int tick_rate() const { return tick_rate_; }
  const std::string& server_name() const { return server_name_; }

  int playing() const;
  /// Since the first frame.
  const Counters& counters() const { return counters_; }
  /// Since the last call.
  Peaks take_peaks() { return std::exchange(peaks_, {}); }
  ClientStats client_stats() const;
  SwarmTotals totals() const;

 private:
  /// A place in the swarm, which churn passes from bot to bot.
  struct BotSlot {
    std::unique_ptr<Bot> bot;
    std::optional<Seconds> join_at;     ///< while it waits for a bot
    std::optional<Seconds> vacated_at;  ///< by the last bot that churn took
  };

  void fill(std::size_t place, Seconds now);
  void run(BotSlot& slot, Seconds now);
  void retire(BotSlot& slot, Seconds now);
  void churn(Seconds now);
  void sample_clients();
  void count(const Sighting& sighting);
  const Bot* any_bot() { return slots_[random_.below(slots_.size())].bot.get(); }
  const Bot* any_observer() {
    return slots_[random_.below(std::min(options_.count, options_.observers))].bot.get();
  }

  SwarmOptions options_;
  BehaviourMaker make_behaviour_;
  Random seeds_;
  Random random_;
  std::shared_ptr<LevelCache> levels_ = std::make_shared<LevelCache>(options_.level_cache);
  std::vector<BotSlot> slots_;
  /// Destroying a bot says goodbye, so those that go silent are kept, each until its time.
  std::deque<std::pair<Seconds, std::unique_ptr<Bot>>> silent_;
  double churn_due_ = 0;
  Seconds last_frame_;

  Counters counters_;
  std::optional<Counters> unmeasured_;
  Peaks peaks_;
  SwarmTotals totals_;
  int tick_rate_ = 64;
  std::string server_name_;
};

}  // namespace tallyho::client
