// What each operating system does its own way with files. Paths are UTF-8.
#pragma once

#include <cerrno>
#include <cstdio>
#include <functional>
#include <string>
#include <system_error>

#include "shared/util/result.hpp"

namespace tallyho {

enum class FileMode : std::uint8_t { read, write };

/// As fopen, in binary, and closed to child processes.
std::FILE* open_file(const std::string& path, FileMode mode);

using FillFile = std::function<Result<>(const std::string& draft)>;

/// Makes a file, and any folders above it. `fill` writes an empty draft, which then takes the name
/// in one step, so a crash never leaves half a file there. False, with nothing changed, when `path`
/// is taken. Only its owner can read it; on Windows it has its folder's permissions.
Result<bool> create_whole_file(const std::string& path, const FillFile& fill);

inline Failure unwritable(const std::string& path, std::error_code cause) {
  return environment_failure(located(path, 0, "cannot be written: " + cause.message()));
}

inline std::error_code errno_code() { return {errno, std::generic_category()}; }

}  // namespace tallyho
