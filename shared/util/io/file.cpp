#include "shared/util/io/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"
#include "shared/util/unicode.hpp"

namespace tallyho {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_error() { return std::generic_category().message(errno); }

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

}  // namespace tallyho
