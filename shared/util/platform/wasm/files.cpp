// A browser has no files.
#include "shared/util/platform/files.hpp"

namespace tallyho {

std::FILE* open_file(const std::string& /*path*/, FileMode /*mode*/) {
  errno = ENOTSUP;
  return nullptr;
}

Result<bool> create_whole_file(const std::string& path, const FillFile& /*fill*/) {
  return environment_failure(located(path, 0, "the WebAssembly build has no files"));
}

}  // namespace tallyho
