// Plays bots on an ioquake3 server on loopback, for measure_ioquake3.py. It prints "measuring" when
// the timed window opens, and one JSON object of what the clients saw when it closes.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <vector>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/io/clock.hpp"
#include "shared/util/io/command_line.hpp"
#include "tests/bench/ioquake3/client.hpp"

namespace tallyho::ioquake3 {
namespace {

/// The server answers at most ten requests for a challenge each second.
constexpr int join_interval_ms = 110;
constexpr int join_timeout_ms = 30'000;
/// Lets the players leave their spawn points.
constexpr int warm_up_ms = 3'000;
constexpr Nanoseconds one_millisecond = 1'000'000;

struct Options {
  std::string server_executable;
  int port = 27960;
  int clients = max_clients;
  int tick_ms = 8;
  int seconds = 10;
  int seed = 1;
  bool spread = false;
};

/// Ticks all the clients in real time, on one thread.
class LoadGenerator {
 public:
  explicit LoadGenerator(const Options& options)
      : options_(options), tree_(train_message_tree(options.server_executable)) {}

  void join() {
    for (int index = 0; index < options_.clients; ++index) {
      const WanderBot bot(options_.seed * max_clients + index, options_.tick_ms);
      clients_.emplace_back(index, options_.port, tree_, bot);
      play_for(join_interval_ms);
    }
    while (const auto waiting = std::count_if(clients_.begin(), clients_.end(),
                                              [](const Client& c) { return !c.in_game(); })) {
      if (now_ms_ > join_timeout_ms) {
        throw EnvironmentError(fmt::format("{} of {} clients were not in the game after {} s",
                                           waiting, options_.clients, join_timeout_ms / 1000));
      }
      tick();
    }
  }

  void play_for(int duration_ms) {
    for (const int end_ms = now_ms_ + duration_ms; now_ms_ < end_ms;) tick();
  }

  std::vector<ClientStats> take_stats() {
    std::vector<ClientStats> stats;
    stats.reserve(clients_.size());
    for (Client& client : clients_) stats.push_back(client.take_stats());
    return stats;
  }

 private:
  void tick() {
    now_ms_ += options_.tick_ms;
    const Nanoseconds gap = options_.tick_ms * one_millisecond / options_.clients;
    Nanoseconds due = start_ + now_ms_ * one_millisecond;
    for (Client& client : clients_) {
      if (clock_now() < due) sleep_until(due);
      client.tick(now_ms_);
      if (options_.spread) due += gap;
    }
  }

  Options options_;
  HuffmanTree tree_;
  std::deque<Client> clients_;
  Nanoseconds start_ = clock_now();
  int now_ms_ = 0;
};

void print_report(const std::vector<ClientStats>& clients, Seconds seconds) {
  using Count = double ClientStats::*;
  const auto total = [&](Count count) {
    double sum = 0;
    for (const ClientStats& client : clients) sum += client.*count;
    return sum;
  };
  const double client_seconds = seconds * static_cast<double>(clients.size());
  const auto rate = [&](Count count) { return total(count) / client_seconds; };
  const auto ratio = [&](Count part, Count all) { return total(part) / std::max(1.0, total(all)); };
  double least_units = clients.front().distance_units;
  for (const ClientStats& client : clients) {
    least_units = std::min(least_units, client.distance_units);
  }

  using Stats = ClientStats;
  const std::pair<const char*, double> figures[] = {
      {"snapshots_per_client_s", rate(&Stats::snapshots)},
      {"delta_share", ratio(&Stats::delta_snapshots, &Stats::snapshots)},
      {"down_bytes_per_client_s", rate(&Stats::bytes_down)},
      {"up_bytes_per_client_s", rate(&Stats::bytes_up)},
      {"down_packets_per_client_s", rate(&Stats::packets_down)},
      {"up_packets_per_client_s", rate(&Stats::packets_up)},
      {"players_per_snapshot", ratio(&Stats::sampled_players, &Stats::sampled_snapshots)},
      {"entities_per_snapshot", ratio(&Stats::sampled_entities, &Stats::sampled_snapshots)},
      {"alive_share", ratio(&Stats::alive_snapshots, &Stats::snapshots)},
      {"firing_share", ratio(&Stats::firing_snapshots, &Stats::snapshots)},
      {"simulated_share", rate(&Stats::simulated_ms) / 1000},
      {"mean_speed", rate(&Stats::distance_units)},
      {"slowest_client_speed", least_units / seconds},
      {"deaths", total(&Stats::deaths)},
  };
  const char* separator = "{";
  for (const auto& [name, value] : figures) {
    fmt::print("{}\"{}\": {:.6g}", separator, name, value);
    separator = ", ";
  }
  std::puts("}");
}

ExitCode run_load(const Options& options) {
  LoadGenerator load(options);
  load.join();
  load.play_for(warm_up_ms);
  load.take_stats();

  std::puts("measuring");
  std::fflush(stdout);
  const Seconds opened = clock_seconds();
  load.play_for(1000 * options.seconds);
  print_report(load.take_stats(), clock_seconds() - opened);
  return ExitCode::success;
}

void add_options(Subcommand command, Options& options) {
  command.argument("IOQ3DED", options.server_executable,
                   "The server's executable, which holds its Huffman table");
  command.option("--port PORT", options.port, {1, 65535}, "The server's port on 127.0.0.1");
  command.option("--clients N", options.clients, {1, max_clients}, "How many bots play");
  command.option("--tick-ms MS", options.tick_ms, {1, 100}, "The time between a bot's commands");
  command.option("--seconds S", options.seconds, {1, 600}, "The length of the timed window");
  command.option("--seed N", options.seed, {0, 1'000'000}, "Seeds the bots' input");
  command.flag("--spread", options.spread, "Stagger the bots over each tick");
  command.on_run([&options] { return run_load(options); });
}

}  // namespace
}  // namespace tallyho::ioquake3

int main(int argc, char** argv) {
  tallyho::ioquake3::Options options;
  tallyho::Program program("tallyho-ioquake3-load", "Plays bots on an ioquake3 server.");
  tallyho::ioquake3::add_options(program.root(), options);
  return program.run(argc, argv);
}
