#include "shared/util/io/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void throw_unwritable(const std::string& path, int error) {
  throw EnvironmentError(
      located(path, 0, "cannot be written: " + std::generic_category().message(error)));
}

struct TemporaryFile {
  std::string path;
  int descriptor;

  explicit TemporaryFile(const std::string& final_path)
      : path(final_path + ".XXXXXX"), descriptor(mkostemp(path.data(), O_CLOEXEC)) {
    if (descriptor < 0) throw_unwritable(final_path, errno);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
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

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw InputError(path, 0, "cannot be read: " + last_error());
  std::string bytes;
  std::array<char, 65536> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > max_bytes) {
      throw InputError(path, 0, fmt::format("is longer than the limit of {} bytes", max_bytes));
    }
  }
  if (std::ferror(file.get())) throw InputError(path, 0, "cannot be read: " + last_error());
  return bytes;
}

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
  return decode_text(read_file(path, max_bytes));
}

std::string read_secret_file(const std::string& path) {
  constexpr std::size_t max_secret_bytes = 8192;
  std::string secret(trim(read_text_file(path, max_secret_bytes)));
  if (secret.empty()) throw InputError(path, 0, "is empty");
  return secret;
}

void write_file(const std::string& path, std::string_view bytes) {
  const File file(std::fopen(path.c_str(), "wbe"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0) {
    throw EnvironmentError(located(path, 0, "cannot be written: " + last_error()));
  }
}

bool create_whole_file(const std::string& path,
                       const std::function<void(const std::string& draft)>& fill) {
  std::error_code error;
  if (exists(std::filesystem::symlink_status(path, error))) return false;
  const auto folder = ("." / std::filesystem::path(path)).parent_path();
  create_directories(folder, error);
  if (error) throw_unwritable(path, error.value());

  const TemporaryFile draft(path);
  fill(draft.path);
  if (fsync(draft.descriptor) != 0) throw_unwritable(path, errno);
  if (!rename_without_replacing(draft.path.c_str(), path.c_str())) {
    if (errno == EEXIST) return false;
    throw_unwritable(path, errno);
  }
  sync_folder(folder);
  return true;
}

}  // namespace tallyho
