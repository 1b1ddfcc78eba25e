#include "client-stub/tools/cli/progress.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

namespace tallyho::client {
namespace {

constexpr const char* erase_line = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressLine::~ProgressLine() {
  if (on_terminal_) std::fputs(erase_line, stderr);
}

void ProgressLine::show(Seconds elapsed, std::string_view text) {
  if (!on_terminal_ && elapsed < next_logged_) return;
  // A long run is logged more and more seldom.
  next_logged_ = elapsed + std::clamp(elapsed / 2, 1.0, 300.0);
  const std::string line = fmt::format("{}{:.0f} s: {}{}", on_terminal_ ? erase_line : "", elapsed,
                                       text, on_terminal_ ? "" : "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace tallyho::client
