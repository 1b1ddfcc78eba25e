// A blocking HTTP client.
#pragma once

#include "shared/util/address.hpp"
#include "shared/util/http/message.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::http {

constexpr std::size_t max_answer_mib = 64;

/// Sends a request, with any body as JSON, and waits. Throws EnvironmentError, naming the address,
/// when the answer is too long, or when connecting, sending or receiving stalls for `timeout`.
Response call(Address server, const Request& request, Seconds timeout);

}  // namespace tallyho::http
