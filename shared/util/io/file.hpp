// Reads and writes whole files.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tallyho {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// The file's bytes. Throws InputError when it is unreadable or longer than `max_bytes`.
std::string read_file(const std::string& path, std::size_t max_bytes);

/// As read_file, through decode_text.
std::string read_text_file(const std::string& path, std::size_t max_bytes);

/// A password or a token, without the white space round it. An empty file is an error.
std::string read_secret_file(const std::string& path);

/// Throws EnvironmentError, naming the path and the cause.
void write_file(const std::string& path, std::string_view bytes);

/// Makes a file that only its owner can read, and any folders above it. `fill` writes an empty
/// draft, which then takes the name in one step, so a crash never leaves half a file there.
/// False, with nothing changed, when `path` is taken. Throws EnvironmentError.
bool create_whole_file(const std::string& path,
                       const std::function<void(const std::string& draft)>& fill);

}  // namespace tallyho
