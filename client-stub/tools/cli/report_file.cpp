#include "client-stub/tools/cli/report_file.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "shared/util/error.hpp"

namespace tallyho::client {

void require_writable(const std::string& path) {
  constexpr int flags = O_WRONLY | O_NONBLOCK | O_CLOEXEC;
  int file = open(path.c_str(), flags | O_CREAT | O_EXCL, 0600);
  if (file >= 0) {
    unlink(path.c_str());
  } else if (errno == EEXIST) {
    file = open(path.c_str(), flags);
  }
  if (file < 0)
    throw InputError(path, 0, "cannot be written: " + std::generic_category().message(errno));
  close(file);
}

}  // namespace tallyho::client
