#pragma once

#include <string>

namespace tallyho::client {

/// Throws InputError unless a file can be written at `path`, and leaves the path as it was. A long
/// run must not end by losing its report.
void require_writable(const std::string& path);

}  // namespace tallyho::client
