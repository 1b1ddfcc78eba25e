// Admin commands on standard input, as hosting panels send them.
#pragma once

#include <thread>

#include "server/cli/admin_verbs.hpp"
#include "server/ops/monitor.hpp"

namespace tallyho::cli {

/// Reads lines on a thread of its own, and answers each on standard output. The end of input ends
/// only the console.
class Console {
 public:
  static constexpr std::size_t max_line_bytes = 4096;

  explicit Console(ops::OpsChannels& channels);

 private:
  void run(const std::stop_token& stop);
  /// Returns the rest, cut to just over the limit.
  std::string obey_whole_lines(std::string_view text, const std::stop_token& stop);
  void obey(std::string_view line, const std::stop_token& stop);
  /// The route's JSON; empty if the server stops first. Throws when the command is refused.
  std::string call(const AdminVerb& verb, const AdminArguments& arguments,
                   const std::stop_token& stop);

  ops::OpsChannels& channels_;
  std::jthread thread_;
};

}  // namespace tallyho::cli
