// Files that the page keeps, each of which is read or written whole.
#include "shared/util/platform/files.hpp"

#include <memory>

#include "shared/util/platform/wasm/host.hpp"

namespace tallyho {
namespace {

constexpr int no_such_file = -1;

struct NewFile {
  std::string path;
  std::string bytes;
};

/// Negative when it cannot be read.
int length_of(const std::string& path) { return file_read(path.data(), path.size(), nullptr, 0); }

std::FILE* open_to_read(const std::string& path) {
  const int length = length_of(path);
  if (length < 0) {
    errno = length == no_such_file ? ENOENT : EIO;
    return nullptr;
  }
  std::string bytes(length, '\0');
  file_read(path.data(), path.size(), bytes.data(), bytes.size());
  std::FILE* file = fmemopen(nullptr, bytes.size() + 1, "w+");
  if (file == nullptr) return nullptr;
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::rewind(file);
  return file;
}

/// The page gets the bytes when the file is closed.
std::FILE* open_to_write(const std::string& path) {
  const auto write = [](void* file, const char* bytes, std::size_t length) {
    static_cast<NewFile*>(file)->bytes.append(bytes, length);
    return static_cast<ssize_t>(length);
  };
  const auto close = [](void* cookie) {
    const std::unique_ptr<NewFile> file(static_cast<NewFile*>(cookie));
    return file_create(file->path.data(), file->path.size(), file->bytes.data(),
                       file->bytes.size());
  };
  return fopencookie(new NewFile{path, ""}, "w", {.write = write, .close = close});
}

}  // namespace

std::FILE* open_file(const std::string& path, FileMode mode) {
  return mode == FileMode::read ? open_to_read(path) : open_to_write(path);
}

Result<bool> create_whole_file(const std::string& path, const FillFile& fill) {
  if (length_of(path) != no_such_file) return false;
  if (const Result<> filled = fill(path); !filled) return Failure(filled.error());
  if (length_of(path) < 0) return unwritable(path, std::make_error_code(std::errc::io_error));
  return true;
}

}  // namespace tallyho
