#pragma once

#include <functional>
#include <string>

namespace tallyho::crypto {

/// Makes a file that only its owner can read, and any folders above it. `fill` writes an empty
/// draft, which then takes the name in one step, so a crash never leaves half a file there.
/// False, with nothing changed, when `path` is taken. Throws EnvironmentError.
bool create_whole_file(const std::string& path,
                       const std::function<void(const std::string& draft)>& fill);

}  // namespace tallyho::crypto
