#include "client-stub/tools/cli/report_file.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::client {
namespace {

/// Creates the file if it is missing, and does not wait for a pipe's reader.
void require_writable(const std::string& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666);
  if (file < 0)
    throw InputError(path, 0, "cannot be written: " + std::generic_category().message(errno));
  close(file);
}

}  // namespace

ReportFile::ReportFile(std::string path, std::string subtitle, DrawReport draw)
    : path_(std::move(path)), subtitle_(std::move(subtitle)), draw_(std::move(draw)) {
  if (path_.empty()) return;
  require_writable(path_);
  // A pipe holds no earlier report, and its reader expects one page.
  if (std::error_code unknown; std::filesystem::is_regular_file(path_, unknown))
    write({.subtitle = subtitle_, .ending = report::Ending::unfinished});
}

ExitCode ReportFile::guard(const std::function<ExitCode()>& run) const {
  try {
    return run();
  } catch (const std::exception& error) {
    // If this fails too, the first error is still the one to tell.
    if (!path_.empty())
      std::ignore =
          try_write_file(path_, html({.subtitle = subtitle_, .failures = {error.what()}}));
    throw;
  }
}

void ReportFile::write(report::Summary summary) const {
  if (!path_.empty()) write_file(path_, html(std::move(summary)));
}

std::string ReportFile::html(report::Summary summary) const {
  summary.started_at = started_at_;
  return draw_(summary);
}

}  // namespace tallyho::client
