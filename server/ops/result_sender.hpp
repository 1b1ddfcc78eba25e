// Delivers the results of matches to a backend, at least once each.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "server/ops/match_result.hpp"
#include "server/ops/result_settings.hpp"
#include "server/store/spool_folder.hpp"

namespace tallyho::ops {

/// One thread puts each result in the spool, and another sends it until the backend takes it. So a
/// slow backend holds up neither the tick nor the disk.
class ResultSender {
 public:
  /// Past either, the one that is next in line is dropped.
  static constexpr std::size_t max_waiting = 1000;
  static constexpr std::size_t max_waiting_bytes = std::size_t{64} << 20;

  /// The callbacks run on its threads.
  ResultSender(const std::string& spool_folder, Notify info, Notify warn);
  /// Waits for a request that is under way.
  ~ResultSender();

  /// It does nothing until it has a URL. Then it also sends what earlier runs have left.
  void configure(const ResultSettings& settings);
  void add(MatchResult result);
  ResultCounts counts() const;

  /// Waits for the disk, and until `deadline` for the backend. False if a result is in neither.
  bool close(std::chrono::steady_clock::time_point deadline);

 private:
  struct Waiting {
    std::string id;
    std::string body;
    bool is_spooled = false;
  };
  using SharedWaiting = std::shared_ptr<const Waiting>;

  void run_spooler();
  void load_spool();
  Waiting spool(const MatchResult& result) const;
  void enqueue(Waiting result);
  void run_sender();
  /// Returns the cause of a failure.
  static std::optional<std::string> post(const Waiting& result, const ResultSettings& settings);

  store::SpoolFolder folder_;
  Notify info_;
  Notify warn_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  ResultSettings settings_;
  std::deque<MatchResult> fresh_;  ///< each stays until it is among the waiting
  std::deque<SharedWaiting> waiting_;
  ResultCounts counts_;
  int failures_in_a_row_ = 0;
  bool has_loaded_ = false;  ///< what earlier runs left
  bool stopping_ = false;

  std::thread spooler_;
  std::thread sender_;
};

}  // namespace tallyho::ops
