#include "client-stub/library/level_folder.hpp"

#include <algorithm>

#include "protocol/codec/level_package.hpp"
#include "protocol/crypto/primitives.hpp"
#include "shared/util/platform/files.hpp"
#include "shared/util/whole_file.hpp"

#ifndef __wasi__
#include <filesystem>
#endif

namespace tallyho::client {
namespace {

constexpr std::string_view level_ending = ".level";

#ifdef __wasi__

// The page writes each file whole, and chooses which to keep.

void mark_as_used(const std::string& /*file*/) {}

void replace(const std::string& file, std::string_view bytes, std::uintmax_t /*max_bytes*/) {
  std::ignore = try_write_file(file, bytes);
}

#else

namespace fs = std::filesystem;

/// Windows would read plain bytes in the system's code page.
fs::path from_utf8(const std::string& path) { return std::u8string(path.begin(), path.end()); }

void mark_as_used(const std::string& file) {
  std::error_code ignored;
  fs::last_write_time(from_utf8(file), fs::file_time_type::clock::now(), ignored);
}

/// So is a draft that a crash has left behind.
bool is_level_file(const fs::path& path) {
  constexpr std::size_t digits = 2 * sizeof(protocol::LevelHash);
  const std::u8string utf8 = path.filename().u8string();
  const std::string name(utf8.begin(), utf8.end());
  return name.find_first_not_of("0123456789abcdef") == digits &&
         std::string_view(name).substr(digits).starts_with(level_ending);
}

void trim(const fs::path& folder, std::uintmax_t max_bytes) {
  struct File {
    fs::path path;
    std::uintmax_t bytes = 0;
    fs::file_time_type used;
  };
  // However small a level is, it takes a block, so a server cannot fill the folder with names.
  constexpr std::uintmax_t least_bytes = 4096;
  std::vector<File> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code gone;
    const std::uintmax_t bytes = entry->file_size(gone);
    if (!gone && is_level_file(entry->path()))
      files.push_back({entry->path(), std::max(bytes, least_bytes), entry->last_write_time(gone)});
  }
  std::ranges::sort(files, std::greater(), &File::used);
  std::uintmax_t total = 0;
  for (const File& file : files) {
    total += file.bytes;
    if (total > max_bytes) fs::remove(file.path, error);
  }
}

void replace(const std::string& file, std::string_view bytes, std::uintmax_t max_bytes) {
  std::error_code ignored;
  fs::remove(from_utf8(file), ignored);
  create_whole_file(file, [&](const std::string& draft) { return try_write_file(draft, bytes); });
  // The file system's own clock is coarser, and could put it before one that was read earlier.
  mark_as_used(file);
  trim(from_utf8(file).parent_path(), max_bytes);
}

#endif

}  // namespace

std::optional<Bytes> LevelFolder::read(const protocol::LevelHash& hash) const {
  if (path_.empty()) return std::nullopt;
  const auto text = try_read_file(file_for(hash), protocol::max_package_bytes);
  if (!text) return std::nullopt;
  Bytes package(text->begin(), text->end());
  if (crypto::sha256(package) != hash) return std::nullopt;
  mark_as_used(file_for(hash));
  return package;
}

void LevelFolder::write(const protocol::LevelHash& hash, ByteView package) const {
  if (path_.empty()) return;
  replace(file_for(hash), {reinterpret_cast<const char*>(package.data()), package.size()},
          max_bytes_);
}

std::string LevelFolder::file_for(const protocol::LevelHash& hash) const {
  return (path_ + "/" + crypto::to_hex(hash)).append(level_ending);
}

}  // namespace tallyho::client
