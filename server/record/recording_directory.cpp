#include "server/record/recording_directory.hpp"

#include <algorithm>

#include <fcntl.h>
#include <fmt/core.h>

#include "server/record/format/blocks.hpp"
#include "server/record/limits.hpp"
#include "server/record/timestamp.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::record {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view dated_extension = ".rec";
constexpr std::size_t max_number_digits = 9;

/// "match-20260314T210430Z"
std::string dated_stem(UtcMs utc) {
  std::string time = iso_time(utc);
  time.erase(time.find('.'));
  std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
  return "match-" + time + "Z";
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_dated(std::string_view stem) {
  return std::ranges::equal(stem, dated_stem(0), [](char letter, char model) {
    return is_digit(model) ? is_digit(letter) : letter == model;
  });
}

/// 1 for no suffix, and 7 for "-7".
std::optional<std::int64_t> number_of_suffix(std::string_view suffix) {
  if (suffix.empty()) return 1;
  const std::string_view digits = suffix.substr(1);
  if (suffix[0] != '-' || digits.starts_with('0') || digits.size() > max_number_digits ||
      !std::ranges::all_of(digits, is_digit)) {
    return std::nullopt;
  }
  return parse_integer(digits);
}

/// Null unless the file is a recording that no server is writing.
std::unique_ptr<LockedFile> open_finished(const fs::path& path) {
  try {
    auto file = LockedFile::open(path, O_RDONLY | O_NOFOLLOW);
    return file && file->starts_with(signature) ? std::move(file) : nullptr;
  } catch (const std::system_error&) {
    return nullptr;
  }
}

bool is_stream(const fs::path& path) { return fs::is_fifo(path) || fs::is_character_file(path); }

/// Whether writing there would lose nothing.
bool is_vacant(const fs::path& path) {
  return !fs::exists(path) || (fs::is_regular_file(path) && fs::is_empty(path));
}

}  // namespace

RecordingDirectory::RecordingDirectory(const RecordSettings& settings)
    : cap_(settings.max_mib * mebibyte), folder_(fs::absolute(settings.path)) {
  if (fs::is_directory(folder_)) return;
  name_ = folder_.filename();
  folder_ = folder_.parent_path();
}

std::unique_ptr<LockedFile> RecordingDirectory::add(UtcMs utc) {
  const fs::path named = folder_ / name_;
  if (is_stream(named)) {
    if (auto stream = LockedFile::open(named, O_WRONLY)) return stream;
    throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy), named);
  }
  fs::create_directories(folder_);
  list_files();
  if (name_.empty()) return add_numbered(dated_stem(utc), 1);

  if (!std::exchange(name_used_, true) && is_vacant(named)) {
    auto file = LockedFile::open(named, O_WRONLY | O_CREAT);
    if (file && is_vacant(named)) return file;
  }
  std::int64_t highest = 1;
  for (const StoredRecording& file : old_) highest = std::max(highest, file.number);
  return add_numbered(name_.stem(), highest + 1);
}

std::unique_ptr<LockedFile> RecordingDirectory::add_numbered(const std::string& stem,
                                                             std::int64_t number) const {
  const std::string extension(name_.empty() ? dated_extension : name_.extension().native());
  for (;; ++number) {
    const std::string suffix = number > 1 ? fmt::format("-{}", number) : "";
    const fs::path path = folder_ / fmt::format("{}{}{}", stem, suffix, extension);
    if (auto file = LockedFile::open(path, O_WRONLY | O_CREAT | O_EXCL)) return file;
  }
}

/// Empty unless the file has a name that this directory would give.
std::optional<std::int64_t> RecordingDirectory::number_in(const fs::path& file) const {
  const std::string stem = file.stem();
  const std::string start =
      name_.empty() ? stem.substr(0, dated_stem(0).size()) : name_.stem().string();
  const bool fits = name_.empty()
                        ? file.extension() == dated_extension && is_dated(start)
                        : file.extension() == name_.extension() && stem.starts_with(start);
  return fits ? number_of_suffix(stem.substr(start.size())) : std::nullopt;
}

void RecordingDirectory::list_files() {
  old_.clear();
  old_size_ = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const auto number = number_in(entry.path());
    if (!number || !entry.is_regular_file()) continue;
    if (const auto file = open_finished(entry.path())) {
      old_.push_back({entry.last_write_time(), *number, entry.path(), entry.file_size()});
      old_size_ += old_.back().size;
    }
  }
  std::ranges::sort(old_, {}, [](const StoredRecording& file) {
    return std::tie(file.written, file.number, file.path);
  });
}

bool RecordingDirectory::make_room(std::uint64_t size) {
  if (size > std::min<std::uint64_t>(cap_, max_file_bytes)) return false;
  for (; old_size_ + size > cap_; old_.pop_front()) {
    // Something else may have taken its name since the count.
    if (const auto file = open_finished(old_.front().path)) fs::remove(file->path());
    old_size_ -= old_.front().size;
  }
  return true;
}

}  // namespace tallyho::record
