// Progress of a long run, for whoever is waiting.
#pragma once

#include <string_view>

#include "shared/util/ticks.hpp"

namespace tallyho::client {

/// A line on stderr. On a terminal it is rewritten in place; in a log it is added now and then.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(Seconds elapsed, std::string_view text);

 private:
  bool on_terminal_;
  Seconds next_logged_ = 0;
};

}  // namespace tallyho::client
