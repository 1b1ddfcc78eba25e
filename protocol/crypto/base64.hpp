#pragma once

#include "protocol/crypto/keys.hpp"

// The URL-safe alphabet with no padding, as in a JWT.
namespace tallyho::crypto {

std::string to_base64url(ByteView bytes);

/// Takes only the one spelling that `to_base64url` gives.
std::optional<Bytes> from_base64url(std::string_view text);

}  // namespace tallyho::crypto
