#include "server/ops/metrics.hpp"

#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

#include "shared/util/io/command_line.hpp"

namespace tallyho::ops {
namespace {

class Exposition {
 public:
  void gauge(std::string_view name, auto value, std::string_view help) {
    declare(name, "gauge", help);
    sample(name, "", value);
  }

  void counter(std::string_view name, auto value, std::string_view help) {
    declare(name, "counter", help);
    sample(name, "", value);
  }

  /// One counter for each of an enum's names.
  template <typename Enum, typename Values>
  void counters(std::string_view name, std::string_view label, const Values& values,
                std::string_view help) {
    declare(name, "counter", help);
    for (std::size_t i = 0; i < values.size(); ++i) {
      sample(name, fmt::format(R"({{{}="{}"}})", label, name_of(static_cast<Enum>(i))), values[i]);
    }
  }

  void histogram(std::string_view name, const auto& histogram, std::string_view help) {
    declare(name, "histogram", help);
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < histogram.bounds.size(); ++i) {
      count += histogram.counts[i];
      sample(name, fmt::format(R"(_bucket{{le="{}"}})", histogram.bounds[i]), count);
    }
    count += histogram.counts.back();
    sample(name, R"(_bucket{le="+Inf"})", count);
    sample(name, "_sum", histogram.sum);
    sample(name, "_count", count);
  }

  void declare(std::string_view name, std::string_view type, std::string_view help) {
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  void sample(std::string_view name, std::string_view suffix, auto value) {
    text_ += fmt::format("{}{} {}\n", name, suffix, value);
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

void add_server(Exposition& out, const Metrics& metrics) {
  out.declare("tallyho_build_info", "gauge", "Always 1. The label is the server's version.");
  out.sample("tallyho_build_info", fmt::format(R"({{version="{}"}})", program_version()), 1);
  out.gauge("tallyho_players", metrics.players, "Players and spectators in the match.");
  out.gauge("tallyho_bots", metrics.bots, "The server's own bots, which take no player's slot.");
  out.gauge("tallyho_max_players", metrics.max_players, "Player slots on the server.");
  out.gauge("tallyho_draining", int{metrics.service != ServiceState::open},
            "1 while new players are refused.");
  out.counters<EventType>("tallyho_game_events_total", "type", metrics.events,
                          "What has happened in matches.");
}

void add_tick(Exposition& out, const Metrics& metrics) {
  out.gauge("tallyho_tick_rate_hertz", metrics.tick_rate, "Ticks that are due each second.");
  out.histogram("tallyho_tick_duration_seconds", metrics.tick_time,
                "Time from a tick's start to the end of its flush.");
  out.counters<TickPhase>("tallyho_tick_phase_seconds_total", "phase", metrics.phase_time,
                          "Time spent in each phase of the tick.");
  out.counter("tallyho_tick_overruns_total", metrics.overruns,
              "Ticks that took longer than a tick's period, or were skipped after a stall.");
  out.counter("tallyho_late_ticks_total", metrics.late_ticks,
              "Ticks that ended after the next was due, for any reason.");
}

void add_network(Exposition& out, const Metrics& metrics) {
  const protocol::Traffic& traffic = metrics.traffic;
  out.counter("tallyho_received_bytes_total", traffic.bytes_received,
              "UDP and WebSocket payload received.");
  out.counter("tallyho_sent_bytes_total", traffic.bytes_sent, "UDP and WebSocket payload sent.");
  out.counter("tallyho_received_datagrams_total", traffic.datagrams_received,
              "Datagrams and WebSocket frames received.");
  out.counter("tallyho_sent_datagrams_total", traffic.datagrams_sent,
              "Datagrams and WebSocket frames sent.");
  out.counter("tallyho_snapshots_total", metrics.net.snapshots, "Snapshots sent.");
  out.counter("tallyho_inputs_total", metrics.net.inputs, "Steps run on a player's own input.");
  out.counter("tallyho_missing_inputs_total", metrics.net.missing_inputs,
              "Steps run without a player's input, because it never came.");
  out.histogram("tallyho_round_trip_seconds", metrics.round_trip,
                "Each player's round trip, sampled once a second.");
  out.histogram("tallyho_snapshot_loss_ratio", metrics.loss,
                "The share of snapshots that each player loses, sampled once a second.");
  out.counters<net::Rejection>("tallyho_rejected_packets_total", "reason", metrics.net.rejected,
                               "Packets that were dropped unread.");
  out.counters<protocol::Reason>("tallyho_goodbyes_total", "reason", metrics.net.goodbyes,
                                 "Connections that were refused or ended.");
}

void add_store(Exposition& out, const store::Health& store) {
  out.gauge("tallyho_store_up", int{store.reachable}, "1 while the database answers.");
  out.gauge("tallyho_store_lag_seconds", store.lag_seconds,
            "The age of the oldest credit that is not yet written.");
  out.counter("tallyho_store_errors_total", store.errors, "Database operations that failed.");
  out.counter("tallyho_store_dropped_credits_total", store.credits_dropped,
              "Credits lost because too many were waiting for the database.");
}

void add_results(Exposition& out, const ResultCounts& results) {
  out.gauge("tallyho_results_waiting", results.waiting,
            "Results that the backend has yet to take.");
  out.counter("tallyho_results_sent_total", results.sent, "Results that the backend has taken.");
  out.counter("tallyho_results_dropped_total", results.dropped,
              "Results lost because too many were waiting.");
}

void add_process(Exposition& out) {
  timespec cpu{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  out.counter("process_cpu_seconds_total",
              static_cast<Seconds>(cpu.tv_sec) + to_seconds(cpu.tv_nsec),
              "User and system CPU time of all threads.");
  long mapped_pages = 0;
  long resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages) {
    out.gauge("process_resident_memory_bytes", resident_pages * sysconf(_SC_PAGESIZE),
              "Resident memory.");
  }
}

}  // namespace

std::string metrics_text(const Metrics& metrics) {
  Exposition out;
  add_server(out, metrics);
  add_tick(out, metrics);
  add_network(out, metrics);
  add_store(out, metrics.store);
  add_results(out, metrics.results);
  add_process(out);
  return out.text();
}

}  // namespace tallyho::ops
