// The live view's files, built into the program.
#pragma once

#include <string_view>
#include <vector>

namespace tallyho::ops {

struct LiveFile {
  std::string_view name;
  std::string_view text;
};

/// The files of live/page/, which the build embeds.
std::vector<LiveFile> live_files();

}  // namespace tallyho::ops
