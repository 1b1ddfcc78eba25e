#include "shared/util/platform/files.hpp"

#include <filesystem>

#include <share.h>
#include <windows.h>

namespace tallyho {
namespace {

/// The calls that take bytes would read them in the system's code page.
std::wstring to_wide(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::error_code last_error_code() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

/// Makes the file if need be, and waits until what it holds is on disk.
bool sync_file(const std::wstring& path) {
  const HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                  FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return false;
  const bool flushed = FlushFileBuffers(file) != 0;
  return CloseHandle(file) != 0 && flushed;
}

Result<bool> fill_and_rename(const std::string& draft, const std::string& path,
                             const FillFile& fill) {
  if (!sync_file(to_wide(draft))) return unwritable(path, last_error_code());
  if (const Result<> filled = fill(draft); !filled) return Failure(filled.error());
  if (sync_file(to_wide(draft)) &&
      MoveFileExW(to_wide(draft).c_str(), to_wide(path).c_str(), MOVEFILE_WRITE_THROUGH) != 0) {
    return true;
  }
  const std::error_code error = last_error_code();
  if (error.value() == ERROR_ALREADY_EXISTS || error.value() == ERROR_FILE_EXISTS) return false;
  return unwritable(path, error);
}

}  // namespace

std::FILE* open_file(const std::string& path, FileMode mode) {
  return _wfsopen(to_wide(path).c_str(), mode == FileMode::read ? L"rbN" : L"wbN", _SH_DENYNO);
}

Result<bool> create_whole_file(const std::string& path, const FillFile& fill) {
  const std::filesystem::path wide_path(to_wide(path));
  std::error_code error;
  if (std::filesystem::exists(wide_path, error)) return false;
  if (wide_path.has_parent_path()) create_directories(wide_path.parent_path(), error);
  if (error) return unwritable(path, error);

  // No two threads of the system have one id at one time.
  const std::string draft = path + "." + std::to_string(GetCurrentThreadId());
  const Result<bool> created = fill_and_rename(draft, path, fill);
  DeleteFileW(to_wide(draft).c_str());
  return created;
}

}  // namespace tallyho
