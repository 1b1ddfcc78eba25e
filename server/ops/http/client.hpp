#pragma once

#include "protocol/transport/address.hpp"
#include "server/ops/http/message.hpp"
#include "shared/base/ticks.hpp"

namespace tallyho::http {

/// Sends a request, with any body as JSON, and waits. Throws EnvironmentError, naming the address,
/// when connecting, sending or receiving makes no progress for `patience`.
Response call(protocol::Address server, const Request& request, Seconds patience);

}  // namespace tallyho::http
