// Reads and writes whole files, for the programs.
#pragma once

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"
#include "shared/util/whole_file.hpp"

namespace tallyho {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// The file's bytes. Throws InputError when it is unreadable or longer than `max_bytes`.
inline std::string read_file(const std::string& path, std::size_t max_bytes) {
  return or_throw(try_read_file(path, max_bytes));
}

/// As read_file, through decode_text.
inline std::string read_text_file(const std::string& path, std::size_t max_bytes) {
  return decode_text(read_file(path, max_bytes));
}

/// Throws EnvironmentError, naming the path and the cause.
inline void write_file(const std::string& path, std::string_view bytes) {
  or_throw(try_write_file(path, bytes));
}

}  // namespace tallyho
