#pragma once

#include <string>

namespace tallyho::record {

/// The version, and the start of the running program's SHA-256: "0.1.0+3fa9c1d2e07b".
std::string build_name();

}  // namespace tallyho::record
