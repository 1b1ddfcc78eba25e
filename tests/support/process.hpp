// Runs other programs, and waits for conditions.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace tallyho::test {

/// How long a test waits for anything before it gives up. It guards against hangs and is no
/// measure of speed.
constexpr std::chrono::seconds timeout{90};

/// Polls until `condition` holds; false if `timeout` runs out first.
bool eventually(const std::function<bool()>& condition);

struct Outcome {
  int exit_code = 0;  ///< 128 + the signal, if one ended it
  std::string out;
  std::string err;
};

/// A child process, started in a folder of its own and killed when this object goes.
class Process {
 public:
  /// `environment` holds NAME=value pairs, added to ours.
  explicit Process(std::vector<std::string> command, std::vector<std::string> environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int id() const { return id_; }
  bool running();
  void signal(int number);

  /// What it has written so far.
  std::string out() const;
  std::string err() const;

  /// Waits for the process to end.
  Outcome finish();

 private:
  TempFolder folder_;
  int id_ = 0;
  std::optional<int> exit_code_;
};

/// Runs "tallyho-server" or "tallyho-client" to its end.
Outcome run(std::string_view program, std::vector<std::string> arguments,
            std::vector<std::string> environment = {});

}  // namespace tallyho::test
