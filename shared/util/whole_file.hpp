// Reads and writes whole files, without exceptions. Each error names the path and the cause.
#pragma once

#include <string>
#include <string_view>

#include "shared/util/result.hpp"

namespace tallyho {

/// The file's bytes, unless it is unreadable or longer than `max_bytes`.
Result<std::string> try_read_file(const std::string& path, std::size_t max_bytes);

/// A password or a token, without the white space round it. An empty file is an error.
Result<std::string> read_secret_file(const std::string& path);

[[nodiscard]] Result<> try_write_file(const std::string& path, std::string_view bytes);

}  // namespace tallyho
