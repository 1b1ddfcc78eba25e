#include "server/level/archive.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include <fmt/core.h>
#include <zip.h>

#include "server/level/limits.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

constexpr std::size_t max_listed_levels = 100;
constexpr std::size_t max_listed_name_bytes = 64;

struct ArchiveEntry {
  zip_uint64_t index = 0;
  std::string path;
  std::string name;  ///< with no folder or ending
  bool is_compiled = false;
};

class ZipError {
 public:
  ZipError() { zip_error_init(&error_); }
  ~ZipError() { zip_error_fini(&error_); }
  ZipError(const ZipError&) = delete;
  ZipError& operator=(const ZipError&) = delete;

  zip_error_t* get() { return &error_; }

 private:
  zip_error_t error_{};
};

class Archive {
 public:
  /// Takes `source`, which is null if `error` says why.
  Archive(zip_source_t* source, ZipError& error, std::string file)
      : file_(std::move(file)),
        zip_(source ? zip_open_from_source(source, ZIP_RDONLY, error.get()) : nullptr,
             zip_discard) {
    if (zip_) return;
    zip_source_free(source);
    fail(fmt::format("cannot be read as a .pk3: {}", zip_error_strerror(error.get())));
  }

  UnpackedLevel unpack(std::string_view name) const {
    const ArchiveEntry entry = choose(name);
    return {file_ + ":" + plain_line(entry.name, max_listed_name_bytes), entry.path, read(entry)};
  }

 private:
  /// Compiled ones first, and then by name.
  std::vector<ArchiveEntry> levels() const {
    const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(zip_.get(), 0));
    if (count > max_archive_entries)
      fail(fmt::format("holds more than the limit of {} files", max_archive_entries));
    std::vector<ArchiveEntry> found;
    for (zip_uint64_t index = 0; index < count; ++index) {
      const char* stored = zip_get_name(zip_.get(), index, 0);
      std::string text = stored ? stored : "";
      std::ranges::replace(text, '\\', '/');
      const std::filesystem::path path = text;
      const std::string ending = to_lower(path.extension().string());
      // macOS packs a hidden file of attributes beside each real one.
      if (path.filename().string().starts_with("._")) continue;
      if (ending == ".bsp" || ending == ".map" || ending == ".glb")
        found.push_back({index, text, path.stem().string(), ending == ".bsp"});
    }
    std::ranges::stable_sort(found, [](const ArchiveEntry& a, const ArchiveEntry& b) {
      return a.is_compiled != b.is_compiled ? a.is_compiled : a.name < b.name;
    });
    return found;
  }

  ArchiveEntry choose(std::string_view name) const {
    std::vector<ArchiveEntry> all = levels();
    if (all.empty()) fail("holds no level: no .bsp, .map or .glb");
    const auto named = std::ranges::find_if(all, [&](const ArchiveEntry& entry) {
      return equal_ignoring_case(name, entry.name) || equal_ignoring_case(name, entry.path) ||
             equal_ignoring_case(name, entry.path.substr(entry.path.rfind('/') + 1));
    });
    if (named != all.end()) return *named;

    // Beside a compiled level, the others are its sources.
    if (all.front().is_compiled)
      std::erase_if(all, [](const ArchiveEntry& entry) { return !entry.is_compiled; });
    if (!name.empty())
      fail(fmt::format("holds no level named {}, but holds: {}", quote(name), list_of(all)));
    if (all.size() == 1) return all.front();
    fail(fmt::format("holds {} levels, so name one, as in {}:NAME. They are: {}", all.size(),
                     std::filesystem::path(file_).filename().string(), list_of(all)));
  }

  static std::string list_of(const std::vector<ArchiveEntry>& entries) {
    std::string list;
    for (std::size_t i = 0; i < std::min(entries.size(), max_listed_levels); ++i)
      list += (i == 0 ? "" : ", ") + plain_line(entries[i].name, max_listed_name_bytes);
    return entries.size() > max_listed_levels ? list + " and more" : list;
  }

  /// Counts the bytes as they come, since the size that an archive states may be false.
  std::string read(const ArchiveEntry& entry) const {
    const auto fail_because = [&](const char* cause) {
      fail(fmt::format("{} cannot be unpacked: {}", quote(entry.path), cause));
    };
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(
        zip_fopen_index(zip_.get(), entry.index, 0), zip_fclose);
    if (!stream) fail_because(zip_strerror(zip_.get()));
    std::string bytes;
    std::array<char, 65536> piece{};
    while (const zip_int64_t size = zip_fread(stream.get(), piece.data(), piece.size())) {
      if (size < 0) fail_because(zip_file_strerror(stream.get()));
      if (bytes.size() + static_cast<std::size_t>(size) > max_file_bytes) {
        fail(fmt::format("{} unpacks to more than the limit of {} MiB", quote(entry.path),
                         max_file_bytes >> 20));
      }
      bytes.append(piece.data(), static_cast<std::size_t>(size));
    }
    return bytes;
  }

  [[noreturn]] void fail(std::string_view cause) const { throw InputError(file_, 0, cause); }

  std::string file_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_;
};

}  // namespace

std::optional<ArchivePath> split_archive_path(std::string_view path) {
  constexpr std::string_view ending = ".pk3";
  const std::string lower = to_lower(path);
  if (lower.ends_with(ending)) return ArchivePath{std::string(path)};
  const std::size_t at = lower.rfind(".pk3:");
  if (at == std::string::npos) return std::nullopt;
  const std::size_t colon = at + ending.size();
  return ArchivePath{std::string(path.substr(0, colon)), std::string(path.substr(colon + 1))};
}

bool is_archive(std::string_view bytes) { return bytes.starts_with("PK\3\4"); }

UnpackedLevel unpack_level(const ArchivePath& path) {
  std::error_code problem;
  const std::uintmax_t size = std::filesystem::file_size(path.file, problem);
  if (problem) throw InputError(path.file, 0, "cannot be read: " + problem.message());
  if (size > max_archive_bytes) {
    throw InputError(path.file, 0,
                     fmt::format("is larger than the limit of {} MiB", max_archive_bytes >> 20));
  }
  ZipError error;
  return Archive(zip_source_file_create(path.file.c_str(), 0, -1, error.get()), error, path.file)
      .unpack(path.level);
}

UnpackedLevel unpack_level(std::string_view bytes, const std::string& file) {
  ZipError error;
  return Archive(zip_source_buffer_create(bytes.data(), bytes.size(), 0, error.get()), error, file)
      .unpack("");
}

}  // namespace tallyho::level
