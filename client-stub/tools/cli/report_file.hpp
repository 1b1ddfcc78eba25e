// The file that --report names, which holds this run's verdict however the run ends.
#pragma once

#include <ctime>
#include <functional>
#include <string>

#include "client-stub/tools/report/page.hpp"
#include "shared/util/io/command_line.hpp"

namespace tallyho::client {

/// Makes a report's HTML from a summary and whatever has been gathered so far.
using DrawReport = std::function<std::string(const report::Summary&)>;

/// With an empty path, it writes nothing.
class ReportFile {
 public:
  /// Replaces the last run's report at once, as a run that is killed can write nothing later.
  /// Throws InputError if the path cannot be written. `subtitle` says what was asked for.
  ReportFile(std::string path, std::string subtitle, DrawReport draw);

  /// Calls `run`, which ends by calling `write`. If it throws, the report gives that as the cause.
  ExitCode guard(const std::function<ExitCode()>& run) const;

  void write(report::Summary summary) const;

 private:
  std::string html(report::Summary summary) const;

  std::string path_;
  std::string subtitle_;
  DrawReport draw_;
  std::time_t started_at_ = std::time(nullptr);
};

}  // namespace tallyho::client
