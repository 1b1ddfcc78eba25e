#include "shared/util/whole_file.hpp"

#include <array>
#include <memory>

#include <fmt/core.h>

#include "shared/util/platform/files.hpp"
#include "shared/util/text.hpp"

namespace tallyho {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Failure unreadable(const std::string& path) {
  return input_failure(located(path, 0, "cannot be read: " + errno_code().message()));
}

}  // namespace

Result<std::string> try_read_file(const std::string& path, std::size_t max_bytes) {
  const File file(open_file(path, FileMode::read));
  if (!file) return unreadable(path);
  std::string bytes;
  std::array<char, 16384> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > max_bytes) {
      return input_failure(
          fmt::format("{}: is longer than the limit of {} bytes", path, max_bytes));
    }
  }
  if (std::ferror(file.get())) return unreadable(path);
  return bytes;
}

Result<std::string> read_secret_file(const std::string& path) {
  constexpr std::size_t max_secret_bytes = 8192;
  const auto bytes = try_read_file(path, max_secret_bytes);
  if (!bytes) return Failure(bytes.error());
  std::string secret(trim(decode_text(*bytes)));
  if (secret.empty()) return input_failure(located(path, 0, "is empty"));
  return secret;
}

Result<> try_write_file(const std::string& path, std::string_view bytes) {
  const File file(open_file(path, FileMode::write));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0) {
    return unwritable(path, errno_code());
  }
  return {};
}

}  // namespace tallyho
