#include "protocol/crypto/new_file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

#include "shared/util/error.hpp"

namespace tallyho::crypto {
namespace {

[[noreturn]] void throw_unwritable(const std::string& path, int error) {
  throw EnvironmentError(
      located(path, 0, "cannot be written: " + std::generic_category().message(error)));
}

struct Draft {
  std::string path;
  int descriptor;

  explicit Draft(const std::string& final_path)
      : path(final_path + ".XXXXXX"), descriptor(mkostemp(path.data(), O_CLOEXEC)) {
    if (descriptor < 0) throw_unwritable(final_path, errno);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    close(descriptor);
    unlink(path.c_str());
  }
};

/// Some file systems have only one of these two ways to do it.
bool rename_without_replacing(const char* from, const char* to) {
  return link(from, to) == 0 ||
         (errno != EEXIST && renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0);
}

void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

bool create_whole_file(const std::string& path,
                       const std::function<void(const std::string& draft)>& fill) {
  std::error_code error;
  if (exists(std::filesystem::symlink_status(path, error))) return false;
  const auto folder = ("." / std::filesystem::path(path)).parent_path();
  create_directories(folder, error);
  if (error) throw_unwritable(path, error.value());

  const Draft draft(path);
  fill(draft.path);
  if (fsync(draft.descriptor) != 0) throw_unwritable(path, errno);
  if (!rename_without_replacing(draft.path.c_str(), path.c_str())) {
    if (errno == EEXIST) return false;
    throw_unwritable(path, errno);
  }
  sync_folder(folder);
  return true;
}

}  // namespace tallyho::crypto
