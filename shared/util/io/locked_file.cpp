#include "shared/util/io/locked_file.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tallyho {

std::unique_ptr<LockedFile> LockedFile::open(const std::string& path, int flags) {
  // What servers write holds chat and accounts, so it is not for everyone on the machine.
  constexpr mode_t owner_and_group = 0640;
  // Opening a pipe that nobody reads must fail, not wait. Writing to one may wait.
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, owner_and_group);
  if (descriptor < 0 && errno == EEXIST) return nullptr;
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), path);
  auto file = std::make_unique<LockedFile>(path, descriptor);
  fcntl(descriptor, F_SETFL, 0);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  return file;
}

LockedFile::~LockedFile() { close(descriptor_); }

bool LockedFile::starts_with(std::string_view text) const {
  std::string start(text.size(), '\0');
  return pread(descriptor_, start.data(), start.size(), 0) == std::ssize(text) && start == text;
}

void LockedFile::append(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw std::system_error(errno, std::generic_category(), path_);
    appended_ += count;
    bytes = bytes.subspan(count);
  }
}

}  // namespace tallyho
