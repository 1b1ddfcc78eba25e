#include "shared/util/platform/files.hpp"

#include <cstdlib>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace tallyho {
namespace {

struct TemporaryFile {
  std::string path;
  int descriptor;  ///< negative when it could not be made

  explicit TemporaryFile(const std::string& final_path)
      : path(final_path + ".XXXXXX"), descriptor(mkostemp(path.data(), O_CLOEXEC)) {}
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (descriptor < 0) return;
    close(descriptor);
    unlink(path.c_str());
  }
};

/// Some file systems have only one of these two ways to do it.
bool rename_without_replacing(const char* from, const char* to) {
  if (link(from, to) == 0) return true;
#ifdef __APPLE__
  return errno != EEXIST && renamex_np(from, to, RENAME_EXCL) == 0;
#else
  return errno != EEXIST && renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0;
#endif
}

void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

std::FILE* open_file(const std::string& path, FileMode mode) {
  return std::fopen(path.c_str(), mode == FileMode::read ? "rbe" : "wbe");
}

Result<bool> create_whole_file(const std::string& path, const FillFile& fill) {
  std::error_code error;
  if (exists(std::filesystem::symlink_status(path, error))) return false;
  const auto folder = ("." / std::filesystem::path(path)).parent_path();
  create_directories(folder, error);
  if (error) return unwritable(path, error);

  const TemporaryFile draft(path);
  if (draft.descriptor < 0) return unwritable(path, errno_code());
  if (const Result<> filled = fill(draft.path); !filled) return Failure(filled.error());
  if (fsync(draft.descriptor) != 0) return unwritable(path, errno_code());
  if (!rename_without_replacing(draft.path.c_str(), path.c_str())) {
    if (errno == EEXIST) return false;
    return unwritable(path, errno_code());
  }
  sync_folder(folder);
  return true;
}

}  // namespace tallyho
